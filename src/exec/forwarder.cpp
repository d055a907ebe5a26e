#include "exec/forwarder.h"

#include <cstring>
#include <utility>

#include "exec/copy.h"
#include "exec/lanewise.h"

namespace ascsim {

void Forwarder::Drop(int index) {
  if (index == --count_) return;
  ranges_[index] = ranges_[count_];
  notes_[index] = notes_[count_];
}

void Forwarder::MakeReal(int index) {
  const Note& note = notes_[index];
  if (note.kernel != nullptr) {
    note.kernel(note.arguments);
  } else {
    std::memcpy(Pointer(ranges_[index].begin), Pointer(note.sources[0].begin),
                ranges_[index].bytes());
  }
  Drop(index);
}

void Forwarder::MakeAllReal() {
  while (count_ != 0) MakeReal(count_ - 1);
}

void Forwarder::Disable() {
  MakeAllReal();
  enabled_ = false;
}

void Forwarder::Reset() {
  count_ = 0;
  enabled_ = true;
}

void Forwarder::BeforeRead(const Range& ub) {
  for (int i = count_ - 1; i >= 0; --i) {
    if (ranges_[i].Overlaps(ub)) MakeReal(i);
  }
}

void Forwarder::BeforeOverwrite(const Range& ub) {
  for (int i = count_ - 1; i >= 0; --i) {
    if (ranges_[i].Overlaps(ub)) ub.Covers(ranges_[i]) ? Drop(i) : MakeReal(i);
  }
}

inline void Forwarder::BeforeGlobalWrite(const Range& gm, const Range& spared) {
  for (int i = count_ - 1; i >= 0; --i) {
    const Range* sources = notes_[i].sources;
    if ((sources[0].Overlaps(gm) || sources[1].Overlaps(gm)) && ranges_[i] != spared) MakeReal(i);
  }
}

inline int Forwarder::FindCovering(const Range& ub) const {
  for (int i = 0; i < count_; ++i) {
    if (ranges_[i].Covers(ub)) return i;
  }
  return kNone;
}

inline Forwarder::Note& Forwarder::NoteFor(const Range& ub) {
  core_state.direct = false;
  // A loop reuses the same few buffers, so this nearly always finds the last turn's note.
  const int found = FindCovering(ub);
  if (found != kNone && ranges_[found] == ub) return notes_[found];
  BeforeOverwrite(ub);
  if (count_ == kMaxNotes) MakeAllReal();
  ranges_[count_] = ub;
  return notes_[count_++];
}

inline void Forwarder::NoteCopy(const Range& ub, Address gm) {
  Note& note = NoteFor(ub);
  note.sources[0] = {gm, gm + ub.bytes()};
  note.sources[1] = {};
  note.kernel = nullptr;
}

inline bool Forwarder::TakeLoad(const Instruction& copy) {
  const Address to = copy.operands[0].view.address;
  const uint64_t bytes = copy.operands[0].burst_bytes;
  if (bytes < kSmallestNoteBytes) return false;
  NoteCopy({to, to + bytes}, copy.operands[1].view.address);
  return true;
}

inline bool Forwarder::TakeStore(const Instruction& copy) {
  const View& dst = copy.operands[0].view;
  const Address from = copy.operands[1].view.address;
  const uint64_t bytes = copy.operands[0].burst_bytes;
  const Range gm{dst.address, dst.address + bytes};
  const Range ub{from, from + bytes};
  BeforeGlobalWrite(gm, ub);
  const int found = FindCovering(ub);
  if (found == kNone || ranges_[found] != ub) return false;
  Note& note = notes_[found];
  if (note.sources[0].ClashesWith(gm) || note.sources[1].ClashesWith(gm)) return false;
  const LaneKernel kernel = std::exchange(note.kernel, nullptr);
  const Address source = std::exchange(note.sources[0], gm).begin;
  note.sources[1] = {};
  if (kernel != nullptr) {
    note.arguments.dst = Pointer(gm.begin);
    note.arguments.stream = ShouldStream(dst, bytes);
    kernel(note.arguments);
  } else if (gm.begin != source) {
    CopyBytes(dst, gm.begin, source, bytes);
  }
  return true;
}

inline bool Forwarder::TakeLanewise(const Instruction& instruction) {
  const int count = instruction.operand_count;
  if (count > kMaxForwardedOperands || instruction.operands[0].use != Use::kWrite) return false;
  Range ranges[kMaxForwardedOperands] = {};
  for (int i = 0; i < count; ++i) {
    const Operand& operand = instruction.operands[i];
    ranges[i] = {operand.view.address,
                 operand.view.address + LaneBytes(operand, instruction.lanes.count)};
    if (!IsDense(instruction.lanes, operand) || ranges[i].ClashesWith(ranges[0])) return false;
  }

  Address addresses[kMaxForwardedOperands] = {ranges[0].begin};
  bool all_forwarded = ranges[0].bytes() >= kSmallestNoteBytes;
  for (int i = 1; i < count; ++i) {
    const int found = FindCovering(ranges[i]);
    if (found != kNone && notes_[found].kernel == nullptr) {
      addresses[i] = notes_[found].sources[0].begin + (ranges[i].begin - ranges_[found].begin);
    } else {
      BeforeRead(ranges[i]);
      addresses[i] = ranges[i].begin;
      all_forwarded = false;
    }
  }
  if (!all_forwarded) {
    BeforeOverwrite(ranges[0]);
    KernelOf(instruction)(ArgumentsOf(core_, instruction, addresses, instruction.lanes.count));
    return true;
  }
  Note& note = NoteFor(ranges[0]);
  for (int i = 1; i < kMaxForwardedOperands; ++i)
    note.sources[i - 1] = {addresses[i], addresses[i] + ranges[i].bytes()};
  note.kernel = KernelOf(instruction);
  note.arguments = ArgumentsOf(core_, instruction, addresses, instruction.lanes.count);
  return true;
}

void Forwarder::PrepareOperands(const Instruction& instruction) {
  for (int i = 0; i < instruction.operand_count; ++i) {
    const Operand& operand = instruction.operands[i];
    if (operand.walk == Walk::kListed) return MakeAllReal();
    const Range range{operand.view.address,
                      operand.view.address + ExtentOf(instruction.lanes, operand)};
    if (operand.view.memory != Memory::kGm) {
      BeforeRead(range);
    } else if (Writes(operand.use)) {
      BeforeGlobalWrite(range, {});
    }
  }
}

bool Forwarder::Consider(const Instruction& instruction) {
  bool taken = false;
  if (instruction.pipe == Pipe::kV) {
    taken = InfoOf(instruction.op).shape == Shape::kLanewise && TakeLanewise(instruction);
  } else if (IsPlainCopy(instruction)) {
    taken = instruction.pipe == Pipe::kMte2 ? TakeLoad(instruction) : TakeStore(instruction);
  }
  if (!taken) PrepareOperands(instruction);
  return taken;
}

}  // namespace ascsim
