// The operator, for use from other programs: z = x op y, broadcast as NumPy does it.
#pragma once

#include "acl/acl.h"
#include "custom_ops/types.h"

namespace custom_ops {

struct AddOptions {
  Op op = Op::kAdd;
  // For add and sub: x + alpha * y. Alpha, the product and the sum are each rounded to the type.
  double alpha = 1;
};

// An array in device memory.
struct Tensor {
  void* data;
  Layout layout;
};

// The layout that z must have. Throws Error if the current device cannot compute it.
Layout ResultLayout(const Layout& x, const Layout& y, const AddOptions& options = {});

// Queues the work on `stream` and returns at once. z may be x or y, but must not overlap them in
// any other way. No byte outside the three arrays is touched. Throws Error before it launches.
void LaunchAdd(const Tensor& x, const Tensor& y, const Tensor& z, aclrtStream stream,
               const AddOptions& options = {});

}  // namespace custom_ops
