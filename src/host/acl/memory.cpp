// Allocation.
#include <fmt/core.h>

#include "host/acl/host_memory.h"
#include "host/acl/session.h"

using namespace ascsim;
using namespace ascsim::acl;

namespace {

// Asking the system takes longer than a small allocation, so it is asked once per this much.
constexpr uint64_t kHostCheckBytes = uint64_t{64} << 20;

void RequireHostMemory(uint64_t bytes) {
  const uint64_t used = Device::Get().memory().device_bytes_in_use();
  if ((used + bytes) / kHostCheckBytes == used / kHostCheckBytes) return;
  const uint64_t limit = HostMemoryLimit();
  if (used + bytes <= limit) return;
  throw Error{ACL_ERROR_RT_MEMORY_ALLOCATION,
              fmt::format("out of memory: that makes {} MiB, and the host has room for {} MiB",
                          (used + bytes) >> 20, limit >> 20)};
}

aclError Allocate(const char* function, Site site, void** result, size_t size, bool on_device,
                  size_t slack) {
  return Call(function, [&](Session& session) {
    void*& pointer = Required(result, "the pointer to the result");
    if (size == 0) throw Error{ACL_ERROR_INVALID_PARAM, "the size is 0"};
    if (on_device) RequireContext(session);
    if (size >= kImpossibleBytes) throw std::bad_alloc();
    const size_t usable = on_device ? RoundUp(size, kBlockBytes) + slack : size;
    RequireHostMemory(usable);
    pointer = Pointer(Device::Get().Allocate(size, usable, on_device, site).begin);
  });
}

aclError Free(const char* function, Site site, void* pointer, bool on_device) {
  return Call(function, [&](Session&) {
    if (pointer == nullptr) throw Error{ACL_ERROR_INVALID_PARAM, "the pointer is null"};
    const Allocation* allocation = Device::Get().memory().Find(AddressOf(pointer));
    if (allocation == nullptr || allocation->begin != AddressOf(pointer) ||
        allocation->on_device != on_device || allocation->adopted()) {
      throw Error{ACL_ERROR_RT_PARAM_INVALID,
                  fmt::format("the pointer did not come from {}",
                              on_device ? "aclrtMalloc" : "aclrtMallocHost")};
    }
    if (!allocation->live) {
      Reject(
          {Rule::kDoubleFree,
           allocation->Describe() + " is freed twice",
           "free each allocation once",
           {Place::OnHost(site, "frees it again"), Place::OnHost(allocation->freed, "frees it")}});
    }
    Device::Get().Free(*allocation, site);
  });
}

}  // namespace

aclError aclrtMallocAt(const char* file, int line, void** devPtr, size_t size,
                       aclrtMemMallocPolicy /*policy*/) {
  return Allocate("aclrtMalloc", {file, line}, devPtr, size, true, kBlockBytes);
}

aclError aclrtMallocAlign32At(const char* file, int line, void** devPtr, size_t size,
                              aclrtMemMallocPolicy /*policy*/) {
  return Allocate("aclrtMallocAlign32", {file, line}, devPtr, size, true, 0);
}

aclError aclrtMallocHostAt(const char* file, int line, void** hostPtr, size_t size) {
  return Allocate("aclrtMallocHost", {file, line}, hostPtr, size, false, 0);
}

aclError aclrtFreeAt(const char* file, int line, void* devPtr) {
  return Free("aclrtFree", {file, line}, devPtr, true);
}

aclError aclrtFreeHostAt(const char* file, int line, void* hostPtr) {
  return Free("aclrtFreeHost", {file, line}, hostPtr, false);
}

aclError aclrtGetMemInfo(aclrtMemAttr /*attr*/, size_t* freeBytes, size_t* totalBytes) {
  return Call(__func__, [&](Session& session) {
    RequireContext(session);
    Device& device = Device::Get();
    Required(totalBytes, "total") = device.chip().gm_bytes;
    Required(freeBytes, "free") = device.chip().gm_bytes - device.memory().device_bytes_in_use();
  });
}

// The parentheses keep the header's macros from expanding these definitions.
aclError(aclrtMalloc)(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return aclrtMallocAt("", 0, devPtr, size, policy);
}
aclError(aclrtMallocAlign32)(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return aclrtMallocAlign32At("", 0, devPtr, size, policy);
}
aclError(aclrtMallocHost)(void** hostPtr, size_t size) {
  return aclrtMallocHostAt("", 0, hostPtr, size);
}
aclError(aclrtFree)(void* devPtr) { return aclrtFreeAt("", 0, devPtr); }
aclError(aclrtFreeHost)(void* hostPtr) { return aclrtFreeHostAt("", 0, hostPtr); }
