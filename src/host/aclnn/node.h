// A call's arguments as an operator's host functions see them.
#pragma once

#include <deque>

#include "host/aclnn/executor.h"

namespace ascsim::op {

// The node points into `host_data` for the values of scalars and arrays.
Node MakeNode(const char* name, const Binding& binding, std::deque<Bytes>& host_data);

}  // namespace ascsim::op
