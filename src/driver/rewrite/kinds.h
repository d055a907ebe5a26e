// Infers the type of a kernel that names none. The device compiler looks at the instructions that
// are left after optimisation; this looks at the names in the functions that the kernel can reach.
#pragma once

#include <optional>
#include <vector>

#include "ascsim/isa/cores.h"
#include "driver/rewrite/declarations.h"

namespace ascsim {

// Nothing unless it uses the cube unit. Like the device compiler, it needs a source with one
// kernel.
std::optional<KernelKind> InferKind(const Source& source, const std::vector<Function>& functions,
                                    const std::vector<Function>& kernels);

}  // namespace ascsim
