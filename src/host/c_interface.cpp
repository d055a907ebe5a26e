// The entry points of ascsim/ascsim.h.
#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <system_error>

#include "ascsim/ascsim.h"
#include "check/report/formats.h"
#include "host/acl/session.h"
#include "host/device.h"
#include "timing/report/reports.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;

thread_local std::string last_error;
thread_local std::string last_text;
thread_local std::vector<Finding> last_taken;

template <typename Body>
int Call(Body body) {
  try {
    if (Core::Current() != nullptr) throw std::logic_error("a kernel cannot call this interface");
    Device& device = Device::Get();
    const std::lock_guard lock(device.mutex());
    body(device);
    return 0;
  } catch (const std::exception& error) {
    last_error = error.what();
    return -1;
  }
}

template <typename Body>
const char* CallForText(Body body) {
  return Call([&](Device& device) { last_text = body(device); }) == 0 ? last_text.c_str() : nullptr;
}

// The folder of the profile that is being recorded. Guarded by the device's mutex.
fs::path& Recording() {
  static auto& folder = *new fs::path;
  return folder;
}

// They lie in the toolkit, beside this library's folder.
fs::path ProfileAssets() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&ProfileAssets), &library);
  return fs::canonical(library.dli_fname).parent_path().parent_path() / "share" / "profile";
}

std::string EndProfile(Device& device, const char* folder) {
  if (Recording().empty()) throw std::logic_error("no profile has been begun");
  // A folder that will not do must not cost the caller the recording.
  if (folder != nullptr) timing::PrepareFolder(folder);
  device.Record("");
  const fs::path assets = ProfileAssets();
  timing::ProfileOptions options{assets / "parameters.json", &device.chip()};
  options.choice = device.options().choice;
  timing::Profile profile = timing::Predict(Recording(), options);
  fs::remove_all(std::exchange(Recording(), {}));
  if (folder != nullptr) timing::WriteFolder(profile, folder, assets);
  return timing::SummaryJson(profile);
}

HostAccess Checked(const GlobalMemory& memory, const ascsim_access& access) {
  const Address first = AddressOf(access.address);
  const View view = memory.ViewAt(first);
  const uint64_t room = view.end - view.begin;
  const Span span{first, access.bytes, access.stride, static_cast<uint32_t>(access.count), 0};
  if (access.element_bytes == 0 || access.bytes == 0 || access.bytes % access.element_bytes != 0 ||
      access.count == 0 || access.count > UINT32_MAX) {
    throw std::invalid_argument("an access is empty, or ends inside an element");
  }
  if (access.bytes > room || (access.count > 1 && access.stride > room / (access.count - 1)) ||
      !view.Holds(first, span.Extent())) {
    throw std::invalid_argument("an access does not lie within one live allocation of the device");
  }
  return {memory.Find(first), span, access.element_bytes,
          access.use == ASCSIM_WRITES ? Use::kWrite : Use::kRead,
          access.use == ASCSIM_READS_INTO_RESULT};
}

}  // namespace
}  // namespace ascsim

using namespace ascsim;

const char* ascsim_last_error() { return last_error.c_str(); }

int ascsim_configure(const char* name, const char* value) {
  return Call([&](Device& device) {
    if (name == nullptr || value == nullptr) throw std::invalid_argument("an argument is null");
    Options options = device.options();
    options.Set(name, value);
    device.Configure(options);
  });
}

const char* ascsim_take_findings() {
  return CallForText([](Device& device) {
    last_taken = device.reporter().Take();
    return FormatJson(last_taken);
  });
}

const char* ascsim_finding_text(size_t index) {
  return CallForText([&](Device& /*device*/) {
    if (index >= last_taken.size()) throw std::invalid_argument("there is no such finding");
    return FormatText(last_taken[index], false);
  });
}

int ascsim_adopt(void* address, size_t bytes) {
  return Call([&](Device& device) {
    const Address begin = AddressOf(address);
    if (bytes == 0 || begin + bytes < begin || !IsMapped(begin) || !IsMapped(begin + bytes - 1))
      throw std::invalid_argument("the range is empty, or is not memory of this process");
    if (!device.Adopt(begin, bytes))
      throw std::invalid_argument("some of the range is adopted already, or came from ACL");
  });
}

int ascsim_release(void* address) {
  return Call([&](Device& device) {
    const Allocation* allocation = device.memory().Find(AddressOf(address));
    if (allocation == nullptr || !allocation->adopted() || allocation->begin != AddressOf(address))
      throw std::invalid_argument("no adopted range starts at this address");
    device.Free(*allocation, kNoSite);
  });
}

int ascsim_free_in_order(void* address) {
  return Call([&](Device& device) {
    const Allocation* allocation = device.memory().Find(AddressOf(address));
    if (allocation == nullptr || !allocation->live || !allocation->on_device ||
        allocation->adopted() || allocation->begin != AddressOf(address)) {
      throw std::invalid_argument("no live allocation from aclrtMalloc starts at this address");
    }
    device.Free(*allocation, kNoSite, kAllStreams);
  });
}

int ascsim_note_work(void* stream, const char* file, int line, const ascsim_access* accesses,
                     size_t count) {
  return Call([&](Device& device) {
    const acl::Stream* found = acl::Session::Get().FindStream(stream);
    if (found == nullptr) throw std::invalid_argument("this thread's context has no such stream");
    if (file == nullptr || (accesses == nullptr && count != 0))
      throw std::invalid_argument("an argument is null");
    std::vector<HostAccess> checked;
    checked.reserve(count);
    for (size_t i = 0; i < count; ++i) checked.push_back(Checked(device.memory(), accesses[i]));
    HostEvent event{HostEvent::Kind::kWork, {file, line}, found->id};
    event.accesses = &checked;
    device.Perform(event);
  });
}

int ascsim_begin_profile() {
  return Call([](Device& device) {
    if (!Recording().empty()) throw std::logic_error("a profile has been begun already");
    std::string folder = fs::temp_directory_path() / "ascsim-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr)
      throw std::system_error(errno, std::generic_category(), "cannot make " + folder);
    Recording() = folder;
    device.Record(folder);
  });
}

const char* ascsim_end_profile(const char* folder) {
  return CallForText([&](Device& device) { return EndProfile(device, folder); });
}

// It takes no lock: a process may exit while another of its threads is in a launch.
int ascsim_finish() { return Device::Get().Finish(); }
