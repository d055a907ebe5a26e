// The entry points of ascsim/abi/launch.h.
#include <fmt/core.h>

#include <cstring>

#include "ascsim/abi/launch.h"
#include "host/acl/capture.h"
#include "host/device.h"
#include "host/launch.h"

namespace ascsim {
namespace {

constexpr int64_t kMaxBlocks = 65535;
constexpr size_t kStandInBytes = size_t{1} << 30;

thread_local LaunchConfig* offered_config = nullptr;
thread_local std::vector<HostArgument> host_arguments;

void Refuse(const KernelInfo& kernel, Site site, std::string message, std::string fix) {
  acl::RememberError(kernel.name, {ACL_ERROR_RT_PARAM_INVALID, message});
  Device::Get().Report({Rule::kBadParameter,
                        std::move(message),
                        std::move(fix),
                        {Place::OnHost(site, "")},
                        Severity::kError,
                        kernel.name});
}

aclError ErrorOf(LaunchResult::Outcome outcome) {
  switch (outcome) {
    case LaunchResult::Outcome::kCompleted:
      return ACL_SUCCESS;
    case LaunchResult::Outcome::kFaulted:
      return ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
    case LaunchResult::Outcome::kHung:
      return ACL_ERROR_RT_VECTOR_CORE_TIMEOUT;
    case LaunchResult::Outcome::kOutOfMemory:
      return ACL_ERROR_RT_MEMORY_ALLOCATION;
  }
  __builtin_unreachable();
}

void NoteFailure(acl::Stream& stream, const KernelInfo& kernel, aclError error) {
  if (error == ACL_SUCCESS || stream.error != ACL_SUCCESS) return;
  stream.error = error;
  stream.failed_kernel = kernel.name;
}

void Run(const KernelInfo& kernel, const KernelBody& body, uint32_t blocks, Site site,
         const std::vector<HostArgument>& screened, acl::Stream& stream) {
  NoteFailure(stream, kernel,
              ErrorOf(Device::Get().Run(kernel, body, blocks, stream.id, site, screened)));
}

// A captured launch keeps its arguments' values, as the device's does.
void CaptureLaunch(const KernelInfo& kernel, const KernelBody& body, uint32_t blocks, Site site,
                   std::vector<HostArgument> screened, acl::Stream& stream) {
  struct alignas(kBlockBytes * 2) Piece {
    uint8_t bytes[kBlockBytes * 2];
  };
  std::vector<Piece> closure(body.closure_bytes / sizeof(Piece) + 1);
  std::memcpy(closure.data(), body.closure, body.closure_bytes);
  const auto kept = std::make_shared<std::vector<HostArgument>>(std::move(screened));
  acl::Capture(stream, kernel.name, [=](acl::Stream& on) {
    KernelBody copy = body;
    copy.closure = closure.data();
    Run(kernel, copy, blocks, site, *kept, on);
  });
}

}  // namespace

LaunchConfig::LaunchConfig(int64_t block_count, const void* /*l2_control*/, void* launch_stream,
                           Site launch_site)
    : blocks(block_count),
      stream(launch_stream),
      site(launch_site),
      outer(std::exchange(offered_config, this)) {}

LaunchConfig::~LaunchConfig() {
  if (offered_config == this) offered_config = outer;
}

uintptr_t ScreenArgument(uintptr_t address, const char* name) {
  if (address == 0 || Core::Current() != nullptr) return address;
  Device& device = Device::Get();
  const std::lock_guard lock(device.mutex());
  const Allocation* allocation = device.memory().Find(address);
  if (allocation != nullptr && allocation->argument != name) allocation->argument = name;
  if (allocation != nullptr ? allocation->on_device : !IsMapped(address)) return address;
  try {
    host_arguments.push_back({name, Mapping::GuardOnly(kStandInBytes)});
  } catch (const std::bad_alloc&) {
    return address;  // API calls on it are still caught.
  }
  return host_arguments.back().stand_in.begin() + kStandInBytes / 2;
}

void RunKernelBody(const KernelInfo& kernel, const KernelBody& body) {
  if (!core_state.on_core) return StartKernel(kernel, body, std::nullopt);
  // One kernel may call another as a device function.
  if (const BodyFunction run = body.run[IndexOf(core_state.kind)]) run(body.closure);
}

void StartKernel(const KernelInfo& kernel, const KernelBody& body,
                 const std::optional<Obstacle>& obstacle) {
  std::vector<HostArgument> screened = std::exchange(host_arguments, {});
  const std::lock_guard lock(Device::Get().mutex());
  const LaunchConfig* config = offered_config;
  if (config == nullptr) {
    return Refuse(kernel, kernel.site, "a kernel is called like a host function",
                  fmt::format("launch it: {}<<<blocks, nullptr, stream>>>(...)", kernel.name));
  }
  offered_config = config->outer;
  acl::Stream* stream = acl::Session::Get().FindStream(config->stream);
  if (stream == nullptr) {
    return Refuse(
        kernel, config->site, "the launch has no valid stream",
        "call aclrtSetDevice first, and pass nullptr or a live stream of this thread's context");
  }
  if (obstacle) {
    Refuse(kernel, config->site, obstacle->message, obstacle->fix);
  } else if (config->blocks < 1 || config->blocks > kMaxBlocks) {
    Refuse(kernel, config->site,
           fmt::format("the block count is {}, outside its range of 1 to {}", config->blocks,
                       kMaxBlocks),
           "skip the launch when there is no work");
  } else {
    const auto blocks = static_cast<uint32_t>(config->blocks);
    if (stream->capture != nullptr)
      return CaptureLaunch(kernel, body, blocks, config->site, std::move(screened), *stream);
    if (!acl::HasStopped(*stream)) Run(kernel, body, blocks, config->site, screened, *stream);
    return;
  }
  NoteFailure(*stream, kernel, ACL_ERROR_RT_PARAM_INVALID);
}

bool DeclareChip(Arch arch, const char* soc) {
  const Chip* chip = *soc != '\0' ? FindChip(soc) : FindChip(arch);
  if (chip == nullptr)
    ExitWithError(fmt::format("this runtime does not know the chip {}", soc), kUsageExitCode);
  Device::Get().DeclareTarget(*chip, *soc != '\0');
  return true;
}

}  // namespace ascsim
