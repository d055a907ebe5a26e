// The device, its streams and its events, as PyTorch and extensions see them.
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>

#include <array>
#include <atomic>

#include "backend.h"
#include "torch_npu/csrc/framework/OpCommand.h"

namespace ascsim_torch {
namespace {

// As in torch_npu, new streams come from a pool in turn. Stream 0 is the default one.
constexpr c10::StreamId kPooledStreams = 32;

std::atomic<void (*)(Site*)> find_site{nullptr};
thread_local c10::StreamId current_stream = 0;

void EnterDevice() {
  aclrtContext context = nullptr;
  if (aclrtGetCurrentContext(&context) != ACL_SUCCESS) Require(aclrtSetDevice(0));
}

aclrtStream HandleOf(c10::StreamId id) {
  EnterDevice();
  static const auto handles = [] {
    Require(aclrtSetDevice(0));  // A reference of its own, which outlasts an extension's reset.
    std::array<aclrtStream, 1 + kPooledStreams> created{};
    for (aclrtStream& handle : created) Require(aclrtCreateStream(&handle));
    return created;
  }();
  return handles.at(id);
}

c10::Stream StreamOf(c10::StreamId id) { return c10::Stream(c10::Stream::UNSAFE, kDevice, id); }

struct DeviceGuard final : c10::impl::DeviceGuardImplInterface {
  c10::DeviceType type() const override { return kDevice.type(); }
  c10::DeviceIndex deviceCount() const noexcept override { return c10_npu::device_count(); }
  c10::Device getDevice() const override { return kDevice; }
  void setDevice(c10::Device device) const override { RequireDevice(device.index()); }
  void uncheckedSetDevice(c10::Device /*device*/) const noexcept override {}
  c10::Device exchangeDevice(c10::Device device) const override {
    setDevice(device);
    return kDevice;
  }
  void synchronizeDevice(c10::DeviceIndex /*index*/) const override {
    c10_npu::device_synchronize();
  }

  c10::Stream getStream(c10::Device /*device*/) const override { return StreamOf(current_stream); }
  c10::Stream getDefaultStream(c10::Device /*device*/) const override { return StreamOf(0); }
  c10::Stream getNewStream(c10::Device device, int /*priority*/) const override {
    return c10_npu::getNPUStreamFromPool(device.index());
  }
  c10::Stream getStreamFromGlobalPool(c10::Device device, bool /*urgent*/) const override {
    return getNewStream(device, 0);
  }
  c10::Stream exchangeStream(c10::Stream stream) const override {
    return StreamOf(std::exchange(current_stream, stream.id()));
  }
  bool queryStream(const c10::Stream& stream) const override {
    aclrtStreamStatus status{};
    Require(aclrtStreamQuery(HandleOf(stream.id()), &status));
    return status == ACL_STREAM_STATUS_COMPLETE;
  }
  void synchronizeStream(const c10::Stream& stream) const override {
    Require(aclrtSynchronizeStream(HandleOf(stream.id())));
  }

