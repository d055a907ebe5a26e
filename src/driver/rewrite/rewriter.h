// Turns preprocessed Ascend C into C++. See ascsim/abi/launch.h for what it turns into.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/isa/cores.h"

namespace ascsim {

// The vendor's name of a kernel type, such as KERNEL_TYPE_AIV_ONLY.
std::optional<KernelKind> FindKernelKind(std::string_view name);
constexpr bool HasCubeCores(KernelKind kind) { return CoresPerBlock(kind, CoreKind::kCube) != 0; }

// What another language wants to reach besides the plain kernels, as C++ spells each.
struct BindingRequest {
  std::vector<std::string> instances;  // Of kernel templates.
  std::vector<std::string> types;
};

struct RewriteOptions {
  bool auto_sync = true;
  bool dcache_flush = true;
  KernelKind default_kind = KernelKind::kVector;  // For a kernel that names no type.
  bool infers_kind = true;                        // Unless its calls show that it needs cube cores.
  bool hides_cube_code = false;                   // See WidestKind.
  bool splits_cores = true;                       // Otherwise no kernel has a cube side.
  CoreKind side = CoreKind::kVector;              // What the text was preprocessed for.
  bool check_pointers = true;  // Give a source that uses raw pointers a watched side.
  bool watched = false;        // This is that side.
  bool launchers = false;      // Define aclrtlaunch_<kernel> for each plain kernel.
  bool device_only = false;    // Empty the host functions that launch, as an operator build does.
  size_t workspace_from_end = 0;  // Which argument is the system workspace: 1 is the last, 0 none.
  std::optional<BindingRequest> binding{};  // See binding.h.
};

struct Launcher {
  std::string kernel;
  std::string declaration;  // Valid C, without a semicolon.
};

struct Rewritten {
  std::string text;
  std::vector<Launcher> launchers;  // Those that it defines.
  // With either of these, the text uses ascsim/abi/sides.h.
  bool has_cube_side = false;
  bool needs_watched_side = false;
  bool infers_kinds = false;  // Which of the sides' cores each kernel gets depends on its code.
  std::vector<std::string> warnings;
};

// Throws SourceError.
Rewritten Rewrite(std::string_view preprocessed, const RewriteOptions& options);

}  // namespace ascsim
