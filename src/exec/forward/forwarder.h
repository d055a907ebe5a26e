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

inline bool Moves(const Instruction& copy, Memory from, Memory to) {
  return copy.operands[0].view.memory == to && copy.operands[1].view.memory == from;
}
inline bool IsLoadToUb(const Instruction& copy) { return Moves(copy, Memory::kGm, Memory::kUb); }
inline bool IsStoreFromUb(const Instruction& copy) { return Moves(copy, Memory::kUb, Memory::kGm); }

class Forwarder {
 public:
  explicit Forwarder(const Core& core) : core_(core) {}

  // True if the instruction is taken care of. If not, it may run: its operands are real, or
  // have been pointed at GM that holds the same.
  bool Take(Instruction& instruction) {
    const bool large = instruction.pipe == Pipe::kV
                           ? instruction.lanes.form == Lanes::Form::kCount &&
                                 instruction.lanes.count >= kSmallestNoteBytes
                           : instruction.operands[0].view.memory == Memory::kUb &&
                                 instruction.operands[0].burst_bytes >= kSmallestNoteBytes;
    return (count_ != 0 || held_.kernel != nullptr || (large && enabled_)) && Consider(instruction);
  }
  // Makes the bytes real. True if everything is, so that scalar accesses need not ask again.
  bool PrepareScalar(const ScalarAccess& access);
  void MakeAllReal();
  // For the rest of the task: a raw pointer could look at UB at any time.
  void Disable();
  void Reset();

 private:
  // Below this, copying costs less than keeping track.
  static constexpr uint64_t kSmallestNoteBytes = 1024;
  static constexpr int kMaxNotes = 16;
  static constexpr int kMaxForwardedOperands = 3;
  static constexpr int kScalarsPerTile = 8;  // More than this is a scalar loop.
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

  bool Consider(Instruction& instruction);
  bool TakeLoad(const Instruction& copy);
  bool TakeStore(const Instruction& copy);
  bool TakeLanewise(const Instruction& instruction);
  bool PointAtGlobal(Operand& operand, const Range& ub) const;
  void PrepareOperands(Instruction& instruction);

  bool JoinStores(const Note& note, const Range& gm);
  void RunStores();
  void RunHeld();
  bool StoreHeld(const Instruction& copy);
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
  int scalars_ = 0;  // Since the last note.
  // The last operation, if it needs UB. Should its store come next, one loop does both.
  Note held_{};
  Range held_result_{};
  uint8_t* mirror_ = nullptr;
  // Stores of adjoining tiles, which wait to be one loop: memory is slow to get going again after
  // each pause. They run before anything else touches memory.
  Note stores_{};
  Range stored_{};
  Range ranges_[kMaxNotes] = {};  // Of UB; disjoint.
  Note notes_[kMaxNotes] = {};    // They depend on GM alone, so on none of the others.
};

}  // namespace ascsim
