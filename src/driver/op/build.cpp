// `ascsim op build`: the host's sources first, because they say which kernels there are.
#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "driver/op/interface.h"
#include "driver/op/package.h"
#include "driver/op/tiling_structs.h"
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

std::vector<fs::path> CompileHostSources(const Project& project, const BuildRequest& request,
                                         const fs::path& scratch) {
  std::vector<fs::path> sources = project.HostSources();
  WriteFileAtomically(sources.emplace_back(scratch / "probe.cpp"), kProbeSource);
  Command flags = project.HostFlags();
  Append(flags, request.preprocessor_flags);
  std::vector<fs::path> objects(sources.size());
  RunInParallel(sources.size(), request.jobs, [&](size_t index) {
    objects[index] = scratch / fmt::format("host-{}.o", index);
    CompileHost(sources[index], objects[index], flags);
  });
  return objects;
}

void WriteOutput(const fs::path& output, const fs::path& scratch, const Manifest& manifest,
                 bool as_built_in) {
  const fs::path package = output / kPackageFolder;
  const Manifest earlier =
      exists(package / kManifestFile) ? Manifest::Read(package / kManifestFile) : Manifest{};
  const fs::path library = output / kLibraryPath;
  const fs::path link = library.parent_path() / kBuiltSoname;
  RequireOwnPart(link);
  FileSet files = {{library, ReadFile(scratch / "library.so")},
                   {package / kPackageObject, ReadFile(scratch / kPackageObject)},
                   {package / kManifestFile, manifest.Text()}};
  for (const PackagedOperator& each : manifest.operators) {
    const std::string text = ReadFile(scratch / each.header);
    files.emplace_back(output / "include" / each.header, text);
    if (as_built_in) files.emplace_back(output / kBuiltInHeaders / each.header, text);
  }
  std::vector<fs::path> outdated;
  for (const PackagedOperator& each : earlier.operators) {
    const fs::path header = output / "include" / each.header;
    const auto is_it = [&](const auto& file) { return file.first == header; };
    if (std::none_of(files.begin(), files.end(), is_it))
      RequireOwnPart(outdated.emplace_back(header));
  }
  Publish(files);
  for (const fs::path& header : outdated) fs::remove(header);
  if (is_symlink(link) && exists(link) && equivalent(link, library)) return;
  fs::remove(link);
  std::error_code no_links;  // As on a folder that is shared with Windows.
  create_symlink(library.filename(), link, no_links);
  if (no_links) copy_file(library, link);
}

}  // namespace

Manifest Build(const BuildRequest& request) {
  const Chip* chosen = request.soc.empty() ? nullptr : &ChipOrFamily(request.soc);
  const Project project(request.project);
  if (exists(request.output) && !is_directory(request.output))
    throw std::runtime_error(request.output.string() + " is a file, not a folder");
  RequireOwnPart(request.output / kLibraryPath);
  const TemporaryDirectory temporary;
  const fs::path& scratch = temporary.path();

  std::vector<fs::path> objects = CompileHostSources(project, request, scratch);
  LinkLibrary(objects, scratch / "probe.so", "probe.so");
  ForgetRuntimeSettings();
  RequireLoadable(scratch / "probe.so");
  const Registry& registry = Load(scratch / "probe.so");
  if (registry.operators.empty())
    throw std::runtime_error("no source in " + project.host_folder().string() + " has an OP_ADD");
  CheckTilingClasses(registry);

  Command kernel_flags = request.preprocessor_flags;
  Append(kernel_flags, request.kernel_flags);
  Manifest manifest;
  manifest.vendor = project.Vendor();
  std::vector<KernelUnit> units;
  std::vector<std::string> exported;
  std::string glue = "#include \"ascsim/abi/operator.h\"\n";
  for (const Model& model : ModelsOf(registry, chosen)) {
    const KernelPlan plan = PlanKernels(project, registry, model, kernel_flags, scratch);
    units.insert(units.end(), plan.units.begin(), plan.units.end());
    const Interface api =
        InterfaceOf(model, plan, chosen != nullptr, project.HandWrittenHeader(model.entry));
    WriteFileAtomically(scratch / api.header_name, api.header);
    glue += fmt::format("#include \"{}\"\n{}", api.header_name, api.definitions);
    Append(exported, api.functions);
    manifest.operators.push_back({model.name, api.header_name, model.chip->name, api.functions});
  }
  RunInParallel(units.size(), request.jobs, [&](size_t index) { CompileKernel(units[index]); });
  for (const KernelUnit& unit : units) objects.push_back(unit.object);

  WriteFileAtomically(scratch / "glue.cpp", glue);
  CompileHost(scratch / "glue.cpp", objects.emplace_back(scratch / "glue.o"), {});
  Seal(objects, exported, scratch / kPackageObject);
  LinkLibrary({scratch / kPackageObject}, scratch / "library.so", kBuiltSoname);
  WriteOutput(request.output, scratch, manifest, project.in_repository());
  return manifest;
}

}  // namespace ascsim::op
