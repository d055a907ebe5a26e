// The entry points of ascsim/abi/flows.h.
#include <fmt/core.h>

#include "ascsim/abi/flows.h"
#include "ascsim/api/unsupported/refusal.h"
#include "host/acl/session.h"

namespace ascsim {
namespace {

// Twin programs never set a device, so their calls borrow a context of their own.
class TwinContext {
 public:
  TwinContext() : lock_(Device::Get().mutex()), earlier_(session_.CurrentContext()) {
    static acl::Context& own = session_.CreateContext();
    session_.MakeCurrent(&own);
  }
  ~TwinContext() { session_.MakeCurrent(earlier_); }
  TwinContext(const TwinContext&) = delete;
  TwinContext& operator=(const TwinContext&) = delete;

 private:
  std::lock_guard<HostLock> lock_;
  acl::Session& session_ = acl::Session::Get();
  acl::Context* earlier_;
};

// These calls have no way to return an error.
[[noreturn]] void FailTwinCall(const char* name, Site site) {
  ExitWithError(fmt::format("{} at {}: {}", name, ShortName(site), aclGetRecentErrMsg()),
                EXIT_FAILURE);
}

}  // namespace

void RefuseAtRunTime(const char* message) { ExitWithError(message, kUsageExitCode); }

uint32_t LaunchStatus(const LaunchConfig& config) {
  return acl::Call("aclrtlaunch", [&](acl::Session& session) {
    acl::Stream& stream = acl::RequireStream(session, config.stream);
    if (stream.error == ACL_ERROR_RT_PARAM_INVALID) acl::ReportFailure(stream);
  });
}

void* AllocateShared(size_t bytes, Site site) {
  const TwinContext context;
  // Programs ask for empty workspaces, which ACL would refuse.
  const size_t size = std::max<size_t>(bytes, 1);
  void* pointer = nullptr;
  if (aclrtMallocAt(site.file, site.line, &pointer, size, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS)
    FailTwinCall("GmAlloc", site);
  // The checker cannot see the host's plain stores, so all of it counts as written.
  aclrtMemsetAt(site.file, site.line, pointer, size, 0, size);
  return pointer;
}

void* PlaceInGlobalMemory(const void* image, size_t bytes, Site site) {
  void* pointer = AllocateShared(bytes, site);
  aclrtMemcpyAt(site.file, site.line, pointer, bytes, image, bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  return pointer;
}

void FreeShared(void* pointer, Site site) {
  const TwinContext context;
  const bool known = Device::Get().memory().Find(AddressOf(pointer)) != nullptr;
  // A second free is a finding already.
  if (pointer != nullptr && aclrtFreeAt(site.file, site.line, pointer) != ACL_SUCCESS && !known)
    FailTwinCall("GmFree", site);
}

void RunTwinKernel(const KernelInfo& kernel, const KernelBody& body, int64_t blocks) {
  const TwinContext context;
  const LaunchConfig config(blocks, nullptr, nullptr, kernel.site);
  RunKernelBody(kernel, body);
  aclrtSynchronizeStream(nullptr);  // A failure has been reported as a finding.
}

}  // namespace ascsim
