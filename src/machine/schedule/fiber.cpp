#include "machine/schedule/fiber.h"

#include <boost/context/fiber.hpp>

// These exist if the user's program, or a test, is built with AddressSanitizer.
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __sanitizer_start_switch_fiber(void** saved,
                                                                              const void* bottom,
                                                                              size_t bytes);
[[gnu::weak, gnu::visibility("default")]] void __sanitizer_finish_switch_fiber(void* saved,
                                                                               const void** bottom,
                                                                               size_t* bytes);
[[gnu::weak, gnu::visibility("default")]] void __asan_unpoison_memory_region(
    const volatile void* first, size_t bytes);
}

namespace ascsim {
namespace {

constexpr size_t kStackBytes = size_t{1} << 20;

struct BorrowedStack {
  boost::context::stack_context stack;
  boost::context::stack_context allocate() const { return stack; }
  void deallocate(boost::context::stack_context& /*stack*/) const noexcept {}
};

// AddressSanitizer must be told which stack is in use.
struct StackBounds {
  const void* bottom = nullptr;
  size_t bytes = 0;
};

void BeforeSwitch(void** saved, const StackBounds& to) {
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(saved, to.bottom, to.bytes);
}

void AfterSwitch(void* saved, StackBounds& from) {
  if (__sanitizer_finish_switch_fiber != nullptr)
    __sanitizer_finish_switch_fiber(saved, &from.bottom, &from.bytes);
}

}  // namespace

struct Fiber::Contexts {
  boost::context::fiber inside;
  boost::context::fiber outside;
  StackBounds outside_stack;
};

Fiber::Fiber() : stack_(kStackBytes), contexts_(std::make_unique<Contexts>()) {}

// A fiber's last frames never return, and whatever is mapped here next must not inherit them.
Fiber::~Fiber() {
  if (contexts_->inside && function_ == nullptr) Resume();
  ForgetFrames();
}

void Fiber::ForgetFrames() {
  if (__asan_unpoison_memory_region != nullptr)
    __asan_unpoison_memory_region(Pointer(stack_.begin()), kStackBytes);
}

// Between two functions it pauses, which takes half the switches of ending and beginning again.
void Fiber::Prepare(void (*function)(void*), void* argument) {
  function_ = function;
  argument_ = argument;
  if (contexts_->inside) return;
  BorrowedStack stack;
  stack.stack.sp = Pointer(stack_.end());
  stack.stack.size = kStackBytes;
  contexts_->inside =
      boost::context::fiber(std::allocator_arg, stack, [this](boost::context::fiber&& outside) {
        AfterSwitch(nullptr, contexts_->outside_stack);
        contexts_->outside = std::move(outside);
        while (function_ != nullptr) {
          function_(argument_);
          function_ = nullptr;
          Pause();
        }
        BeforeSwitch(nullptr, contexts_->outside_stack);
        return std::move(contexts_->outside);
      });
}

bool Fiber::Resume() {
  StackBounds inside{Pointer(stack_.begin()), kStackBytes};
  void* saved = nullptr;
  BeforeSwitch(&saved, inside);
  contexts_->inside = std::move(contexts_->inside).resume();
  AfterSwitch(saved, inside);
  return function_ != nullptr;
}

void Fiber::Pause() {
  void* saved = nullptr;
  BeforeSwitch(&saved, contexts_->outside_stack);
  contexts_->outside = std::move(contexts_->outside).resume();
  AfterSwitch(saved, contexts_->outside_stack);
}

}  // namespace ascsim
