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

// One contiguous run of bytes, as they are.
inline bool IsPlainCopy(const Instruction& copy) {
  return InfoOf(copy.op).shape == Shape::kCopy && copy.operands[0].bursts == 1 &&
         copy.operands[0].use == Use::kWrite && static_cast<Filler>(copy.mode) == Filler::kNone;
}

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
  static constexpr int kMaxForwardedOperands = 3;
  static constexpr int kNone = -1;

  struct Range {
    Address begin;
    Address end;

    uint64_t bytes() const { return end - begin; }
    bool Overlaps(const Range& other) const { return begin < other.end && other.begin < end; }
    bool Covers(const Range& other) const { return begin <= other.begin && other.end <= end; }
    bool operator==(const Range& other) const { return begin == other.begin && end == other.end; }
    bool operator!=(const Range& other) const { return !(*this == other); }
    bool ClashesWith(const Range& other) const { return Overlaps(other) && *this != other; }
  };

  // What a UB range would hold: a copy of sources[0], or a kernel's result on the sources.
  struct Note {
    Range sources[2];
    LaneKernel kernel;
    LaneArguments arguments;
  };

  bool Consider(const Instruction& instruction);
  bool TakeLoad(const Instruction& copy);
  bool TakeStore(const Instruction& copy);
  bool TakeLanewise(const Instruction& instruction);
  void PrepareOperands(const Instruction& instruction);

  int FindCovering(const Range& ub) const;
  // The note to fill in for a range that is about to be overwritten.
  Note& NoteFor(const Range& ub);
  void NoteCopy(const Range& ub, Address gm);
  void Drop(int index);
  void MakeReal(int index);
  void BeforeRead(const Range& ub);
  void BeforeOverwrite(const Range& ub);
  // The note of the UB range `spared` is left to the caller.
  void BeforeGlobalWrite(const Range& gm, const Range& spared);

  const Core& core_;
  bool enabled_ = true;
  int count_ = 0;
  Range ranges_[kMaxNotes] = {};  // Of UB; disjoint.
  Note notes_[kMaxNotes] = {};    // They depend on GM alone, so on none of the others.
};

}  // namespace ascsim
