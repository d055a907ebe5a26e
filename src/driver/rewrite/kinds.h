// Which cores a kernel gets, where that is not said by a macro of ascsim/api/qualifiers.h.
#pragma once

#include <optional>
#include <vector>

#include "ascsim/isa/cores.h"
#include "driver/rewrite/declarations.h"

namespace ascsim {

// A kernel type in the device compiler's own spelling. It takes the tokens up to `last`.
struct KindAttribute {
  size_t last;
  std::string name;  // Such as KERNEL_TYPE_AIC_ONLY.
};
// If `at` starts __attribute__((aic)), __attribute__((aiv)) or [[bisheng::core_ratio(1, 2)]].
std::optional<KindAttribute> KindAttributeAt(const Source& source, size_t at);

// The most cores that kernels which name no type may need, by the names in the functions that they
// can reach. Nothing if none can use the cube unit. Their compiled code then settles it for each.
// `hides_cube_code` says that the text lacks an Mmad which only the cube side has.
std::optional<KernelKind> WidestKind(const Source& source, const std::vector<Function>& functions,
                                     const std::vector<Function>& kernels, bool hides_cube_code);

}  // namespace ascsim
