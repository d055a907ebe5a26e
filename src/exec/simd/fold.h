// The tree of pairs that every reduction is made of. All SIMD targets give the same bits.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/isa/crosslane.h"

namespace ascsim {

struct Fold {
  AscendC::ReduceType kind;
  DType type;      // half or float. Each sum is rounded to it.
  bool saturate;   // Each sum of halves is clamped, and NaN becomes 0.
  uint32_t group;  // Consecutive lanes that give one result: a power of two, at least 2.
};

// Reduces each group of `repeats` whole repeats that lie end to end. `results` is also the working
// space, so it needs room for half the lanes, and for at least 128. A NaN wins a maximum or
// minimum, and -0 is below +0.
void FoldRepeats(const Fold& fold, const uint8_t* lanes, size_t repeats, float* results);

// The maximum or minimum of `repeats` whole repeats, as folding them would give it, but much
// faster.
float ExtremeOfRepeats(AscendC::ReduceType kind, DType type, const uint8_t* lanes, size_t repeats);

}  // namespace ascsim
