// Fast mode's way to the memory limit: data that only passes through UB never goes there.
//
// A contiguous load only notes that a UB range equals a GM range. An element-wise operation on such
// ranges waits, and the store runs it straight from GM to GM. Whatever else touches those bytes
// makes them real first.
#pragma once

#include <cstdint>

#include "exec/simd/lane_kernels.h"
#include "machine/core.h"
#include "machine/lanes.h"

namespace ascsim {

class Forwarder {
 public:
  explicit Forwarder(const Core& core) : core_(core) {}

  // True if the instruction is taken care of. If not, its operands are real and it may run.
  bool Take(const Instruction& instruction) {
    const bool large_load = instruction.pipe == Pipe::kMte2 &&
                            instruction.operands[0].burst_bytes >= kSmallestNoteBytes;
    return (count_ != 0 || (large_load && enabled_)) && Consider(instruction);
  }
  void MakeAllReal();
  // For the rest of the block: a raw pointer could look at UB at any time.
  void Disable();
  void Reset();

 private:
  // Below this, copying costs less than keeping track.
  static constexpr uint64_t kSmallestNoteBytes = 1024;
  static constexpr int kMaxNotes = 16;

  struct Range {
    Address begin;
    Address end;

    uint64_t bytes() const { return end - begin; }
    bool Overlaps(const Range& other) const { return begin < other.end && other.begin < end; }
    bool Covers(const Range& other) const { return begin <= other.begin && other.end <= end; }
    bool ClashesWith(const Range& other) const {
      return Overlaps(other) && (begin != other.begin || end != other.end);
    }
  };

  // What a UB range would hold: a copy of sources[0], or a kernel's result on the sources.
  struct Note {
    Range ub;
    Range sources[2];
    LaneKernel kernel;
    LaneArguments arguments;
  };

  bool Consider(const Instruction& instruction);
  bool TakeLoad(const Instruction& copy);
  bool TakeStore(const Instruction& copy);
  bool TakeLanewise(const Instruction& instruction);
  void PrepareOperands(const Instruction& instruction);

  void Add(const Note& note);
  const Note* FindCovering(const Range& ub) const;
  template <typename Predicate>
  void MakeRealIf(Predicate predicate);
  void BeforeRead(const Range& ub);
  void BeforeOverwrite(const Range& ub);
  void BeforeGlobalWrite(const Range& gm);

  const Core& core_;
  bool enabled_ = true;
  int count_ = 0;
  Note notes_[kMaxNotes] = {};  // Their UB ranges are disjoint, and they depend on GM alone.
};

}  // namespace ascsim
