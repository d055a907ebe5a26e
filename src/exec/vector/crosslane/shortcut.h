// A plan costs several nanoseconds for each element. A shortcut does the same for a call that stays
// in its buffers, with whole arrays: it works out the results, and adds the plan's spans.
#pragma once

#include "exec/per_thread.h"
#include "exec/vector/crosslane/crosslane.h"
#include "exec/vector/crosslane/unit_set.h"

namespace ascsim {

// What is to be written to operand 0, once the observers have seen the instruction.
class Results {
 public:
  void Clear() { offsets_ = nullptr; }

  // Room for the results, end to end, and for a block more. They will fill the operand's lanes, or
  // else the bytes from its address on.
  uint8_t* Reserve(uint64_t bytes) {
    size_ = bytes;
    return bytes_.For(bytes + kBlockBytes);
  }
  void Shorten(uint64_t bytes) { size_ = bytes; }
  // Sends each element to `base` plus its offset instead. The offsets must not lie in UB.
  void Scatter(Address base, const uint32_t* offsets) {
    base_ = base;
    offsets_ = offsets;
  }

  void Write(const Instruction& instruction) const;

 private:
  Room<uint8_t> bytes_;
  uint64_t size_ = 0;
  Address base_ = 0;
  const uint32_t* offsets_ = nullptr;
};

// What a shortcut works with.
struct Workbench {
  Results results;
  UnitSet touched;
  Room<uint32_t> offsets;
};

// If it is false, it has added no span and reported nothing, and the call goes by its plan. It may
// read a listed operand wherever StaysInside holds.
using Shortcut = bool (*)(Core& core, const Instruction& instruction, Footprint& footprint,
                          Workbench& bench);

inline bool StaysInside(const Core& core, const Operand& operand, Address first, uint64_t bytes) {
  return operand.view.Holds(first, bytes) && core.memories.Holds(Memory::kUb, first, bytes);
}

inline bool Overlap(Address first, uint64_t bytes, Address other, uint64_t other_bytes) {
  return first < other + other_bytes && other < first + bytes;
}

}  // namespace ascsim
