// The kernel's side of what the host's sources declare about tiling.
#pragma once

#include <string>
#include <vector>

#include "driver/op/model.h"

namespace ascsim::op {

// Throws if two operators give one name to different tiling classes.
void CheckTilingClasses(const Registry& registry);
// The name of the class that GET_TILING_DATA reads, or nothing.
std::string DefaultTilingClass(const Registry& registry, const Model& model);
// The header that comes ahead of the operator's kernel: type names, and plain tiling structs.
std::string KernelPrelude(const Registry& registry, const Model& model);

// One instance of a kernel template.
struct TemplateInstance {
  uint64_t key;
  std::string arguments;  // With their angle brackets.
  std::string kind;       // Empty unless the selection sets the kernel's type.
};

// Those that ASCENDC_TPL_SEL allows. None if the kernel is no template.
std::vector<TemplateInstance> TemplateInstances(const Registry& registry, const Model& model);

}  // namespace ascsim::op
