// The lower runtime's spelling of aclrtGetHardwareSyncAddr.
#pragma once

#include <cstdint>

#include "acl/acl_rt.h"

using rtError_t = int32_t;
constexpr rtError_t RT_ERROR_NONE = 0;

inline rtError_t rtGetC2cCtrlAddr(uint64_t* addr, uint32_t* len) {
  if (len != nullptr) *len = 32;
  return aclrtGetHardwareSyncAddr(reinterpret_cast<void**>(addr));
}
