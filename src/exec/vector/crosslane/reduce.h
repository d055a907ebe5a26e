#pragma once

#include "ascsim/isa/crosslane.h"
#include "machine/core.h"

namespace ascsim {

constexpr AscendC::ReduceType KindOfReduction(Op op) {
  using AscendC::ReduceType;
  if (op == Op::kReduceSum) return ReduceType::SUM;
  return op == Op::kReduceMax ? ReduceType::MAX : ReduceType::MIN;
}

// ReduceSum, ReduceMax or ReduceMin of lanes that lie end to end, with no index.
struct DenseReduction {
  Op op;
  DType type;
  uint64_t count;
  Address dst;
  Address src;
  Address scratch;
  uint64_t scratch_bytes;  // If it is 0, a sum adds its repeats in sequence.
  bool of_fours = false;   // `src` has the sums of each four floats, for whole repeats.
};

void RunDenseReduction(Core& core, const DenseReduction& dense);

}  // namespace ascsim
