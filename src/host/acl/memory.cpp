// Allocation, copies and sets.
#include <fmt/core.h>

#include <algorithm>

#include "host/acl/host_memory.h"
#include "host/acl/session.h"

using namespace ascsim;
using namespace ascsim::acl;

namespace {

// No machine has this much, and sizes below it cannot overflow when rounded.
constexpr size_t kImpossibleBytes = size_t{1} << 56;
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

// Many hosts ignore return codes, so a misuse of memory is a finding as well as an error.
[[noreturn]] void Reject(Rule rule, const std::string& message, const char* fix,
                         std::vector<Place> places) {
  Device::Get().Report({rule, message, fix, std::move(places)});
  throw Error{ACL_ERROR_RT_PARAM_INVALID, message};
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
      Reject(Rule::kDoubleFree, allocation->Describe() + " is freed twice",
             "free each allocation once",
             {Place::OnHost(site, "frees it again"), Place::OnHost(allocation->freed, "frees it")});
    }
    Device::Get().Free(*allocation, site);
  });
}

// The allocation that holds the bytes, or null for ordinary host memory.
const Allocation* CheckedRange(const void* pointer, size_t bytes, const char* verb, Site site) {
  if (pointer == nullptr) throw Error{ACL_ERROR_INVALID_PARAM, "a pointer is null"};
  const Address first = AddressOf(pointer);
  const Allocation* allocation = Device::Get().memory().Find(first);
  if (allocation == nullptr) {
    if (IsMapped(first) && IsMapped(first + bytes - 1)) return nullptr;
    throw Error{ACL_ERROR_RT_PARAM_INVALID, "the range is neither host nor device memory"};
  }
  const auto access = [&] {
    return Place::OnHost(site, fmt::format("{} {}", verb, allocation->Describe(first, bytes)));
  };
  if (!allocation->live) {
    Reject(Rule::kUseAfterFree, fmt::format("the host {} memory that has been freed", verb),
           "free memory only after its last use",
           {access(), Place::OnHost(allocation->freed, "frees it")});
  }
  if (first < allocation->begin || first > allocation->end() || bytes > allocation->end() - first) {
    Reject(Rule::kOutOfBounds, fmt::format("the host {} outside {}", verb, allocation->Describe()),
           "sizes count bytes; compare this one with the allocation's", {access()});
  }
  return allocation;
}

void RequireRoom(size_t count, size_t room) {
  if (count > room) {
    throw Error{ACL_ERROR_RT_PARAM_INVALID,
                fmt::format("{} bytes do not fit a destination of {}", count, room)};
  }
}

// Work on ordinary host memory ends before its call returns, so the host waits for the stream.
void Issue(HostEvent event, bool only_acl_memory, int set_value = 0) {
  Device::Get().Perform(event, set_value);
  if (event.stream != kNoStream && !only_acl_memory) {
    Device::Get().Perform({HostEvent::Kind::kSynchronize, event.site, event.stream});
  }
}

void RequireDirection(aclrtMemcpyKind kind, const Allocation* to, const Allocation* from,
                      Site site) {
  constexpr const char* kNames[] = {"HOST_TO_HOST", "HOST_TO_DEVICE", "DEVICE_TO_HOST",
                                    "DEVICE_TO_DEVICE"};
  const auto on_device = [](const Allocation* side) { return side != nullptr && side->on_device; };
  // Memory that the host has lent to the device is on both sides.
  const auto lent = [](const Allocation* side) { return side != nullptr && side->adopted(); };
  const int actual = (on_device(from) ? 2 : 0) + (on_device(to) ? 1 : 0);
  if (kind >= ACL_MEMCPY_DEFAULT || kind == actual || lent(to) || lent(from)) return;
  Reject(Rule::kBadParameter,
         fmt::format("aclrtMemcpyAsync is given ACL_MEMCPY_{}, but its pointers go {}",
                     kNames[kind], kNames[actual]),
         "pass the kind that fits the pointers; only the synchronous aclrtMemcpy ignores it",
         {Place::OnHost(site, "")});
}

void Copy(Site site, void* dst, size_t room, const void* src, size_t count, aclrtMemcpyKind kind,
          uint32_t stream) {
  if (count == 0) return;
  RequireRoom(count, room);
  const Allocation* to = CheckedRange(dst, count, "writes", site);
  const Allocation* from = CheckedRange(src, count, "reads", site);
  RequireDirection(kind, to, from, site);
  Issue({HostEvent::Kind::kCopy, site, stream, 0, nullptr, AddressOf(dst), AddressOf(src), count},
        to != nullptr && from != nullptr);
}

