// The aclnn functions of an operator.
#pragma once

#include <string>
#include <vector>

#include "driver/op/kernels.h"
#include "driver/op/model.h"

namespace ascsim::op {

struct Interface {
  std::string header_name;
  std::string header;
  std::string definitions;  // For a source that includes the header and ascsim/abi/operator.h.
  std::vector<std::string> functions;
};

// An attribute that the `hand_written` header takes as a float is one here too, not a double.
Interface InterfaceOf(const Model& model, const KernelPlan& kernels, bool chip_named,
                      const std::string& hand_written);

}  // namespace ascsim::op
