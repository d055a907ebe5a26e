// Element-wise steps over the same lanes, run together so that memory is crossed only once.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "ascsim/abi/short_calls.h"
#include "exec/simd/lane_kernels.h"
#include "machine/memory/mapping.h"

namespace ascsim {

// What a step does, apart from its addresses and its scalar.
struct Step {
  enum class Kind : uint8_t {
    kRead,
    kCompute,
    kWrite,
    kStream,  // A write that bypasses the caches.
    kWalk,    // The same, where all that is read lies in GM, and is prefetched at `aheads`.
  };
  // Of `sources`. A step that lacks one names itself there.
  enum Source { kFirst, kSecond, kOldResult, kSourceCount };

  // These build a step in few words, since a store for each member would take longer.
  static Step Moving(Kind kind, DType type, uint32_t source, uint32_t self) {
    Step step{{}, type, type, 0, kind, false, false, {}};
    step.SetSources(source, self, self);
    return step;
  }
  static Step Computing(const LaneForm& form, const Registers& registers, uint32_t first,
                        uint32_t second, uint32_t old_result) {
    Step step{form.op,        form.type,          form.source_type,         form.mode,
              Kind::kCompute, registers.saturate, registers.saturate_casts, {}};
    step.SetSources(first, second, old_result);
    return step;
  }
  void SetSources(uint32_t first, uint32_t second, uint32_t old_result) {
    const uint32_t all = first | second << 8 | old_result << 16;
    __builtin_memcpy(sources, &all, sizeof(sources));
  }

  void Run(uint8_t* dst, const uint8_t* first, const uint8_t* second, uint64_t lanes,
           uint64_t scalar, bool stream) const {
    FindLaneKernel(op, type, source_type)(
        {dst, {first, second}, lanes, scalar, source_type, mode, saturate, stream, saturate_casts});
  }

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
  static constexpr int kMostLiveResults = 20;

  // For each step, the last one that uses its result.
  std::array<uint8_t, kMostSteps> LastUses() const;
  bool Walks() const { return steps[length - 1].kind == Step::Kind::kWalk; }
  // It has a step that takes the host several times as long as the others do.
  bool IsHeavy() const {
    return std::any_of(steps, steps + length, [](const Step& step) {
      return step.kind == Step::Kind::kCompute && ascsim::IsHeavy(step.op);
    });
  }
  bool Accumulates(int step) const { return steps[step].sources[Step::kOldResult] != step; }
  uint64_t BytesOf(int step) const { return lanes * BitsOf(steps[step].type) / 8; }

  int length;
  uint64_t lanes;
  Step steps[kMostSteps];
  uint64_t values[kMostSteps];  // A computing step's scalar, and the address of any other.
  Address aheads[kMostSteps];
};

// Runs the lanes from `first` up to `end`: every step on a strip that fits the nearest cache, and
// then every step on the next.
void RunStrips(const Chain& chain, uint64_t first, uint64_t end);

}  // namespace ascsim
