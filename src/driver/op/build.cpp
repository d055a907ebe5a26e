// `ascsim op build`: the host's sources first, because they say which kernels there are.
#include <fmt/format.h>

#include <algorithm>

#include "driver/op/host_code.h"
#include "driver/op/interface.h"
#include "driver/op/package.h"
#include "driver/op/tiling_structs.h"
#include "support/files.h"

namespace ascsim::op {
namespace {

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
  const std::vector<ge::DataType> types = TypesNamed(request.types);
  const Project project(request.project);
  if (exists(request.output) && !is_directory(request.output))
    throw std::runtime_error(request.output.string() + " is a file, not a folder");
  RequireOwnPart(request.output / kLibraryPath);
  const TemporaryDirectory temporary;
  const fs::path& scratch = temporary.path();

  const HostCode host = LoadHostCode(project, request, scratch);
  const Registry& registry = host.registry;
  std::vector<fs::path> objects = host.objects;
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
  for (const Model& model : ModelsOf(registry, chosen, types)) {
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
