#include "driver/op/repository.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "driver/flag_text.h"

namespace ascsim::op {
namespace {

constexpr const char* kCommonFolders[] = {"common/inc", "common/include"};

// The words after `keyword`, up to the next word in capitals.
Command ValuesOf(const Command& arguments, const char* keyword) {
  auto first = std::find(arguments.begin(), arguments.end(), keyword);
  if (first == arguments.end()) return {};
  const auto is_keyword = [](const std::string& word) {
    return word.size() > sizeof("FALSE") - 1 && std::all_of(word.begin(), word.end(), [](char c) {
             return (c >= 'A' && c <= 'Z') || c == '_';
           });
  };
  ++first;
  return {first, std::find_if(first, arguments.end(), is_keyword)};
}

bool HoldsCode(const fs::path& folder) {
  return is_directory(folder / "op_host") || is_directory(folder / "op_kernel");
}

}  // namespace

std::optional<fs::path> FindRepository(const fs::path& op) {
  for (fs::path folder = op; folder.has_relative_path();) {
    folder = folder.parent_path();
    std::error_code unreadable;
    for (const char* common : kCommonFolders) {
      if (is_directory(folder / common, unreadable) && exists(folder / "build.sh", unreadable))
        return folder;
    }
  }
  return std::nullopt;
}

bool IsForOtherChips(const fs::path& name) {
  const auto has = [&](const char* mark) { return name.native().find(mark) != std::string::npos; };
  return has("arch35") || has("arch38") || has("ascend950") || has("regbase");
}

Repository::Repository(fs::path root, const fs::path& op, const CMakeSettings& cmake)
    : root_(std::move(root)), op_(op), kernel_sources_(cmake.kernel_sources) {
  AddDependencies(op, cmake);
}

void Repository::AddDependencies(const fs::path& op, const CMakeSettings& cmake) {
  for (const Command& arguments : cmake.modules) {
    for (const std::string& name : ValuesOf(arguments, "DEPENDENCIES")) {
      if (name == op_.filename() || root_ / name == op_ || dependencies_.count(name) != 0) continue;
      const fs::path folder = dependencies_[name] = FindFolder(op, name);
      AddDependencies(folder, ReadCMakeFiles(folder, true));
    }
  }
}

// A name is a path from the root, or that of an operator in the nearest group that has one.
fs::path Repository::FindFolder(const fs::path& op, const std::string& name) const {
  if (fs::path(name).has_parent_path() && is_directory(root_ / name)) return root_ / name;
  for (fs::path above = op; above != root_;) {
    above = above.parent_path();
    std::vector<fs::path> groups(fs::directory_iterator(above), {});
    std::sort(groups.begin(), groups.end());
    groups.insert(groups.begin(), above);
    for (const fs::path& group : groups) {
      if (is_directory(group) && HoldsCode(group / name)) return group / name;
    }
  }
  throw std::runtime_error(fmt::format("{} depends on {}, but {} has no such operator's folder",
                                       op.string(), name, root_.string()));
}

std::vector<fs::path> Repository::CommonSourceFolders() const {
  std::vector<fs::path> folders;
  for (const char* folder : {"common/src/op_host", "common/src/tiling_base"}) {
    if (is_directory(root_ / folder)) folders.push_back(root_ / folder);
  }
  return folders;
}

Command Repository::HostFlags() const {
  Command flags = {"-I", op_, "-I", op_.parent_path()};
  for (const auto& [name, folder] : dependencies_) Append(flags, {"-I", folder / "op_host"});
  for (const char* common : kCommonFolders)
    Append(flags, {"-I", root_ / common, "-I", root_ / common / "op_host"});
  Append(flags, {"-I", root_, "-idirafter", root_ / "common/inc/op_api"});
  return flags;
}

Command Repository::KernelFlags(const std::string& config, const fs::path& scratch) const {
  const fs::path siblings = scratch / "siblings";
  const fs::path inside = siblings / ".operator";
  create_directories(inside / ".folder");
  Command flags = {"-I", inside, "-I", inside / ".folder", "-I", root_ / "common/inc"};
  const auto link = [&](const fs::path& name, const fs::path& target) {
    if (!is_directory(target)) return;
    if (!is_symlink(siblings / name)) create_directory_symlink(target, siblings / name);
    // Findings must name the real file, since the links are gone by then.
    for (const char* way : {"..", ".folder/../.."}) {
      flags.push_back(fmt::format("-ffile-prefix-map={}/={}/", (inside / way / name).string(),
                                  target.string()));
    }
  };
  link(op_.filename(), op_ / "op_kernel");
  link("inc", root_ / "common/inc/op_kernel");
  link("common", root_ / "common/include/kernel");
  for (const auto& [name, folder] : dependencies_) link(folder.filename(), folder / "op_kernel");
  for (const Command& arguments : kernel_sources_) {
    const Command units = ValuesOf(arguments, "COMPUTE_UNITS");
    if (!units.empty() && std::count(units.begin(), units.end(), config) == 0) continue;
    for (const std::string& value : ValuesOf(arguments, "AUTO_SYNC")) {
      if (IsAnyOf(value, {"false", "FALSE", "OFF"})) flags.push_back("--cce-auto-sync=off");
    }
    Append(flags, ValuesOf(arguments, "OPTIONS"));
  }
  return flags;
}

}  // namespace ascsim::op
