// The lane arithmetic of the regular operations, on the best SIMD target that the machine has.
#pragma once

#include <cstdint>
#include <vector>

#include "ascsim/isa/operations.h"

namespace ascsim {

// Consecutive lanes. Pointers need no alignment; `dst` equals a source or is apart from it.
struct LaneArguments {
  uint8_t* dst;
  const uint8_t* src[2];
  uint64_t count;
  uint64_t scalar;
  DType src_type;
  uint8_t mode;
  bool saturate;
  bool stream;  // A hint that `dst` is too large for the caches.
  bool saturate_casts = true;
  // The same lanes again in each further row, in order. Strides are of dst, src[0] and src[1].
  uint32_t rows = 1;
  uint32_t row_strides[3] = {};
  const uint8_t* bits = nullptr;  // For Select: bit i chooses lane i's source.
};

// A comparison's `dst` takes one bit for each lane, and its `count` is a multiple of this.
inline constexpr uint32_t kComparedLanes = 64;

using LaneKernel = void (*)(const LaneArguments&);

constexpr bool IsHeavy(Op op) {
  return InfoOf(op).cost == Cost::kIterative || op == Op::kRsqrt || op == Op::kReciprocal;
}

// What generated code must know in order to agree with a table's kernels.
struct LoopTarget {
  uint8_t lanes;  // Floats in a vector of AVX2 or AVX-512; 0 on any other target.
  bool coarse;    // See UseEstimates.

  bool operator==(LoopTarget other) const { return lanes == other.lanes && coarse == other.coarse; }
};

// By operation and destination type, except that comparisons go by their sources' type.
struct LaneKernelTable {
  LaneKernel kernels[kOpCount][kDTypeCount];
  LaneKernel casts[kDTypeCount][kDTypeCount];
  LoopTarget loop_target;

  LaneKernel& At(Op op, DType type) {
    return kernels[static_cast<int>(op)][static_cast<int>(type)];
  }
  LaneKernel& Cast(DType dst, DType src) {
    return casts[static_cast<int>(dst)][static_cast<int>(src)];
  }
  [[gnu::always_inline]] const LaneKernel& Find(Op op, DType type, DType source_type) const {
    return op == Op::kCast ? casts[static_cast<int>(type)][static_cast<int>(source_type)]
                           : kernels[static_cast<int>(op)][static_cast<int>(type)];
  }
};

LaneKernelTable BuildLaneKernels();
inline LaneKernelTable& LaneKernels() {
  static LaneKernelTable table = BuildLaneKernels();
  return table;
}
inline LaneKernel FindLaneKernel(Op op, DType type) { return LaneKernels().At(op, type); }
[[gnu::always_inline]] inline const LaneKernel& FindLaneKernel(Op op, DType type,
                                                               DType source_type) {
  return LaneKernels().Find(op, type, source_type);
}

// Chooses between exact results for Reciprocal and Rsqrt, and ones as coarse as the chip's.
void UseEstimates(bool coarse);

// For tests: the targets that this machine can run, and a switch to one of them (0 for the best).
std::vector<int64_t> SimdTargets();
void UseSimdTarget(int64_t target);
const char* SimdTargetName(int64_t target);

void RegisterArithmetic(LaneKernelTable& table);
void RegisterConversions(LaneKernelTable& table);

}  // namespace ascsim
