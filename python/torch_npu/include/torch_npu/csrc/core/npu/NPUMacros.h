// What every header of the stand-in brings, as those of torch_npu do.
#pragma once

#include <c10/core/DeviceType.h>
#include <c10/util/Exception.h>

#include <string>

// torch_npu has its own copy of ACL's headers, so a project need not have the toolkit's on its
// path.
#if __has_include(<acl/acl.h>)
#include <acl/acl.h>
#else
using aclError = int;
using aclrtStream = void*;
#endif

#define TORCH_NPU_API __attribute__((visibility("default")))
#define C10_NPU_API TORCH_NPU_API

// torch_npu sends these to the toolkit's log, which ascsim does not have.
#define ASCEND_LOGD(...) static_cast<void>(0)
#define ASCEND_LOGI(...) static_cast<void>(0)
#define ASCEND_LOGW(...) static_cast<void>(0)
#define ASCEND_LOGE(...) static_cast<void>(0)

#define OPS_ERROR(code) ::std::string(" [" #code "]")
#define PTA_ERROR(code) OPS_ERROR(code)
#define NPU_CHECK_ERROR(call, ...)                                        \
  do {                                                                    \
    const int npu_status = (call);                                        \
    TORCH_CHECK(npu_status == 0, #call " failed with code ", npu_status); \
  } while (false)

// PyTorch once declared this, and the helpers that projects copy from torch_npu rely on it.
using std::string;

namespace at_npu::key {
inline constexpr c10::DeviceType NativeDeviceType = c10::DeviceType::PrivateUse1;
}  // namespace at_npu::key
