// Element-wise steps over the same lanes, run together so that memory is crossed only once.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "ascsim/isa/instruction.h"
#include "exec/simd/lane_kernels.h"
#include "machine/memory/mapping.h"

namespace ascsim {

// What a step does, apart from its addresses and its scalar.
struct Step {
  enum class Kind : uint8_t { kRead, kCompute, kWrite, kStream };
  enum Flag : uint8_t { kSaturate = 1, kSaturateCasts = 2, kAccumulates = 4 };
  // Of `sources`. A step that lacks one names itself there.
  enum Source { kFirst, kSecond, kOldResult, kSourceCount };

  void Run(uint8_t* dst, const uint8_t* first, const uint8_t* second, uint64_t lanes,
           uint64_t scalar, bool stream) const {
    FindLaneKernel(op, type, source_type)({dst,
                                           {first, second},
                                           lanes,
                                           scalar,
                                           source_type,
                                           mode,
                                           (flags & kSaturate) != 0,
                                           stream,
                                           (flags & kSaturateCasts) != 0});
  }

  Op op;
  Kind kind;
  DType type;
  DType source_type;
  uint8_t mode;
  uint8_t flags;
  uint8_t unused = 0;                 // Steps are compared as bytes.
  uint8_t sources[kSourceCount + 1];  // Earlier steps. The last is unused too.
};

// The steps that write come last. What they write is apart from what the others read, or the very
// same lanes.
struct Chain {
  static constexpr int kMostSteps = 96;
  static constexpr int kMostLiveResults = 20;

  // For each step, the last one that uses its result.
  std::array<uint8_t, kMostSteps> LastUses() const;

  int length;
  uint64_t lanes;
  Step steps[kMostSteps];
  uint64_t values[kMostSteps];  // A computing step's scalar, and the address of any other.
};

// Runs the lanes from `first` up to `end`: every step on a strip that fits the nearest cache, and
// then every step on the next.
void RunStrips(const Chain& chain, uint64_t first, uint64_t end);

// Whether the chain computes once, without its old result, and writes once.
inline bool IsSingleStep(const Chain& chain) {
  const int last = chain.length - 2;
  return chain.steps[last].kind == Step::Kind::kCompute &&
         (chain.steps[last].flags & Step::kAccumulates) == 0 &&
         std::all_of(chain.steps, chain.steps + last,
                     [](const Step& step) { return step.kind == Step::Kind::kRead; });
}

// Such a step's own kernel is as good as any loop.
inline void RunSingleStep(const Chain& chain) {
  const int write = chain.length - 1;
  const Step& step = chain.steps[write - 1];
  const auto source = [&](int which) { return Pointer(chain.values[step.sources[which]]); };
  step.Run(Pointer(chain.values[write]), source(Step::kFirst), source(Step::kSecond), chain.lanes,
           chain.values[write - 1], chain.steps[write].kind == Step::Kind::kStream);
}

}  // namespace ascsim
