// An operator's prototype for graph mode, which ascsim lacks. It compiles and registers nothing,
// so that a project which also has one still builds. Valid C++11.
#pragma once

#include "graph/tensor.h"
#include "graph/types.h"

namespace ascsim {
namespace op {

struct Prototype {
  constexpr Prototype Part() const { return {}; }
};

}  // namespace op
}  // namespace ascsim

#define REG_OP(name) static_assert((::ascsim::op::Prototype()
#define OP_END_FACTORY_REG(name) Part(), true), "");

#define INPUT(...) Part()
#define OPTIONAL_INPUT(...) Part()
#define DYNAMIC_INPUT(...) Part()
#define OUTPUT(...) Part()
#define DYNAMIC_OUTPUT(...) Part()
#define ATTR(...) Part()
#define REQUIRED_ATTR(...) Part()
#define DATATYPE(...) Part()
