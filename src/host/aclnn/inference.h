#pragma once

#include "host/aclnn/executor.h"

namespace ascsim::op {

// Runs the operator's shape and type inference, and warns where the caller's outputs differ. Only
// a graph depends on those functions, so the call goes on.
void CompareWithInference(const Definition& definition, const Binding& binding);

}  // namespace ascsim::op
