// The operator, for use from other programs: z = x op y, broadcast and promoted as NumPy 2 does it.
#pragma once

#include "acl/acl.h"
#include "custom_ops/types.h"

namespace custom_ops {

struct AddOptions {
  Op op = Op::kAdd;
  // For add and sub: x + alpha * y. Alpha, the product and the sum are each rounded to z's type.
  double alpha = 1;
};

// An array in device memory, or a view of one.
struct Tensor {
  void* data;  // The element whose indices are all 0.
  Layout layout;
  Strides strides = {};  // None for a dense array in C order. An input's may be 0 or negative.
};

// The layout that z must have. Throws Error if the current device cannot compute it.
Layout ResultLayout(const Layout& x, const Layout& y, const AddOptions& options = {});

// Queues the work on `stream` and returns at once. z is dense. It may be x or y, but must not
// overlap them in any other way. Only z is written, and nothing is read before an input's lowest
// element or after its highest. Throws Error before it launches.
void LaunchAdd(const Tensor& x, const Tensor& y, const Tensor& z, aclrtStream stream,
               const AddOptions& options = {});

}  // namespace custom_ops
