// The device's random numbers come from CPU generators of its own, so they leave the CPU's alone.
#include <ATen/CPUGeneratorImpl.h>
#include <torch/library.h>

#include "backend.h"

namespace ascsim_torch {
namespace {

class DeviceGenerator final : public c10::GeneratorImpl {
 public:
  explicit DeviceGenerator(at::Generator drawing)
      : GeneratorImpl(kDevice, c10::DispatchKeySet(c10::DispatchKey::PrivateUse1)),
        cpu(std::move(drawing)) {}

  void set_current_seed(uint64_t seed) override { cpu.set_current_seed(seed); }
  uint64_t current_seed() const override { return cpu.current_seed(); }
  uint64_t seed() override { return cpu.seed(); }
  void set_offset(uint64_t offset) override { cpu.set_offset(offset); }
  uint64_t get_offset() const override { return cpu.get_offset(); }
  void set_state(const c10::TensorImpl& state) override {
    cpu.unsafeGetGeneratorImpl()->set_state(state);
  }
  c10::intrusive_ptr<c10::TensorImpl> get_state() const override {
    return cpu.unsafeGetGeneratorImpl()->get_state();
  }

  at::Generator cpu;

 private:
  GeneratorImpl* clone_impl() const override { return new DeviceGenerator(cpu.clone()); }
};

}  // namespace

at::Generator NewGenerator() {
  return at::make_generator<DeviceGenerator>(at::detail::createCPUGenerator());
}

const at::Generator& DefaultGenerator() {
  static const auto& generator = *new at::Generator([] {
    at::Generator made = NewGenerator();
    made.seed();
    return made;
  }());
  return generator;
}

at::Generator CpuGeneratorOf(const at::Generator& generator) {
  TORCH_CHECK(generator.device() == kDevice, "Expected an npu generator, but found one for ",
              generator.device());
  return generator.get<DeviceGenerator>()->cpu;
}

// For the Python package.
TORCH_LIBRARY_FRAGMENT(npu, library) {
  library.def("default_generator() -> Generator?",
              []() -> std::optional<at::Generator> { return DefaultGenerator(); });
}

}  // namespace ascsim_torch
