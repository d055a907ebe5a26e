#include "driver/rewrite/kinds.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace ascsim {
namespace {

// Every name in the kernels, and in each function whose own name is among those.
std::set<std::string_view> ReachableNames(const Source& source, std::vector<Function> others,
                                          std::vector<Function> reached) {
  std::set<std::string_view> names;
  while (!reached.empty()) {
    for (const Function& function : reached) {
      for (size_t at = function.parameters; at < function.end; ++at) names.insert(source[at].text);
    }
    const auto found = std::partition(others.begin(), others.end(), [&](const Function& each) {
      const Token& name = source[each.parameters - 1];
      return IsName(name) && !name.Is("operator") && names.count(name.text) == 0;
    });
    reached.assign(found, others.end());
    others.erase(found, others.end());
  }
  return names;
}

// Members and aliases lie outside functions, so this searches all of the user's text.
bool Mentions(const Source& source, std::initializer_list<std::string_view> names) {
  for (size_t at = 0; at < source.size(); ++at) {
    if (source[at].IsAnyOf(names) && source.Locate(at).find("include/ascsim/") == std::string::npos)
      return true;
  }
  return false;
}

}  // namespace

std::optional<KindAttribute> KindAttributeAt(const Source& source, size_t at) {
  size_t name = at + 3;
  if (source.IsRun(at, '[', 2) && source[at + 2].Is("bisheng") && source[at + 3].Is("::")) {
    ++name;
  } else if (!source[at].Is("__attribute__") || !source[at + 1].Is("(")) {
    return std::nullopt;
  }
  if (source[name].IsAnyOf({"aic", "aiv"}) && source[name + 1].IsCloser())
    return {{name + 2, source[name].Is("aic") ? "KERNEL_TYPE_AIC_ONLY" : "KERNEL_TYPE_AIV_ONLY"}};
  if (!source[name].Is("core_ratio") || !source[name + 5].Is(")") || !source[name + 6].IsCloser())
    return std::nullopt;
  return {{name + 7,
           fmt::format("KERNEL_TYPE_MIX_AIC_{}_{}", source[name + 2].text, source[name + 4].text)}};
}

std::optional<KernelKind> WidestKind(const Source& source, const std::vector<Function>& functions,
                                     const std::vector<Function>& kernels, bool hides_cube_code) {
  if (kernels.empty()) return std::nullopt;
  const std::set<std::string_view> names = ReachableNames(source, functions, kernels);
  const auto uses = [&](std::string_view name) { return names.count(name) != 0; };
  // REGIST_MATMUL_OBJ declares one of the two variables.
  if (uses("ascsim_matmul_served")) return KernelKind::kMixTwoVectors;
  if (hides_cube_code) return KernelKind::kMixTwoVectors;
  if (!uses("ascsim_matmul_on_cube") && !uses("Mmad") && !uses("MmadWithSparse") &&
      !(uses("SetTensorA") && Mentions(source, {"MatmulImpl", "Matmul"})))
    return std::nullopt;
  return uses("AIV") || Mentions(source, {"VECIN", "VECOUT", "VECCALC", "LCM"})
             ? KernelKind::kMixTwoVectors
             : KernelKind::kCube;
}

}  // namespace ascsim
