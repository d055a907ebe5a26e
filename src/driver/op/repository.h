// An operator's folder inside one of the vendor's repositories, such as ops-math and ops-nn.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "driver/op/cmake_files.h"

namespace ascsim::op {

// The nearest folder above an operator's that has a repository's layout.
std::optional<fs::path> FindRepository(const fs::path& op);

// Whether a file or folder of that name serves only chips that ascsim does not simulate.
bool IsForOtherChips(const fs::path& name);

class Repository {
 public:
  // Throws if a folder that the operator depends on is missing.
  Repository(fs::path root, const fs::path& op, const CMakeSettings& cmake);

  // The folders that DEPENDENCIES names, directly or not.
  const std::map<std::string, fs::path>& dependencies() const { return dependencies_; }
  // Where the code behind its common headers lies.
  std::vector<fs::path> CommonSourceFolders() const;
  Command HostFlags() const;
  // Kernels include each other as "../<op>/<file>", so this lays out links in `scratch`.
  Command KernelFlags(const std::string& config, const fs::path& scratch) const;

 private:
  void AddDependencies(const fs::path& op, const CMakeSettings& cmake);
  fs::path FindFolder(const fs::path& op, const std::string& name) const;

  fs::path root_;
  fs::path op_;
  std::vector<Command> kernel_sources_;  // The arguments of each add_kernel_sources.
  std::map<std::string, fs::path> dependencies_;
};

}  // namespace ascsim::op
