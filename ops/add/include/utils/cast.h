// Converts elements on the host, for files whose types the chip cannot take as they are.
#pragma once

#include "custom_ops/types.h"

namespace custom_ops {

// As NumPy's astype: floats round once, to nearest even; integers wrap; and a float loses its
// fraction to become an integer. Throws Error if that integer is out of range, where NumPy's result
// is undefined. `to` is a computable type, and is complex if `from` is.
void CastElements(DataType from, const char* source, DataType to, char* target, uint64_t count);

}  // namespace custom_ops
