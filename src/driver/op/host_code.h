// Compiles an operator project's host sources and loads them, to learn what they define.
#pragma once

#include <vector>

#include "ascsim/op/registry.h"
#include "driver/op/package.h"
#include "driver/op/project.h"

namespace ascsim::op {

struct HostCode {
  std::vector<fs::path> objects;
  const Registry& registry;
};

HostCode LoadHostCode(const Project& project, const BuildRequest& request, const fs::path& scratch);

}  // namespace ascsim::op
