// The files of an operator project, and the settings that its CMake files hold.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/op/cmake_files.h"
#include "driver/op/repository.h"
#include "driver/op/tools.h"

namespace ascsim::op {

struct KernelSource {
  fs::path file;
  int line;  // Of the entry function.
};

struct HostSources {
  std::vector<fs::path> required;
  // In a repository, these may need helpers that only the vendor's toolkit has.
  std::vector<fs::path> inference;
  std::vector<fs::path> helpers;  // Other folders' code, of which the others may call some.
};

class Project {
 public:
  // Throws if the folder is no operator project.
  explicit Project(const fs::path& folder);

  const fs::path& host_folder() const { return host_; }
  const fs::path& kernel_folder() const { return kernels_; }

  bool in_repository() const { return repository_.has_value(); }

  HostSources FindHostSources() const;
  Command HostFlags() const;
  // The text of the header with which the project declares that kernel's aclnn function by hand,
  // if it does. Warns that the function is not built.
  std::string HandWrittenHeader(const std::string& entry) const;
  KernelSource FindKernel(const std::string& op, const std::string& entry) const;
  // Whether the kernels need their tiling key as a constant, and so one compilation per key.
  bool NeedsConstantKeys() const;
  // What the CMake files give the kernel compiler for that operator and chip family.
  Command KernelFlags(const std::string& op, const std::string& config,
                      const fs::path& scratch) const;
  // vendor_name in CMakePresets.json, or the usual default.
  std::string Vendor() const;

 private:
  fs::path root_;
  fs::path host_;
  fs::path kernels_;
  CMakeSettings cmake_;
  std::optional<Repository> repository_;
};

}  // namespace ascsim::op