// `height` rows of `width` bytes. Each side's rows start its pitch apart.
void CopyRows(Site site, void* dst, size_t dst_pitch, const void* src, size_t src_pitch,
              size_t width, size_t height, aclrtMemcpyKind kind, uint32_t stream) {
  if (kind == ACL_MEMCPY_HOST_TO_HOST)
    throw Error{ACL_ERROR_INVALID_PARAM, "a 2-D copy must involve the device"};
  if (width > dst_pitch || width > src_pitch)
    throw Error{ACL_ERROR_INVALID_PARAM, "the width is larger than a pitch"};
  if (width == 0 || height == 0) return;
  if (std::max(dst_pitch, src_pitch) >= kImpossibleBytes / height)
    throw Error{ACL_ERROR_INVALID_PARAM, "the rows span more than any memory"};
  // Checked whole, so that a copy which fails has changed nothing.
  CheckedRange(dst, (height - 1) * dst_pitch + width, "writes", site);
  CheckedRange(src, (height - 1) * src_pitch + width, "reads", site);
  for (size_t row = 0; row < height; ++row) {
    Copy(site, Pointer(AddressOf(dst) + row * dst_pitch), width,
         Pointer(AddressOf(src) + row * src_pitch), width, ACL_MEMCPY_DEFAULT, stream);
  }
}

void Set(Site site, void* dst, size_t room, int value, size_t count, uint32_t stream) {
  if (count == 0) return;
  RequireRoom(count, room);
  const Allocation* to = CheckedRange(dst, count, "writes", site);
  Issue({HostEvent::Kind::kSet, site, stream, 0, nullptr, AddressOf(dst), 0, count}, to != nullptr,
        value);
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

// As on the device, the pointers decide the direction and `kind` is not consulted.
aclError aclrtMemcpyAt(const char* file, int line, void* dst, size_t destMax, const void* src,
                       size_t count, aclrtMemcpyKind /*kind*/) {
  return Call("aclrtMemcpy", [&](Session&) {
    Copy({file, line}, dst, destMax, src, count, ACL_MEMCPY_DEFAULT, kNoStream);
  });
}

aclError aclrtMemcpyAsyncAt(const char* file, int line, void* dst, size_t destMax, const void* src,
                            size_t count, aclrtMemcpyKind kind, aclrtStream stream) {
  return Call("aclrtMemcpyAsync", [&](Session& session) {
    if (kind == ACL_MEMCPY_HOST_TO_HOST) {
      throw Error{ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                  "a copy within the host cannot be asynchronous"};
    }
    Copy({file, line}, dst, destMax, src, count, kind, RequireStream(session, stream).id);
  });
}

aclError aclrtMemcpy2dAt(const char* file, int line, void* dst, size_t dpitch, const void* src,
                         size_t spitch, size_t width, size_t height, aclrtMemcpyKind kind) {
  return Call("aclrtMemcpy2d", [&](Session&) {
    CopyRows({file, line}, dst, dpitch, src, spitch, width, height, kind, kNoStream);
  });
}

aclError aclrtMemcpy2dAsyncAt(const char* file, int line, void* dst, size_t dpitch, const void* src,
                              size_t spitch, size_t width, size_t height, aclrtMemcpyKind kind,
                              aclrtStream stream) {
  return Call("aclrtMemcpy2dAsync", [&](Session& session) {
    CopyRows({file, line}, dst, dpitch, src, spitch, width, height, kind,
             RequireStream(session, stream).id);
  });
}

aclError aclrtMemsetAt(const char* file, int line, void* devPtr, size_t maxCount, int32_t value,
                       size_t count) {
  return Call("aclrtMemset", [&](Session&) {
    Set({file, line}, devPtr, maxCount, value, count, kNoStream);
  });
}

aclError aclrtMemsetAsyncAt(const char* file, int line, void* devPtr, size_t maxCount,
                            int32_t value, size_t count, aclrtStream stream) {
  return Call("aclrtMemsetAsync", [&](Session& session) {
    Set({file, line}, devPtr, maxCount, value, count, RequireStream(session, stream).id);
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
aclError(aclrtMemcpy)(void* dst, size_t destMax, const void* src, size_t count,
                      aclrtMemcpyKind kind) {
  return aclrtMemcpyAt("", 0, dst, destMax, src, count, kind);
}
aclError(aclrtMemcpyAsync)(void* dst, size_t destMax, const void* src, size_t count,
                           aclrtMemcpyKind kind, aclrtStream stream) {
  return aclrtMemcpyAsyncAt("", 0, dst, destMax, src, count, kind, stream);
}
aclError(aclrtMemcpy2d)(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                        size_t height, aclrtMemcpyKind kind) {
  return aclrtMemcpy2dAt("", 0, dst, dpitch, src, spitch, width, height, kind);
}
aclError(aclrtMemcpy2dAsync)(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                             size_t height, aclrtMemcpyKind kind, aclrtStream stream) {
  return aclrtMemcpy2dAsyncAt("", 0, dst, dpitch, src, spitch, width, height, kind, stream);
}
aclError(aclrtMemset)(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return aclrtMemsetAt("", 0, devPtr, maxCount, value, count);
}
aclError(aclrtMemsetAsync)(void* devPtr, size_t maxCount, int32_t value, size_t count,
                           aclrtStream stream) {
  return aclrtMemsetAsyncAt("", 0, devPtr, maxCount, value, count, stream);
}
