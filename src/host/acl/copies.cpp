// Copies and sets.
#include <fmt/core.h>

#include <algorithm>

#include "host/acl/capture.h"
#include "host/acl/host_memory.h"

using namespace ascsim;
using namespace ascsim::acl;

namespace {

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
    Reject({Rule::kUseAfterFree,
            fmt::format("the host {} memory that has been freed", verb),
            "free memory only after its last use",
            {access(), Place::OnHost(allocation->freed, "frees it")}});
  }
  if (first < allocation->begin || first > allocation->end() || bytes > allocation->end() - first) {
    Reject({Rule::kOutOfBounds,
            fmt::format("the host {} outside {}", verb, allocation->Describe()),
            "sizes count bytes; compare this one with the allocation's",
            {access()}});
  }
  return allocation;
}

void RequireRoom(size_t count, size_t room) {
  if (count > room) {
    throw Error{ACL_ERROR_RT_PARAM_INVALID,
                fmt::format("{} bytes do not fit a destination of {}", count, room)};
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
  Reject({Rule::kBadParameter,
          fmt::format("aclrtMemcpyAsync is given ACL_MEMCPY_{}, but its pointers go {}",
                      kNames[kind], kNames[actual]),
          "pass the kind that fits the pointers; only the synchronous aclrtMemcpy ignores it",
          {Place::OnHost(site, "")}});
}

// Checks both ranges, and says whether all of them is memory from ACL.
bool CheckRanges(const HostEvent& event, aclrtMemcpyKind kind) {
  const Allocation* to = CheckedRange(Pointer(event.dst), event.bytes, "writes", event.site);
  if (event.kind == HostEvent::Kind::kSet) return to != nullptr;
  const Allocation* from = CheckedRange(Pointer(event.src), event.bytes, "reads", event.site);
  RequireDirection(kind, to, from, event.site);
  return to != nullptr && from != nullptr;
}

// A null stream makes it synchronous.
void Issue(HostEvent event, aclrtMemcpyKind kind, Stream* stream, int set_value = 0) {
  const bool only_acl_memory = CheckRanges(event, kind);
  if (stream == nullptr) {
    RequireBlockingAllowed(event.site);
    return Device::Get().Perform(event, set_value);
  }
  const bool captured = stream->capture != nullptr;
  if (captured && !only_acl_memory) {
    RejectInCapture(*stream->capture, ACL_ERROR_RT_CAPTURE_MODE_BLOCK_ASYNC,
                    "a captured copy or set uses ordinary host memory",
                    "take the host's buffer from aclrtMallocHost", event.site);
  }
  const char* name = event.kind == HostEvent::Kind::kSet ? "aclrtMemsetAsync" : "aclrtMemcpyAsync";
  Submit(*stream, name, [=](Stream& on) {
    if (captured) CheckRanges(event, kind);  // The memory may have been freed since.
    HostEvent placed = event;
    placed.stream = on.id;
    Device::Get().Perform(placed, set_value);
    // Work on ordinary host memory ends before its call returns.
    if (!only_acl_memory) Device::Get().Perform({HostEvent::Kind::kSynchronize, event.site, on.id});
  });
}

void Copy(Site site, void* dst, size_t room, const void* src, size_t count, aclrtMemcpyKind kind,
          Stream* stream) {
  if (count == 0) return;
  RequireRoom(count, room);
  Issue(
      {HostEvent::Kind::kCopy, site, kNoStream, 0, nullptr, AddressOf(dst), AddressOf(src), count},
      kind, stream);
}

// `height` rows of `width` bytes. Each side's rows start its pitch apart.
void CopyRows(Site site, void* dst, size_t dst_pitch, const void* src, size_t src_pitch,
              size_t width, size_t height, aclrtMemcpyKind kind, Stream* stream) {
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

void Set(Site site, void* dst, size_t room, int value, size_t count, Stream* stream) {
  if (count == 0) return;
  RequireRoom(count, room);
  Issue({HostEvent::Kind::kSet, site, kNoStream, 0, nullptr, AddressOf(dst), 0, count},
        ACL_MEMCPY_DEFAULT, stream, value);
}

}  // namespace

// As on the device, the pointers decide the direction and `kind` is not consulted.
aclError aclrtMemcpyAt(const char* file, int line, void* dst, size_t destMax, const void* src,
                       size_t count, aclrtMemcpyKind /*kind*/) {
  return Call("aclrtMemcpy", [&](Session&) {
    Copy({file, line}, dst, destMax, src, count, ACL_MEMCPY_DEFAULT, nullptr);
  });
}

aclError aclrtMemcpyAsyncAt(const char* file, int line, void* dst, size_t destMax, const void* src,
                            size_t count, aclrtMemcpyKind kind, aclrtStream stream) {
  return Call("aclrtMemcpyAsync", [&](Session& session) {
    if (kind == ACL_MEMCPY_HOST_TO_HOST) {
      throw Error{ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                  "a copy within the host cannot be asynchronous"};
    }
    Copy({file, line}, dst, destMax, src, count, kind, &RequireStream(session, stream));
  });
}

aclError aclrtMemcpy2dAt(const char* file, int line, void* dst, size_t dpitch, const void* src,
                         size_t spitch, size_t width, size_t height, aclrtMemcpyKind kind) {
  return Call("aclrtMemcpy2d", [&](Session&) {
    CopyRows({file, line}, dst, dpitch, src, spitch, width, height, kind, nullptr);
  });
}

aclError aclrtMemcpy2dAsyncAt(const char* file, int line, void* dst, size_t dpitch, const void* src,
                              size_t spitch, size_t width, size_t height, aclrtMemcpyKind kind,
                              aclrtStream stream) {
  return Call("aclrtMemcpy2dAsync", [&](Session& session) {
    CopyRows({file, line}, dst, dpitch, src, spitch, width, height, kind,
             &RequireStream(session, stream));
  });
}

aclError aclrtMemcpyBatchAsync(void** dsts, size_t* destMaxs, void** srcs, size_t* sizes,
                               size_t numBatches, aclrtMemcpyBatchAttr* attrs, size_t* attrsIndexes,
                               size_t numAttrs, size_t* failIndex, aclrtStream stream) {
  return Call(__func__, [&](Session& session) {
    size_t& failed = Required(failIndex, "failIndex") = SIZE_MAX;
    if (dsts == nullptr || destMaxs == nullptr || srcs == nullptr || sizes == nullptr ||
        attrs == nullptr || attrsIndexes == nullptr || numAttrs == 0) {
      throw Error{ACL_ERROR_INVALID_PARAM, "an array is null or empty"};
    }
    Stream& target = RequireStream(session, stream);
    const bool to_device = attrs->dstLoc.type == ACL_MEM_LOCATION_TYPE_DEVICE;
    for (size_t index = 0; index < numAttrs; ++index) {
      if (attrs[index].dstLoc.type == attrs->dstLoc.type &&
          attrs[index].srcLoc.type != attrs->dstLoc.type)
        continue;
      failed = attrsIndexes[index];
      throw Error{ACL_ERROR_RT_PARAM_INVALID,
                  "a batch goes either all to the device or all to the host"};
    }
    for (failed = 0; failed < numBatches; ++failed) {
      Copy(kNoSite, dsts[failed], destMaxs[failed], srcs[failed], sizes[failed],
           to_device ? ACL_MEMCPY_HOST_TO_DEVICE : ACL_MEMCPY_DEVICE_TO_HOST, &target);
    }
    failed = SIZE_MAX;
  });
}

// A prefetch changes no result.
aclError aclrtCmoAsync(void* src, size_t size, aclrtCmoType cmoType, aclrtStream stream) {
  return Call(__func__, [&](Session& session) {
    RequireStream(session, stream);
    if (cmoType != ACL_RT_CMO_TYPE_PREFETCH)
      throw Error{ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "only ACL_RT_CMO_TYPE_PREFETCH is supported"};
    const Allocation* allocation = CheckedRange(src, size, "prefetches", kNoSite);
    if (allocation == nullptr || !allocation->on_device)
      throw Error{ACL_ERROR_RT_PARAM_INVALID, "the range is not device memory"};
  });
}

aclError aclrtMemsetAt(const char* file, int line, void* devPtr, size_t maxCount, int32_t value,
                       size_t count) {
  return Call("aclrtMemset", [&](Session&) {
    Set({file, line}, devPtr, maxCount, value, count, nullptr);
  });
}

aclError aclrtMemsetAsyncAt(const char* file, int line, void* devPtr, size_t maxCount,
                            int32_t value, size_t count, aclrtStream stream) {
  return Call("aclrtMemsetAsync", [&](Session& session) {
    Set({file, line}, devPtr, maxCount, value, count, &RequireStream(session, stream));
  });
}

// The parentheses keep the header's macros from expanding these definitions.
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
