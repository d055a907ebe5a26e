#include "exec/forward/forwarder.h"

#include <cstring>
#include <new>
#include <utility>

#include "exec/copy/copy.h"
#include "exec/vector/lanewise.h"

namespace ascsim {

void Forwarder::Drop(int index) {
  if (index == --count_) return;
  ranges_[index] = ranges_[count_];
  notes_[index] = notes_[count_];
}

inline void Forwarder::RunStores() {
  if (stores_.kernel != nullptr) std::exchange(stores_.kernel, nullptr)(stores_.arguments);
}

void Forwarder::MakeReal(int index) {
  RunStores();
  const Note& note = notes_[index];
  if (note.kernel != nullptr) {
    note.kernel(note.arguments);
  } else {
    std::memcpy(Pointer(ranges_[index].begin), Pointer(note.sources[0].begin),
                ranges_[index].bytes());
  }
  Drop(index);
}

inline void Forwarder::RunHeld() {
  if (held_.kernel != nullptr) std::exchange(held_.kernel, nullptr)(held_.arguments);
}

void Forwarder::MakeAllReal() {
  RunStores();
  RunHeld();
  while (count_ != 0) MakeReal(count_ - 1);
}

void Forwarder::Disable() {
  MakeAllReal();
  enabled_ = false;
}

void Forwarder::Reset() {
  RunStores();
  held_.kernel = nullptr;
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
  scalars_ = 0;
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

// True if the note, stored to `gm`, goes on where the waiting stores end.
inline bool Forwarder::JoinStores(const Note& note, const Range& gm) {
  const LaneArguments& first = stores_.arguments;
  const LaneArguments& next = note.arguments;
  // An odd count of 4-bit lanes ends inside a byte.
  if (note.kernel != stores_.kernel || gm.begin != stored_.end || first.count % 2 != 0 ||
      next.scalar != first.scalar || next.src_type != first.src_type || next.mode != first.mode ||
      next.saturate != first.saturate || next.saturate_casts != first.saturate_casts) {
    return false;
  }
  const Range stored{stored_.begin, gm.end};
  for (int i = 0; i < 2; ++i) {
    const Range& earlier = stores_.sources[i];
    if (note.sources[i].begin != earlier.end ||
        stored.ClashesWith({earlier.begin, note.sources[i].end}))
      return false;
  }
  for (int i = 0; i < 2; ++i) stores_.sources[i].end = note.sources[i].end;
  stored_.end = gm.end;
  stores_.arguments.count += next.count;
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
  if (note.kernel == nullptr) {
    RunStores();
    if (gm != note.sources[0]) CopyBytes(dst, gm.begin, note.sources[0].begin, bytes);
  } else if (!JoinStores(note, gm)) {
    RunStores();
    stores_ = note;
    stores_.arguments.dst = Pointer(gm.begin);
    stores_.arguments.stream = ShouldStream(dst, bytes);
    stored_ = gm;
  }
  note.kernel = nullptr;
  note.sources[0] = gm;
  note.sources[1] = {};
  return true;
}

inline bool Forwarder::TakeLanewise(const Instruction& instruction) {
  const int count = instruction.operand_count;
  if (count > kMaxForwardedOperands) return false;
  Range ranges[kMaxForwardedOperands] = {};
  for (int i = 0; i < count; ++i) {
    const Operand& operand = instruction.operands[i];
    ranges[i] = {operand.view.address,
                 operand.view.address + LaneBytes(operand, instruction.lanes.count)};
    if (!IsDense(instruction.lanes, operand) || ranges[i].ClashesWith(ranges[0])) return false;
  }

  Address addresses[kMaxForwardedOperands] = {ranges[0].begin};
  const bool accumulates = Reads(instruction.operands[0].use);
  if (accumulates) BeforeRead(ranges[0]);
  bool all_forwarded = !accumulates && ranges[0].bytes() >= kSmallestNoteBytes;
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
    RunStores();
    BeforeOverwrite(ranges[0]);
  }
  Note& note = all_forwarded ? NoteFor(ranges[0]) : held_;
  for (int i = 1; i < kMaxForwardedOperands; ++i) {
    note.sources[i - 1] = {addresses[i], addresses[i] + ranges[i].bytes()};
  }
  note.kernel = KernelOf(instruction);
  // In place: copying a struct that was just built stalls until every earlier store is done.
  new (&note.arguments)
      LaneArguments(ArgumentsOf(core_, instruction, addresses, instruction.lanes.count));
  if (all_forwarded) return true;
  held_result_ = ranges[0];
  core_state.direct = false;
  if (!enabled_ || ranges[0].bytes() < kSmallestNoteBytes) RunHeld();
  return true;
}

bool Forwarder::PrepareScalar(const ScalarAccess& access) {
  RunStores();
  RunHeld();
  const Range range{access.view.address, access.view.address + access.bytes};
  if (++scalars_ > kScalarsPerTile) {
    scalars_ = 0;
    MakeAllReal();
  } else if (access.view.memory != Memory::kGm) {
    BeforeRead(range);
  } else if (Writes(access.use)) {
    BeforeGlobalWrite(range, {});
  }
  return count_ == 0;
}

// A reduction may load whole repeats, aligned as in UB.
inline bool Forwarder::PointAtGlobal(Operand& operand, const Range& ub) const {
  const int found = FindCovering({ub.begin, ub.begin + RoundUp(ub.bytes(), kRepeatBytes)});
  if (found == kNone || notes_[found].kernel != nullptr) return false;
  const Address gm = notes_[found].sources[0].begin + (ub.begin - ranges_[found].begin);
  if (gm % kBlockBytes != 0) return false;
  operand.view.address = gm;
  return true;
}

void Forwarder::PrepareOperands(Instruction& instruction) {
  RunStores();
  const bool reduces = InfoOf(instruction.op).shape == Shape::kReduction;
  for (int i = 0; i < instruction.operand_count; ++i) {
    Operand& operand = instruction.operands[i];
    if (operand.walk == Walk::kListed) return MakeAllReal();
    const Range range{operand.view.address,
                      operand.view.address + ExtentOf(instruction.lanes, operand)};
    if (reduces && operand.use == Use::kRead && PointAtGlobal(operand, range)) continue;
    if (operand.view.memory != Memory::kGm) {
      BeforeRead(range);
    } else if (Writes(operand.use)) {
      BeforeGlobalWrite(range, {});
    }
  }
}

inline bool Forwarder::StoreHeld(const Instruction& copy) {
  if (!IsPlainCopy(copy) || !IsStoreFromUb(copy)) return false;
  const View& dst = copy.operands[0].view;
  const Address from = copy.operands[1].view.address;
  const uint64_t bytes = copy.operands[0].burst_bytes;
  const Range gm{dst.address, dst.address + bytes};
  if (held_result_ != Range{from, from + bytes} || !ShouldStream(dst, bytes) ||
      held_.sources[0].ClashesWith(gm) || held_.sources[1].ClashesWith(gm)) {
    return false;
  }
  BeforeGlobalWrite(gm, {});
  mirror_ = Pointer(gm.begin);
  held_.arguments.mirror = &mirror_;
  RunHeld();
  if (mirror_ != nullptr) CopyBytes(dst, gm.begin, from, bytes);
  return true;
}

bool Forwarder::Consider(Instruction& instruction) {
  if (held_.kernel != nullptr && StoreHeld(instruction)) return true;
  RunHeld();
  bool taken = false;
  if (instruction.pipe == Pipe::kV) {
    taken = InfoOf(instruction.op).shape == Shape::kLanewise && TakeLanewise(instruction);
  } else if (IsPlainCopy(instruction)) {
    taken = IsLoadToUb(instruction) ? TakeLoad(instruction)
                                    : IsStoreFromUb(instruction) && TakeStore(instruction);
  }
  if (!taken) PrepareOperands(instruction);
  return taken;
}

}  // namespace ascsim
