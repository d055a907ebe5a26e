// One prepared call of an operator: what the first half of an aclnn call leaves for the second.
#pragma once

#include <vector>

#include "ascsim/abi/operator.h"
#include "ascsim/op/definition.h"
#include "host/aclnn/arguments.h"

namespace ascsim::op {

inline constexpr size_t kMaxRank = 8;

// A copy of the caller's tensor, or the values of a scalar or an array.
struct BoundTensor {
  aclTensor tensor;
  const aclTensor* handle = nullptr;  // Null if the data is `values`.
  std::vector<long double> values{};
  bool gather = false;  // Whether it must be made contiguous.

  int64_t Count() const;
  // The address of the first element on the device.
  uint8_t* Begin() const;
  Bytes EncodedValues() const;
};

struct BoundParameter {
  Parameter declared;
  bool is_output;
  std::vector<BoundTensor> tensors{};  // None if an optional parameter is absent.
};

// The arguments of a call, checked against the definition.
struct Binding {
  std::vector<BoundParameter> parameters;  // The inputs, then the outputs.
  std::vector<AttributeValue> attributes;
  const Element* elements = nullptr;  // The combination of types that they match.
};

// Throws Error.
Binding Bind(const Operator& op, const Definition& definition, const void* const* arguments);

}  // namespace ascsim::op

struct aclOpExecutor {
  const ascsim::op::Operator* op;
  ascsim::op::Binding binding;
  const ascsim::op::Kernel* kernel = nullptr;  // Null if there is nothing to compute.
  ascsim::op::Bytes tiling{};
  uint64_t key = 0;
  uint32_t blocks = 0;
  uint64_t workspace_bytes = 0;
  bool initialise_outputs = false;
  bool repeatable = false;
};
