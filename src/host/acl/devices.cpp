// Initialisation, the device and its contexts.
#include <fmt/core.h>
#include <unistd.h>

#include "host/acl/capture.h"

using namespace ascsim;
using namespace ascsim::acl;

namespace {

constexpr Address kHardwareSyncAddress = 0x1000;

void RequireDevice(int64_t id) {
  if (id != 0) {
    throw Error{ACL_ERROR_RT_INVALID_DEVICEID,
                fmt::format("there is no device {}; the only one is 0", id)};
  }
}

Context& RequireContext(Session& session, aclrtContext handle) {
  if (handle == nullptr) throw Error{ACL_ERROR_INVALID_PARAM, "context is null"};
  Context* context = session.FindContext(handle);
  if (context == nullptr)
    throw Error{ACL_ERROR_RT_CONTEXT_NULL, "the context does not exist, or has been destroyed"};
  return *context;
}

void Release(Session& session, bool every_reference) {
  if (session.device_released) {
    throw Error{ACL_ERROR_RT_CONTEXT_NULL, "the device has already been reset"};
  }
  if (session.device_references == 0) return;
  session.device_references = every_reference ? 0 : session.device_references - 1;
  session.device_released = session.device_references == 0;
  if (session.device_released) session.DestroyContext(*session.default_context);
}

uint64_t Attribute(const Chip& chip, aclrtDevAttr attribute) {
  switch (attribute) {
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM:
      return chip.cube_cores;
    case ACL_DEV_ATTR_VECTOR_CORE_NUM:
      return chip.bare_vector_cores;
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE:
      return 0;  // Only the 950 reports it.
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE:
      return chip.gm_bytes;
    case ACL_DEV_ATTR_L2_CACHE_SIZE:
      return chip.l2_bytes;
    case ACL_DEV_ATTR_NPU_ARCH:
      return static_cast<uint64_t>(chip.arch());
  }
  throw Error{ACL_ERROR_INVALID_PARAM, "unknown attribute"};
}

std::optional<int64_t>& OptionIn(SystemOptions& options, aclSysParamOpt option) {
  if (static_cast<size_t>(option) >= options.size())
    throw Error{ACL_ERROR_INVALID_PARAM, "unknown option"};
  return options[option];
}

void SetOption(SystemOptions& options, aclSysParamOpt option, int64_t value) {
  if (value != 0 && value != 1) throw Error{ACL_ERROR_INVALID_PARAM, "the value must be 0 or 1"};
  OptionIn(options, option) = value;
}

}  // namespace

aclError aclInit(const char* configPath) {
  return Call(__func__, [&](Session& session) {
    if (session.initialised) throw Error{ACL_ERROR_REPEAT_INITIALIZE, "ACL is already initialised"};
    if (configPath != nullptr && *configPath != '\0' && access(configPath, R_OK) != 0) {
      throw Error{ACL_ERROR_INVALID_FILE, fmt::format("cannot read {}", configPath)};
    }
    session.initialised = true;
    session.finalised = false;
  });
}

aclError aclFinalize() {
  return Call(__func__, [](Session& session) {
    if (session.finalised) throw Error{ACL_ERROR_REPEAT_FINALIZE, "ACL is already finalised"};
    session.initialised = false;
    session.finalised = true;
  });
}

const char* aclrtGetSocName() {
  const std::lock_guard lock(Device::Get().mutex());
  return Device::Get().chip().name;
}

float aclFloat16ToFloat(aclFloat16 value) { return half::FromBits(value); }
aclFloat16 aclFloatToFloat16(float value) { return half(value).bits; }

aclError aclrtSetDevice(int32_t deviceId) {
  return Call(__func__, [&](Session& session) {
    RequireDevice(deviceId);
    Device::Get().chip();
    if (session.default_context == nullptr) session.default_context = &session.CreateContext();
    ++session.device_references;
    session.MakeCurrent(session.default_context);
  });
}

