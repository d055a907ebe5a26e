// NumPy's rules for types, and which of their results a chip can compute exactly.
#pragma once

#include "custom_ops/add.h"
#include "custom_ops/host/chip.h"

namespace custom_ops {

// The type of x op y, as NumPy 2 promotes arrays. Throws Error if the chip cannot compute it.
DataType ResultType(const Chip& chip, DataType x, DataType y, const AddOptions& options);

// Alpha as the type holds it. Throws Error if it cannot.
double ConvertAlpha(double alpha, DataType type);

}  // namespace custom_ops
