#include "exec/forwarder.h"

#include <cstring>

#include "exec/copy.h"
#include "exec/lanewise.h"

namespace ascsim {
namespace {

bool IsPlainCopy(const Instruction& copy) {
  return InfoOf(copy.op).shape == Shape::kCopy && copy.operands[0].bursts == 1 &&
         copy.operands[0].use == Use::kWrite && static_cast<Filler>(copy.mode) == Filler::kNone;
}

}  // namespace

template <typename Predicate>
void Forwarder::MakeRealIf(Predicate predicate) {
  for (int i = count_ - 1; i >= 0; --i) {
    const Note& note = notes_[i];
    if (!predicate(note)) continue;
    if (note.kernel != nullptr) {
      note.kernel(note.arguments);
    } else {
      std::memcpy(Pointer(note.ub.begin), Pointer(note.sources[0].begin), note.ub.bytes());
    }
    notes_[i] = notes_[--count_];
  }
}

void Forwarder::MakeAllReal() {
  MakeRealIf([](const Note&) { return true; });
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
  MakeRealIf([&](const Note& note) { return note.ub.Overlaps(ub); });
}

void Forwarder::BeforeOverwrite(const Range& ub) {
  for (int i = count_ - 1; i >= 0; --i) {
    if (ub.Covers(notes_[i].ub)) notes_[i] = notes_[--count_];
  }
  BeforeRead(ub);
}

void Forwarder::BeforeGlobalWrite(const Range& gm) {
  MakeRealIf([&](const Note& note) {
    return note.sources[0].Overlaps(gm) || note.sources[1].Overlaps(gm);
  });
}

void Forwarder::Add(const Note& note) {
  BeforeOverwrite(note.ub);
  if (count_ == kMaxNotes) MakeAllReal();
  notes_[count_++] = note;
  core_state.direct = false;
}

const Forwarder::Note* Forwarder::FindCovering(const Range& ub) const {
  for (int i = 0; i < count_; ++i) {
    if (notes_[i].ub.Covers(ub)) return &notes_[i];
  }
  return nullptr;
}

bool Forwarder::TakeLoad(const Instruction& copy) {
  const Address to = copy.operands[0].view.address;
  const Address from = copy.operands[1].view.address;
  const uint64_t bytes = copy.operands[0].burst_bytes;
  if (bytes < kSmallestNoteBytes) return false;
  Add({{to, to + bytes}, {{from, from + bytes}, {}}, nullptr, {}});
  return true;
}

bool Forwarder::TakeStore(const Instruction& copy) {
  const View& dst = copy.operands[0].view;
  const Address from = copy.operands[1].view.address;
  const uint64_t bytes = copy.operands[0].burst_bytes;
  const Range gm{dst.address, dst.address + bytes};
  const Range ub{from, from + bytes};
  const Note* found = FindCovering(ub);
  if (found == nullptr || found->ub.ClashesWith(ub) || found->sources[0].ClashesWith(gm) ||
      found->sources[1].ClashesWith(gm)) {
    return false;
  }
  Note note = *found;
  BeforeOverwrite(ub);
  BeforeGlobalWrite(gm);
  if (note.kernel != nullptr) {
    note.arguments.dst = Pointer(gm.begin);
    note.arguments.stream = ShouldStream(dst, bytes);
    note.kernel(note.arguments);
  } else if (gm.begin != note.sources[0].begin) {
    CopyBytes(dst, gm.begin, note.sources[0].begin, bytes);
  }
  Add({ub, {gm, {}}, nullptr, {}});
  return true;
}

bool Forwarder::TakeLanewise(const Instruction& instruction) {
  const int count = instruction.operand_count;
  Range ranges[kMaxOperands] = {};
  for (int i = 0; i < count; ++i) {
    const Operand& operand = instruction.operands[i];
    ranges[i] = {operand.view.address,
                 operand.view.address + LaneBytes(operand, instruction.lanes.count)};
    if (!IsDense(instruction.lanes, operand) || ranges[i].ClashesWith(ranges[0])) return false;
  }
  if (count > 3 || instruction.operands[0].use != Use::kWrite) return false;

  Note result{ranges[0], {}, KernelOf(instruction), {}};
  Address addresses[kMaxOperands] = {ranges[0].begin};
  bool all_forwarded = ranges[0].bytes() >= kSmallestNoteBytes;
  for (int i = 1; i < count; ++i) {
    const Note* note = FindCovering(ranges[i]);
    if (note != nullptr && note->kernel == nullptr) {
      addresses[i] = note->sources[0].begin + (ranges[i].begin - note->ub.begin);
      result.sources[i - 1] = {addresses[i], addresses[i] + ranges[i].bytes()};
    } else {
      BeforeRead(ranges[i]);
      addresses[i] = ranges[i].begin;
      all_forwarded = false;
    }
  }
  result.arguments = ArgumentsOf(core_, instruction, addresses, instruction.lanes.count);
  if (all_forwarded) {
    Add(result);
  } else {
    BeforeOverwrite(result.ub);
    result.kernel(result.arguments);
  }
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
      BeforeGlobalWrite(range);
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
