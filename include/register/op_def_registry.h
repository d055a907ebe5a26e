// What the host source of an operator includes. Valid C++11.
#pragma once

// Projects count on the vendor's header to bring these in.
#include <algorithm>
#include <cstring>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "graph/tensor.h"
#include "register/op_def.h"
#include "register/op_impl_registry.h"

#define OP_ADD(op_type, ...)                                                                    \
  static const bool ascsim_operator_##op_type __attribute__((unused)) = ::ascsim::op::Register( \
      ::ascsim::op::Registered().operators,                                                     \
      +[] { return op_type(#op_type).CollectDefinition(#op_type, __FILE__, __LINE__); })
