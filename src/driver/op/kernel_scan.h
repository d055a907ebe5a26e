// What the build must know of a kernel before it can compile it, read from its preprocessed text.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace ascsim::op {

struct KernelScan {
  std::vector<std::string> parameters;  // The names of the entry function's.
  std::set<uint64_t> keys;              // Those that TILING_KEY_IS names,
  bool has_symbolic_keys = false;       // unless only the compiler can work one out.
  std::string default_kind;             // From KERNEL_TASK_TYPE_DEFAULT, if any.
  std::map<uint64_t, std::string> kinds;
  bool is_template = false;
  std::string tiling_struct;  // From REGISTER_TILING_DEFAULT, if any.
};

// `has_tiling_class` says whether the host registers one. Throws if the kernel cannot be built.
KernelScan ScanKernel(const std::string& preprocessed, const std::string& file,
                      const std::string& entry, size_t parameter_count, bool has_tiling_class);

}  // namespace ascsim::op
