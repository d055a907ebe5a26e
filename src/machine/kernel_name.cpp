#include "machine/kernel_name.h"

#include <fmt/format.h>

#include <string_view>
#include <vector>

namespace ascsim {

// A signature ends in "[with T = float; int N = 3]" from g++, and "[T = float, N = 3]" from clang.
std::string InstanceName(const KernelInfo& kernel) {
  const std::string_view signature = kernel.signature;
  const size_t open = signature.rfind(") [");
  if (open == std::string_view::npos) return kernel.name;
  std::vector<std::string_view> arguments;
  int depth = 0;
  for (size_t first = open + 3, at = first; at < signature.size(); ++at) {
    const char letter = signature[at];
    if (depth != 0 || std::string_view(";,]").find(letter) == std::string_view::npos) {
      depth += static_cast<int>(std::string_view("<([{").find(letter) != std::string_view::npos) -
               static_cast<int>(std::string_view(">)]}").find(letter) != std::string_view::npos);
      continue;
    }
    const std::string_view item = signature.substr(first, at - first);
    const size_t equals = item.find(" = ");
    // g++ also spells out the aliases among the parameters' types.
    if (equals != std::string_view::npos && (equals < 2 || item.substr(equals - 2, 2) != "_t"))
      arguments.push_back(item.substr(equals + 3));
    first = at + 1;
  }
  return fmt::format("{}<{}>", kernel.name, fmt::join(arguments, ", "));
}

}  // namespace ascsim
