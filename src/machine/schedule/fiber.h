#pragma once

#include <memory>

#include "machine/memory/mapping.h"

namespace ascsim {

// A reusable stack on which a function can run, pause and go on. Once started, it must be resumed
// by the same thread, since compilers keep the addresses of thread-local variables across calls.
class Fiber {
 public:
  Fiber();
  ~Fiber();

  void Prepare(void (*function)(void*), void* argument);
  // Runs until the function pauses or returns. False once it has returned.
  bool Resume();
  void Pause();
  // Tells a sanitizer that frames were left without returning.
  void ForgetFrames();
  Address top() const { return stack_.end(); }
  Address bottom() const { return stack_.begin(); }
  bool IsStackGuard(Address address) const { return stack_.Surrounds(address); }

 private:
  struct Contexts;
  void (*function_)(void*) = nullptr;  // Null once it has returned.
  void* argument_ = nullptr;
  Mapping stack_;
  std::unique_ptr<Contexts> contexts_;
};

}  // namespace ascsim
