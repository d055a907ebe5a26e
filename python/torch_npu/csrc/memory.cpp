// Each storage is an allocation of its own, and none is reused, so that the checker knows its exact
// bounds and which of it is unwritten.
#include <c10/core/CPUAllocator.h>

#include <deque>
#include <map>
#include <mutex>

#include "backend.h"

namespace ascsim_torch {
namespace {

// On a device, a freed tensor's memory stays usable until it is handed out again, and extensions
// rely on that: some drop their workspace before they launch. So the latest few are kept.
constexpr size_t kKeptBlocks = 64;
constexpr size_t kKeptBytes = size_t{256} << 20;

struct Block {
  void* data;
  size_t bytes;
};

struct Usage {
  size_t allocated = 0;
  size_t peak = 0;
};

class DeviceMemory final : public c10::Allocator {
 public:
  // Never destroyed: tensors outlive static destructors.
  static DeviceMemory& Get() {
    static auto& memory = *new DeviceMemory;
    return memory;
  }

  c10::DataPtr allocate(size_t bytes) override {
    if (bytes == 0) return {nullptr, kDevice};
    CurrentStream();
    const Site site = CallingSite();
    void* data = nullptr;
    const auto request = [&] {
      return aclrtMallocAt(site.file, site.line, &data, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    };
    if (request() != ACL_SUCCESS) {
      Release();
      TORCH_CHECK_WITH(OutOfMemoryError, request() == ACL_SUCCESS,
                       "NPU out of memory. Tried to allocate ", bytes, " bytes");
    }
    const std::lock_guard lock(mutex_);
    usage_.allocated += bytes;
    usage_.peak = std::max(usage_.peak, usage_.allocated);
    return {data, new Block{data, bytes}, Free, kDevice};
  }

  void copy_data(void* to, const void* from, size_t bytes) const override {
    const Site site = CallingSite();
    Require(aclrtMemcpyAsyncAt(site.file, site.line, to, bytes, from, bytes, ACL_MEMCPY_DEFAULT,
                               CurrentStream()));
  }

  void Release() {
    const std::lock_guard lock(mutex_);
    while (!freed_.empty()) ReleaseOldest();
  }

  Usage Measure(bool resets_peak) {
    const std::lock_guard lock(mutex_);
    if (resets_peak) usage_.peak = usage_.allocated;
    return usage_;
  }

 private:
  static void Free(void* context) {
    const std::unique_ptr<Block> block(static_cast<Block*>(context));
    DeviceMemory& memory = Get();
    const std::lock_guard lock(memory.mutex_);
    memory.usage_.allocated -= block->bytes;
    while (memory.freed_.size() >= kKeptBlocks || memory.freed_bytes_ > kKeptBytes)
      memory.ReleaseOldest();
    memory.freed_.push_back(*block);
    memory.freed_bytes_ += block->bytes;
  }

  void ReleaseOldest() {
    ascsim_free_in_order(freed_.front().data);
    freed_bytes_ -= freed_.front().bytes;
    freed_.pop_front();
  }

  std::mutex mutex_;
  Usage usage_;
  std::deque<Block> freed_;
  size_t freed_bytes_ = 0;
};

// Ordinary memory that only answers to `is_pinned`.
class PinnedMemory final : public c10::Allocator {
 public:
  static PinnedMemory& Get() {
    static auto& memory = *new PinnedMemory;
    return memory;
  }

  c10::DataPtr allocate(size_t bytes) override {
    void* data = c10::GetDefaultCPUAllocator()->raw_allocate(bytes);
    const std::lock_guard lock(mutex_);
    if (data != nullptr) begin_by_end_.emplace(static_cast<char*>(data) + bytes, data);
    return {data, data, Free, c10::kCPU};
  }

  void copy_data(void* to, const void* from, size_t bytes) const override {
    default_copy_data(to, from, bytes);
  }

  bool Holds(const void* address) {
    const std::lock_guard lock(mutex_);
    const auto block = begin_by_end_.upper_bound(address);
    return block != begin_by_end_.end() && block->second <= address;
  }

 private:
  static void Free(void* data) {
    PinnedMemory& memory = Get();
    const std::lock_guard lock(memory.mutex_);
    memory.begin_by_end_.erase(memory.begin_by_end_.upper_bound(data));
    c10::GetDefaultCPUAllocator()->raw_deallocate(data);
  }

  std::mutex mutex_;
  std::map<const void*, const void*> begin_by_end_;
};

[[maybe_unused]] const bool kHasAllocator =
    (c10::SetAllocator(c10::kPrivateUse1, &DeviceMemory::Get()), true);

}  // namespace

c10::Allocator* DeviceAllocator() { return &DeviceMemory::Get(); }
c10::Allocator* PinnedAllocator() { return &PinnedMemory::Get(); }
bool IsPinned(const void* address) { return PinnedMemory::Get().Holds(address); }
void ReleaseFreedMemory() { DeviceMemory::Get().Release(); }

void ResizeStorage(const c10::Storage& storage, size_t bytes) {
  TORCH_CHECK(storage.resizable(), "Trying to resize storage that is not resizable");
  c10::DataPtr data = DeviceAllocator()->allocate(bytes);
  DeviceAllocator()->copy_data(data.get(), storage.data(), std::min(bytes, storage.nbytes()));
  storage.set_data_ptr_noswap(std::move(data));
  storage.set_nbytes(bytes);
}

// For the Python package.
extern "C" TORCH_NPU_API Usage torch_npu_memory_usage(bool resets_peak) {
  return DeviceMemory::Get().Measure(resets_peak);
}

}  // namespace ascsim_torch
