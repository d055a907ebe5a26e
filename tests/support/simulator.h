// Runs kernels inside the test process, with no driver.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "ascsim/abi/launch.h"
#include "kernel_operator.h"
#include "machine/finding.h"

namespace ascsim::test {

struct Settings {
  bool fast = false;
  uint32_t threads = 1;
  const char* soc = "Ascend910B1";
  bool auto_sync = true;
  bool dcache_flush = true;
  const char* checks = "";
  double timeout = 120;
  double notice = 120;
  bool print = true;
  bool trace_nan = false;
  bool raw_pointers = false;
};

// A fresh device with one stream. Make it before any Array. Findings that a test does not take fail
// it.
class Simulator {
 public:
  explicit Simulator(const Settings& settings = {});
  ~Simulator();

  void Launch(uint32_t blocks, const std::function<void()>& kernel, aclrtStream on = nullptr,
              Site site = {});
  // Launches and synchronises.
  aclError Run(uint32_t blocks, const std::function<void()>& kernel, Site site = {});
  aclError Run(KernelKind kind, uint32_t blocks, const std::function<void()>& kernel,
               Site site = {});
  std::vector<Finding> TakeFindings();
  // The names of the findings' rules, in order.
  std::vector<std::string> TakeRules();

  aclrtStream stream = nullptr;

 private:
  void Launch(KernelKind kind, uint32_t blocks, const std::function<void()>& kernel, aclrtStream on,
              Site site);

  Settings settings_;
};

// Device memory.
template <typename T>
class Array {
 public:
  explicit Array(size_t count, Site site = {}) : count_(count) {
    aclrtMallocAt(site.file, site.line, &memory_, count * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST);
  }
  explicit Array(const std::vector<T>& values, Site site = {}) : Array(values.size(), site) {
    aclrtMemcpy(memory_, bytes(), values.data(), bytes(), ACL_MEMCPY_HOST_TO_DEVICE);
  }
  ~Array() { aclrtFree(memory_); }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;

  T* data() const { return static_cast<T*>(memory_); }
  size_t bytes() const { return count_ * sizeof(T); }
  // Call it inside a kernel.
  AscendC::GlobalTensor<T> Tensor() const {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data(), count_);
    return tensor;
  }
  std::vector<T> Download(Site site = {}) const {
    std::vector<T> values(count_);
    aclrtMemcpyAt(site.file, site.line, values.data(), bytes(), memory_, bytes(),
                  ACL_MEMCPY_DEVICE_TO_HOST);
    return values;
  }

 private:
  size_t count_;
  void* memory_ = nullptr;
};

// A tensor at a byte offset of UB.
template <typename T>
AscendC::LocalTensor<T> Ub(uint32_t offset, uint32_t count, Site site = {}) {
  return {AscendC::TPosition::VECCALC, offset, count, site};
}

// A flag pair: `event`'s second pipe waits for all earlier work of its first.
template <AscendC::HardEvent event>
void Order(int id = 0) {
  AscendC::SetFlag<event>(id);
  AscendC::WaitFlag<event>(id);
}

// first, first + 1, ...
template <typename T>
std::vector<T> Ramp(size_t count, int first = 0) {
  std::vector<T> values;
  for (size_t i = 0; i < count; ++i) values.push_back(static_cast<T>(first + static_cast<int>(i)));
  return values;
}

}  // namespace ascsim::test
