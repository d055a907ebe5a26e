#include "driver/op/host_code.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>

#include "ascsim/op/definition.h"
#include "support/files.h"

namespace ascsim::op {
namespace {

constexpr const char* kProbeSource = R"(#include "ascsim/op/registry.h"
extern "C" __attribute__((visibility("default"))) const ascsim::op::Registry* ascsim_registry() {
  return &ascsim::op::Registered();
}
)";

const Registry& Load(const fs::path& library) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* registry = handle != nullptr ? dlsym(handle, "ascsim_registry") : nullptr;
  if (registry == nullptr)
    throw std::runtime_error(fmt::format("cannot load the host code: {}", dlerror()));
  return *reinterpret_cast<const Registry* (*)()>(registry)();
}

// Reading the definitions runs the user's constructors, so a child tries that first.
void RequireLoadable(const fs::path& library) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    try {
      for (const auto define : Load(library).operators) define();
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}\n", error.what());
      _exit(EXIT_FAILURE);
    }
    _exit(EXIT_SUCCESS);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
    throw std::runtime_error("the code in op_host crashed or failed while defining its operators");
}

// The runtime that comes in with the host code must not take this process for a kernel program.
void ForgetRuntimeSettings() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::string_view(*entry).find('='));
    if (name.rfind("ASCSIM_", 0) == 0 && name != "ASCSIM_CXX") names.push_back(name);
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

using Paths = std::vector<fs::path>;

Paths Joined(Paths first, const Paths& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// The last part of each name in lines such as "undefined reference to `ops::Tile(long)'".
std::set<std::string> MissingNames(std::string_view complaints) {
  constexpr std::string_view kMark = "undefined reference to `";
  std::set<std::string> names;
  for (size_t at = 0; (at = complaints.find(kMark, at)) != std::string_view::npos;) {
    at += kMark.size();
    const std::string_view name = complaints.substr(at, complaints.find_first_of("(<['", at) - at);
    names.emplace(name.substr(name.find_last_of(": ") + 1));
  }
  return names;
}

// Takes out the sources that name a function which the linker misses, or all if none does.
Paths TakeLikelyHelpers(Paths& sources, const std::string& complaints) {
  const std::set<std::string> names = MissingNames(complaints);
  const auto unlikely = [&](const fs::path& source) {
    const std::string text = ReadFile(source);
    return std::none_of(names.begin(), names.end(), [&](const std::string& name) {
      return text.find(name) != std::string::npos;
    });
  };
  auto first = std::stable_partition(sources.begin(), sources.end(), unlikely);
  if (first == sources.end()) first = sources.begin();
  Paths taken(first, sources.end());
  sources.erase(first, sources.end());
  return taken;
}

}  // namespace

HostCode LoadHostCode(const Project& project, const BuildRequest& request,
                      const fs::path& scratch) {
  HostSources sources = project.FindHostSources();
  WriteFileAtomically(sources.required.emplace_back(scratch / "probe.cpp"), kProbeSource);
  Command flags = project.HostFlags();
  Append(flags, request.preprocessor_flags);
  size_t compiled = 0;
  const auto compile = [&](const Paths& files, bool required) {
    Paths objects(files.size());
    RunInParallel(files.size(), request.jobs, [&](size_t index) {
      const fs::path object = scratch / fmt::format("host-{}.o", compiled + index);
      if (required) CompileHost(files[index], object, flags);
      if (required || TryCompileHost(files[index], object, flags)) objects[index] = object;
    });
    compiled += files.size();
    objects.erase(std::remove(objects.begin(), objects.end(), fs::path()), objects.end());
    return objects;
  };
  const Paths required = compile(sources.required, true);
  Paths inference = compile(sources.inference, false);
  Paths helpers;
  const fs::path library = scratch / "probe.so";
  const auto objects = [&] { return Joined(Joined(required, inference), helpers); };
  Transcript link = TryLinkLibrary(objects(), library);
  while (link.status != 0 && !sources.helpers.empty()) {
    // From an archive, the linker takes only what is called.
    helpers = {scratch / "helpers.a"};
    MakeArchive(compile(TakeLikelyHelpers(sources.helpers, link.output), false), helpers.front());
    link = TryLinkLibrary(objects(), library);
  }
  if (link.status != 0) {
    inference.clear();
    LinkLibrary(objects(), library, library.filename());
  }
  if (inference.size() != sources.inference.size()) {
    fmt::print(stderr,
               "ascsim: note: the shape inference does not build here, so callers' outputs are not "
               "compared with it\n");
  }
  ForgetRuntimeSettings();
  RequireLoadable(library);
  return {objects(), Load(library)};
}

}  // namespace ascsim::op
