// Element-wise steps over the same lanes, run together so that memory is crossed only once.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "exec/simd/lane_kernels.h"
#include "machine/memory/mapping.h"

namespace ascsim {

// What a step does, apart from its addresses and its scalar.
struct Step {
  enum class Kind : uint8_t {
    kRead,
    kCompute,
    kWrite,
    kSumFours,  // Writes the sum of each four floats, as the first two levels of a reduction do.
    kStream,    // A write that bypasses the caches.
    kWalk,      // The same, where all that is read lies in GM, and is prefetched at `aheads`.
  };
  // Of `sources`. A step that lacks one names itself there.
  enum Source { kFirst, kSecond, kOldResult, kSourceCount };

  static Step Moving(Kind kind, DType type, size_t source, size_t self) {
    const auto own = static_cast<uint8_t>(self);
    return {{}, type, type, 0, kind, false, false, {static_cast<uint8_t>(source), own, own, 0}};
  }

  // For a read: each row is one block, which its lanes go round.
  bool RepeatsBlock() const { return kind == Kind::kRead && mode != 0; }
  // It takes the host several times as long as the others do.
  bool IsHeavy() const { return kind == Kind::kCompute && ascsim::IsHeavy(op); }
  // Steps are compared as bytes, so they have no gaps.
  Op op;
  DType type;
  DType source_type;
  uint8_t mode;
  Kind kind;
  bool saturate;
  bool saturate_casts;
  uint8_t sources[kSourceCount + 1];  // Earlier steps. The last is 0.
};

// The steps that write come last. What they write is apart from what the others read, or the very
// same lanes.
struct Chain {
  static constexpr int kMostSteps = 96;

  // For each step, the last one that uses its result.
  std::array<uint8_t, kMostSteps> LastUses() const;
  int length() const { return static_cast<int>(steps.size()); }
  bool Streams() const { return steps.back().kind >= Step::Kind::kStream; }
  // If so, it runs on whole repeats only.
  bool Sums() const { return steps.back().kind == Step::Kind::kSumFours; }
  bool Walks() const { return steps.back().kind == Step::Kind::kWalk; }
  bool IsHeavy() const {
    return std::any_of(steps.begin(), steps.end(), std::mem_fn(&Step::IsHeavy));
  }
  bool Accumulates(int step) const { return steps[step].sources[Step::kOldResult] != step; }
  uint64_t ExtentOf(int step) const {
    return uint64_t{rows - 1} * strides[step] +
           (steps[step].RepeatsBlock() ? kBlockBytes
                                       : uint64_t{lanes} * BitsOf(steps[step].type) / 8);
  }
  // It can be run in parts. These are its rows, or the lanes of its only row.
  uint32_t parts() const { return rows > 1 ? rows : lanes; }

  std::vector<Step> steps;
  std::vector<uint32_t> strides;  // From row to row, for each step.
  uint32_t lanes;                 // Of each row.
  uint32_t rows;
};

// For one run of a chain, by step.
struct ChainValues {
  uint64_t of[Chain::kMostSteps];  // A computing step's scalar, and the address of any other.
  Address aheads[Chain::kMostSteps];
};

// Runs the parts from `first` up to `end`: every step on a strip that fits the nearest cache, and
// then every step on the next.
void RunStrips(const Chain& chain, const ChainValues& values, uint64_t first, uint64_t end);

}  // namespace ascsim
