// Compiles an operator's kernel for each combination of types.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/op/model.h"
#include "driver/op/project.h"

namespace ascsim::op {

// Where the code for one combination and tiling key starts.
struct KernelEntry {
  size_t combination;
  std::optional<uint64_t> key;  // Nothing stands for any key.
  std::string symbol;           // "nullptr" for a combination that the build leaves out.
};

// One run of the compiler.
struct KernelUnit {
  std::string label;  // Its types and key, for messages.
  Command arguments;
  std::vector<std::string> symbols;
  fs::path object;
};

struct KernelPlan {
  KernelSource source;
  std::vector<KernelEntry> entries;
  std::vector<KernelUnit> units;
};

// Combinations that make no difference to the kernel's text share their units.
KernelPlan PlanKernels(const Project& project, const Registry& registry, const Model& model,
                       const Command& user_flags, const fs::path& scratch);
void CompileKernel(const KernelUnit& unit);

}  // namespace ascsim::op
