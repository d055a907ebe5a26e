// The lower runtime's spellings of what ACL also offers. Valid C++11.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>

#include "acl/acl_rt.h"
#include "platform/platform_infos_def.h"

using rtError_t = int32_t;
constexpr rtError_t RT_ERROR_NONE = 0;

enum rtSysParamOpt { SYS_OPT_DETERMINISTIC = ACL_OPT_DETERMINISTIC };

inline rtError_t rtGetC2cCtrlAddr(uint64_t* addr, uint32_t* len) {
  if (len != nullptr) *len = 32;
  return aclrtGetHardwareSyncAddr(reinterpret_cast<void**>(addr));
}

inline rtError_t rtCtxGetSysParamOpt(rtSysParamOpt configOpt, int64_t* configVal) {
  return aclrtCtxGetSysParamOpt(static_cast<aclSysParamOpt>(configOpt), configVal);
}

inline rtError_t rtGetSocSpec(const char* label, const char* key, char* val, uint32_t maxLen) {
  std::string value;
  if (label == nullptr || key == nullptr || val == nullptr ||
      !fe::PlatFormInfos::GetPlatformRes(label, key, value) || value.size() >= maxLen) {
    return ACL_ERROR_RT_PARAM_INVALID;
  }
  std::snprintf(val, maxLen, "%s", value.c_str());
  return RT_ERROR_NONE;
}

inline rtError_t rtGetSocVersion(char* ver, uint32_t maxLen) {
  return rtGetSocSpec("version", "SoC_version", ver, maxLen);
}

inline rtError_t rtGetVisibleDeviceIdByLogicDeviceId(int32_t logicDeviceId,
                                                     int32_t* visibleDeviceId) {
  if (visibleDeviceId == nullptr) return ACL_ERROR_RT_PARAM_INVALID;
  if (logicDeviceId != 0) return ACL_ERROR_RT_INVALID_DEVICEID;
  *visibleDeviceId = 0;
  return RT_ERROR_NONE;
}