  void record(void** event, const c10::Stream& stream, c10::DeviceIndex /*index*/,
              c10::EventFlag /*flag*/) const override {
    const aclrtStream handle = HandleOf(stream.id());
    if (*event == nullptr) Require(aclrtCreateEvent(event));
    Require(aclrtRecordEvent(*event, handle));
  }
  void block(void* event, const c10::Stream& stream) const override {
    if (event != nullptr) Require(aclrtStreamWaitEvent(HandleOf(stream.id()), event));
  }
  bool queryEvent(void* event) const override {
    aclrtEventRecordedStatus status = ACL_EVENT_RECORDED_STATUS_COMPLETE;
    if (event != nullptr) Require(aclrtQueryEventStatus(event, &status));
    return status == ACL_EVENT_RECORDED_STATUS_COMPLETE;
  }
  void synchronizeEvent(void* event) const override {
    if (event != nullptr) Require(aclrtSynchronizeEvent(event));
  }
  double elapsedTime(void* start, void* end, c10::DeviceIndex /*index*/) const override {
    float milliseconds = 0;
    Require(aclrtEventElapsedTime(&milliseconds, start, end));
    return milliseconds;
  }
  void destroyEvent(void* event, c10::DeviceIndex /*index*/) const noexcept override {
    if (event != nullptr) aclrtDestroyEvent(event);
  }
};

struct Hooks final : at::PrivateUse1HooksInterface {
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasPrimaryContext(c10::DeviceIndex /*index*/) const override { return true; }
  at::Device getDeviceFromPtr(void* /*data*/) const override { return kDevice; }
  const at::Generator& getDefaultGenerator(c10::DeviceIndex /*index*/) const override {
    return DefaultGenerator();
  }
  at::Generator getNewGenerator(c10::DeviceIndex /*index*/) const override {
    return NewGenerator();
  }
  bool isPinnedPtr(const void* data) const override { return IsPinned(data); }
  c10::Allocator* getPinnedMemoryAllocator() const override { return PinnedAllocator(); }
  void resizePrivateUse1Bytes(const c10::Storage& storage, size_t bytes) const override {
    ResizeStorage(storage, bytes);
  }
};

C10_REGISTER_GUARD_IMPL(PrivateUse1, DeviceGuard);
[[maybe_unused]] const bool kHasHooks = (at::RegisterPrivateUse1HooksInterface(new Hooks), true);

}  // namespace

void Require(aclError status) {
  if (status == ACL_SUCCESS) return;
  const char* reasons = aclGetRecentErrMsg();
  const std::string_view text = reasons != nullptr ? reasons : "an ACL call failed";
  TORCH_CHECK(false, text.substr(0, text.find('\n')));
}

void RequireDevice(c10::DeviceIndex index) {
  TORCH_CHECK(index <= 0, "there is no npu:", int{index}, "; the only device is npu:0");
}

aclrtStream CurrentStream() { return HandleOf(current_stream); }

Site CallingSite() {
  Site site;
  if (const auto find = find_site.load()) find(&site);
  return site;
}

// For the Python package.
extern "C" {
TORCH_NPU_API void torch_npu_set_site_finder(void (*find)(Site*)) { find_site = find; }
TORCH_NPU_API aclrtStream torch_npu_stream_handle(c10::StreamId id) { return HandleOf(id); }
}

}  // namespace ascsim_torch

namespace c10_npu {

c10::DeviceIndex device_count() noexcept { return 1; }
c10::DeviceIndex current_device() { return 0; }
void set_device(c10::DeviceIndex device) { ascsim_torch::Require(SetDevice(device)); }
aclError SetDevice(c10::DeviceIndex device) { return aclrtSetDevice(device); }

aclError GetDevice(int32_t* device) {
  ascsim_torch::EnterDevice();
  return aclrtGetDevice(device);
}

void device_synchronize() {
  ascsim_torch::EnterDevice();
  const aclError status = aclrtSynchronizeDevice();
  ascsim_torch::ReleaseFreedMemory();
  ascsim_torch::Require(status);
}

aclrtStream NPUStream::stream(bool /*empties_queue*/) const { return ascsim_torch::HandleOf(id()); }

NPUStream getCurrentNPUStream(c10::DeviceIndex device) {
  ascsim_torch::RequireDevice(device);
  return NPUStream(ascsim_torch::StreamOf(ascsim_torch::current_stream));
}

NPUStream getDefaultNPUStream(c10::DeviceIndex device) {
  ascsim_torch::RequireDevice(device);
  return NPUStream(ascsim_torch::StreamOf(0));
}

NPUStream getNPUStreamFromPool(c10::DeviceIndex device) {
  static std::atomic<c10::StreamId> handed_out{0};
  ascsim_torch::RequireDevice(device);
  return NPUStream(ascsim_torch::StreamOf(1 + handed_out++ % ascsim_torch::kPooledStreams));
}

void setCurrentNPUStream(NPUStream stream) { ascsim_torch::current_stream = stream.id(); }

}  // namespace c10_npu

void at_npu::native::OpCommand::RunOpApi(const std::string& name, const PROC_FUNC& handler,
                                         bool sync) {
  TORCH_CHECK_NOT_IMPLEMENTED(handler, name,
                              " is one of the vendor's built-in operators, which ascsim lacks");
  const aclrtStream stream = ascsim_torch::CurrentStream();
  const int status = handler();
  TORCH_CHECK(status == 0, name, " failed with code ", status);
  if (sync) ascsim_torch::Require(aclrtSynchronizeStream(stream));
}
