// `ascsim op install`. Callers link one library per vendor, so it is linked anew from the packages
// of all that vendor's operators, which are kept beside it in numbered folders.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <map>
#include <set>
#include <sstream>
#include <system_error>

#include "driver/compile_options.h"
#include "driver/op/package.h"
#include "driver/toolkit.h"
#include "support/files.h"
#include "support/headers_id.h"

namespace ascsim::op {
namespace {

constexpr const char* kManifestTitle = "ascsim-operators";

bool IsPlainName(const std::string& name) {
  return !name.empty() && name.front() != '.' && name.find_first_of("/ \t\n") == std::string::npos;
}

class Lock {
 public:
  explicit Lock(const fs::path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0 || flock(descriptor_, LOCK_EX) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot lock " + folder.string());
  }
  ~Lock() { close(descriptor_); }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;

 private:
  int descriptor_;
};

// By serial number, newest first. A folder without a manifest is an installation that was cut off.
std::map<uint64_t, fs::path, std::greater<>> PackagesIn(const fs::path& store) {
  std::map<uint64_t, fs::path, std::greater<>> packages;
  for (const fs::path& folder : fs::directory_iterator(store)) {
    const uint64_t serial = std::strtoull(folder.filename().c_str(), nullptr, 10);
    if (serial != 0 && exists(folder / kManifestFile)) packages[serial] = folder;
  }
  return packages;
}

// Links the newest of each operator. Returns the packages that have none left.
std::vector<fs::path> Merge(const std::vector<fs::path>& newest_first, const fs::path& library) {
  std::set<std::string> headers;
  std::vector<fs::path> objects;
  std::vector<fs::path> replaced;
  for (const fs::path& package : newest_first) {
    const Manifest manifest = Manifest::Read(package / kManifestFile);
    std::vector<std::string> names;
    std::vector<std::string> functions;
    for (const PackagedOperator& each : manifest.operators) {
      if (!headers.insert(each.header).second) continue;
      names.push_back(each.name);
      Append(functions, each.functions);
    }
    if (names.empty()) {
      replaced.push_back(package);
    } else if (manifest.stamp != Manifest::CurrentStamp()) {
      fmt::print(stderr,
                 "ascsim: warning: another version of ascsim built {}; to call that, build and "
                 "install it again\n",
                 fmt::join(names, ", "));
    } else {
      objects.push_back(library.parent_path() / fmt::format("{}.o", objects.size()));
      Seal({package / kPackageObject}, functions, objects.back());
    }
  }
  LinkLibrary(objects, library, kInstalledSoname);
  return replaced;
}

// What callers' scripts source to find one vendor's operators.
std::string SetupScript(const fs::path& vendor) {
  std::string script;
  for (const auto& [name, folder] : {std::pair("ASCEND_CUSTOM_OPP_PATH", vendor),
                                     std::pair("LD_LIBRARY_PATH", vendor / "op_api" / "lib")}) {
    script += PrependLine(name, folder);
  }
  return script;
}

// PyTorch extensions look for operators in the vendors that config.ini lists. A new one goes first.
void ListVendor(const fs::path& vendors, const std::string& vendor) {
  const Lock lock(vendors);
  const fs::path file = vendors / "config.ini";
  const std::string key = "\nload_priority=";
  std::string text = "\n" + (exists(file) ? ReadFile(file) : "");
  if (text.find(key) == std::string::npos) text.insert(0, key);
  const size_t first = text.find(key) + key.size();
  const std::string listed = text.substr(first, text.find_first_of("\r\n", first) - first);
  if (("," + listed + ",").find("," + vendor + ",") != std::string::npos) return;
  text.insert(first, listed.empty() ? vendor : vendor + ",");
  WriteFileAtomically(file, text.substr(1));
}

}  // namespace

std::string Manifest::CurrentStamp() { return fmt::format("{:x}", HeadersId()); }

std::string Manifest::Text() const {
  std::string text = fmt::format("{} {}\n{}\n", kManifestTitle, stamp, vendor);
  for (const PackagedOperator& each : operators) {
    text += fmt::format("{} {} {} {}\n", each.name, each.header, each.soc,
                        fmt::join(each.functions, " "));
  }
  return text;
}

Manifest Manifest::Read(const fs::path& file) {
  std::istringstream lines(ReadFile(file));
  Manifest manifest;
  std::string line;
  std::string title;
  std::getline(lines, line);
  std::istringstream(line) >> title >> manifest.stamp;
  std::getline(lines, manifest.vendor);
  bool sound = title == kManifestTitle;
  while (std::getline(lines, line)) {
    std::istringstream words(line);
    PackagedOperator& each = manifest.operators.emplace_back();
    words >> each.name >> each.header >> each.soc;
    for (std::string function; words >> function;) each.functions.push_back(function);
    sound = sound && IsPlainName(each.header) && !each.functions.empty();
  }
  if (!sound || manifest.operators.empty())
    throw std::runtime_error(file.string() + " is damaged; delete it, and build again");
  return manifest;
}

void RequireOwnPart(const fs::path& path) {
  const fs::path kind = path.extension();
  RequireOwnFile(path, kind == ".h"      ? "Written by `ascsim op build`"
                       : kind == ".bash" ? "case \"${ASCEND_CUSTOM_OPP_PATH-}:\" in"
                       : kind == ".txt"  ? kManifestTitle
                                         : "_ZN6ascsim2op7Execute");  // What every operator calls.
}

void Publish(const FileSet& files) {
  for (const auto& file : files) RequireOwnPart(file.first);
  for (const auto& file : files) create_directories(fs::path(file.first).parent_path());
  WriteFilesTogether(files);
}

fs::path Install(const fs::path& built, std::string vendor) {
  const fs::path package = built / kPackageFolder;
  if (!exists(package / kManifestFile)) {
    throw std::runtime_error(built.string() +
                             " holds no built operators; name the -o folder of `ascsim op build`");
  }
  const Manifest manifest = Manifest::Read(package / kManifestFile);
  if (manifest.stamp != Manifest::CurrentStamp())
    throw std::runtime_error("another version of ascsim built " + built.string() + "; build again");
  if (vendor.empty()) vendor = manifest.vendor;
  if (!IsPlainName(vendor))
    throw UsageError(fmt::format("\"{}\" cannot name a vendor's folder; see --vendor", vendor));

  fs::path target = OperatorRoot() / "vendors" / vendor / "op_api";
  const fs::path store = target / "packages";
  create_directories(target);
  const Lock lock(target);
  if (exists(target / kLibraryPath) && !exists(store)) {
    throw std::runtime_error(fmt::format(
        "{} was not installed by this command, and would be lost; move it away, or use --vendor",
        (target / kLibraryPath).string()));
  }
  create_directories(store);
  const auto installed = PackagesIn(store);
  std::vector<fs::path> packages = {package};
  for (const auto& [serial, folder] : installed) packages.push_back(folder);
  const TemporaryDirectory scratch;
  const std::vector<fs::path> replaced = Merge(packages, scratch.path() / "library.so");

  FileSet files;
  for (const PackagedOperator& each : manifest.operators) {
    files.emplace_back(target / "include" / each.header, ReadFile(built / "include" / each.header));
    const fs::path twin = fs::path(kBuiltInHeaders) / each.header;
    if (exists(built / twin)) files.emplace_back(target / twin, ReadFile(built / twin));
  }
  const fs::path kept =
      store / std::to_string(installed.empty() ? 1 : installed.begin()->first + 1);
  for (const char* file : {kPackageObject, kManifestFile})
    files.emplace_back(kept / file, ReadFile(package / file));
  files.emplace_back(target / kLibraryPath, ReadFile(scratch.path() / "library.so"));
  files.emplace_back(target.parent_path() / "bin/set_env.bash", SetupScript(target.parent_path()));
  Publish(files);
  ListVendor(OperatorRoot() / "vendors", vendor);
  for (const fs::path& folder : replaced) {
    fs::remove(folder / kManifestFile);
    remove_all(folder);
  }
  return target;
}

}  // namespace ascsim::op