aclError aclrtResetDevice(int32_t deviceId) {
  return Call(__func__, [&](Session& session) {
    RequireDevice(deviceId);
    Release(session, false);
  });
}

aclError aclrtResetDeviceForce(int32_t deviceId) {
  return Call(__func__, [&](Session& session) {
    RequireDevice(deviceId);
    Release(session, true);
  });
}

aclError aclrtGetDevice(int32_t* deviceId) {
  return Call(__func__, [&](Session& session) {
    int32_t& result = Required(deviceId, "deviceId");
    RequireContext(session);
    result = 0;
  });
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  return Call(__func__, [&](Session&) { Required(count, "count") = 1; });
}

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value) {
  return Call(__func__, [&](Session&) {
    RequireDevice(deviceId);
    Required(value, "value") = static_cast<int64_t>(Attribute(Device::Get().chip(), attr));
  });
}

aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t* value) {
  constexpr aclrtDevAttr kAttributes[] = {ACL_DEV_ATTR_AICORE_CORE_NUM,
                                          ACL_DEV_ATTR_VECTOR_CORE_NUM, ACL_DEV_ATTR_L2_CACHE_SIZE};
  const bool known =
      deviceInfo >= ACL_DEVICE_INFO_AI_CORE_NUM && deviceInfo <= ACL_DEVICE_INFO_L2_SIZE;
  return aclrtGetDeviceInfo(deviceId, known ? kAttributes[deviceInfo] : aclrtDevAttr{}, value);
}

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
  return Call(__func__, [&](Session&) { Required(runMode, "runMode") = ACL_HOST; });
}

aclError aclrtSynchronizeDevice() {
  return Call(__func__, [](Session& session) {
    RequireContext(session);
    for (const Stream& stream : session.streams()) RequireWaitable(stream);
    Device::Get().Perform({HostEvent::Kind::kSynchronize, kNoSite, kAllStreams});
    for (Stream& stream : session.streams()) ReportFailure(stream);
  });
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t /*timeout*/) { return aclrtSynchronizeDevice(); }

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  return Call(__func__, [&](Session& session) {
    aclrtContext& result = Required(context, "context");
    RequireDevice(deviceId);
    Context& created = session.CreateContext();
    session.MakeCurrent(&created);
    result = &created;
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return Call(__func__, [&](Session& session) {
    Context& doomed = RequireContext(session, context);
    if (&doomed == session.default_context) {
      throw Error{ACL_ERROR_RT_PARAM_INVALID, "the default context ends with aclrtResetDevice"};
    }
    session.DestroyContext(doomed);
  });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return Call(__func__,
              [&](Session& session) { session.MakeCurrent(&RequireContext(session, context)); });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  return Call(__func__,
              [&](Session& session) { Required(context, "context") = &RequireContext(session); });
}

aclError aclrtSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
  return Call(__func__, [&](Session& session) { SetOption(session.options, opt, value); });
}

aclError aclrtGetSysParamOpt(aclSysParamOpt opt, int64_t* value) {
  return Call(__func__, [&](Session& session) {
    Required(value, "value") = OptionIn(session.options, opt).value_or(0);
  });
}

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
  return Call(__func__,
              [&](Session& session) { SetOption(RequireContext(session).options, opt, value); });
}

// A context that has no value of its own has the process's.
aclError aclrtCtxGetSysParamOpt(aclSysParamOpt opt, int64_t* value) {
  return Call(__func__, [&](Session& session) {
    Required(value, "value") = OptionIn(RequireContext(session).options, opt)
                                   .value_or(OptionIn(session.options, opt).value_or(0));
  });
}

// Kernels only hand the address back, to SetSyncBaseAddr, so any that is not null will do.
aclError aclrtGetHardwareSyncAddr(void** addr) {
  return Call(__func__, [&](Session& session) {
    RequireContext(session);
    Required(addr, "addr") = Pointer(kHardwareSyncAddress);
  });
}
