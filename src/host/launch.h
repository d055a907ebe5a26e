// Starts a kernel from the host, under the configuration that its launch offers.
#pragma once

#include <optional>
#include <string>

#include "ascsim/abi/launch.h"

namespace ascsim {

// Why a kernel cannot run. Its launch then fails with an error finding that says so.
struct Obstacle {
  std::string message;
  std::string fix;
};

void StartKernel(const KernelInfo& kernel, const KernelBody& body,
                 const std::optional<Obstacle>& obstacle);

}  // namespace ascsim
