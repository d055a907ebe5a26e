// The element-wise calls, as formulas over floats unless they say otherwise.
#pragma once

#include "lowering/library/program.h"

namespace ascsim::library {

// `function` of the values as they lie in the caller's tensors. `second` is ignored if the function
// has one argument, and `parameter` is Swish's beta, a limit, or Exp's number of terms.
Value Evaluate(Function function, Value first, Value second, double parameter);
bool IsElementwise(Function function);

}  // namespace ascsim::library
