#include "driver/toolkit.h"

#include <stdexcept>

namespace ascsim {

std::filesystem::path OwnExecutable() { return std::filesystem::canonical("/proc/self/exe"); }

std::filesystem::path ToolkitRoot() {
  std::filesystem::path root = OwnExecutable().parent_path().parent_path() / ASCSIM_TOOLKIT_DIR;
  if (!exists(root / "include" / "kernel_operator.h")) {
    throw std::runtime_error("the toolkit folder " + root.string() +
                             " is missing; move bin and lib together, or install again");
  }
  return root;
}

}  // namespace ascsim
