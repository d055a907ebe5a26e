#include "check/task_checker.h"

#include "check/overlap.h"
#include "check/races/cache_races.h"
#include "machine/visibility/visibility.h"

namespace ascsim {
namespace {

constexpr uint32_t kCallsBeforeRemembering = 64;

bool StoresIntegerZeros(const Instruction& instruction) {
  const Operand& dst = instruction.operands[0];
  const Operand& src = instruction.operands[1];
  const uint64_t begin = src.view.address * 8;
  return dst.view.memory == Memory::kGm && dst.use == Use::kWrite && src.type == DType::kInt32 &&
         src.walk == Walk::kBursts && src.bursts == 1 &&
         IsFilledWith(begin, begin + src.burst_bytes * 8, 0);
}

// GM is judged from logs, and the hardware orders the uses of its registers.
bool HasShadow(Memory memory) { return memory != Memory::kGm && memory != Memory::kRegister; }

}  // namespace

[[gnu::always_inline]] inline LocalShadow* TaskChecker::ShadowOf(Memory memory) {
  std::unique_ptr<LocalShadow>& shadow = shadows_[IndexOf(memory)];
  if (shadow == nullptr && HasShadow(memory)) shadow = std::make_unique<LocalShadow>(core_, memory);
  return shadow.get();
}

void TaskChecker::OnInstruction(const Instruction& instruction, const Footprint& footprint,
                                Work work) {
  const size_t slot = footprint.identity % Footprint::kIdentitySlots;
  if (!ASCSIM_LIKELY(!verdicts_.empty() && verdicts_[slot].identity == footprint.identity &&
                     verdicts_[slot].generation == Generation()))
    return Judge(instruction, footprint, work);
  const Verdict& verdict = verdicts_[slot];
  LocalShadow& shadow = *shadows_[IndexOf(Memory::kUb)];
  if (instruction.pipe != Pipe::kV || !shadow.IsGuarding(Pipe::kV))
    return JudgeAgain(verdict, instruction, footprint, work);
  for (uint32_t i = 0, count = verdict.count; i < count; ++i) {
    if (!shadow.IsClear(*verdict.notes[i]))
      return JudgeAgain(verdict, instruction, footprint, work);
  }
  for (uint32_t i = 0, count = verdict.count; i < count; ++i)
    shadow.Renew(*verdict.notes[i], {instruction.site, work.sequence, Pipe::kV, verdict.uses[i]});
}

// Only a race in UB, and whatever lies in GM, are still open.
[[gnu::noinline]] void TaskChecker::JudgeAgain(const Verdict& verdict,
                                               const Instruction& instruction,
                                               const Footprint& footprint, Work work) {
  const Pipe pipe = instruction.pipe;
  const PipeClock& before = core_.visibility().order().Before(pipe);
  LocalShadow& shadow = *shadows_[IndexOf(Memory::kUb)];
  const int global = pipe == Pipe::kMte2 ? 1 : 0;
  if (pipe != Pipe::kV &&
      !taint_.IsClean(instruction.operands[global].view, footprint.spans[global]))
    return Judge(instruction, footprint, work);
  for (uint32_t i = 0, count = verdict.count; i < count; ++i) {
    const LocalShadow::Note& note = *verdict.notes[i];
    if (!(shadow.IsGuarding(pipe) && shadow.IsClear(note)) &&
        shadow.MayRace(note.Shape(), {instruction.site, work.sequence, pipe, verdict.uses[i]},
                       before))
      return Judge(instruction, footprint, work);
  }
  for (uint32_t i = 0, count = verdict.count; i < count; ++i)
    shadow.Renew(*verdict.notes[i], {instruction.site, work.sequence, pipe, verdict.uses[i]});
  if (pipe != Pipe::kV) LogGlobalSpan(instruction, footprint.spans[global], work);
}

inline uint64_t TaskChecker::Generation() const {
  return shadows_[IndexOf(Memory::kUb)]->generation() + taint_.generation();
}

[[gnu::noinline]] void TaskChecker::Judge(const Instruction& instruction,
                                          const Footprint& footprint, Work work) {
  const bool apart =
      instruction.operands[0].walk != Walk::kLanes || CheckOverlap(core_, instruction, footprint);
  const PipeClock& before = core_.visibility().order().Before(instruction.pipe);
  const Span* const first = footprint.spans.data();
  const Span* const end = first + footprint.spans.size();
  const PipeAccess work_of_pipe{instruction.site, work.sequence, instruction.pipe};
  const auto access_of = [&](const Operand& operand) {
    PipeAccess access = work_of_pipe;
    access.use = operand.use;
    return access;
  };
  // All checks come first, since an instruction does not race with itself.
  bool uses_global = false;
  for (const Span* span = first; span != end; ++span) {
    const Operand& operand = instruction.operands[span->operand];
    LocalShadow* const shadow = ShadowOf(operand.view.memory);
    if (shadow == nullptr) {
      uses_global = true;
    } else if (!shadow->IsClear(*span, instruction.pipe)) {
      shadow->Check(*span, access_of(operand), before, core_.moment());
    }
  }
  Verdict verdict{footprint.identity, footprint.identity != 0 ? Generation() : 0};
  for (const Span* span = first; span != end; ++span) {
    const Operand& operand = instruction.operands[span->operand];
    LocalShadow* const shadow = shadows_[IndexOf(operand.view.memory)].get();
    if (shadow == nullptr) continue;
    LocalShadow::Note* const note = shadow->Record(*span, access_of(operand));
    if (verdict.identity != 0 && (verdict.count == 0 || verdict.notes[verdict.count - 1] != note)) {
      verdict.notes[verdict.count] = note;
      verdict.uses[verdict.count++] = operand.use;
    }
  }
  for (const Span* span = first; uses_global && span != end; ++span) {
    if (instruction.operands[span->operand].view.memory == Memory::kGm)
      LogGlobalSpan(instruction, *span, work);
  }
  const bool written = taint_.OnInstruction(instruction, footprint);
  if (verdict.identity == 0 || !apart || !written) return;
  // A task of a few calls is not worth the room.
  if (verdicts_.empty() && core_.moment().step - first_step_ < kCallsBeforeRemembering) return;
  verdicts_.resize(Footprint::kIdentitySlots);
  verdicts_[verdict.identity % Footprint::kIdentitySlots] = verdict;
}

inline void TaskChecker::LogGlobalSpan(const Instruction& instruction, const Span& span,
                                       Work work) {
  const Operand& operand = instruction.operands[span.operand];
  const bool stores = span.operand == 0;
  global_.OnUncached(
      span, operand.view,
      {instruction.site, work.sequence, instruction.pipe, operand.use, work.role},
      StoresIntegerZeros(instruction),
      stores && !core_.runner.alone() ? StoredValue::Of(instruction) : StoredValue{});
}

void TaskChecker::OnScalar(const ScalarEvent& event) {
  if (event.filled) global_.OnFill(*event.line);
  if (event.access.use != Use::kReadWrite)
    event.line != nullptr ? global_.OnCached(event) : OnSettled(event);
  taint_.OnScalar(event.access);
}

void TaskChecker::OnSettled(const ScalarEvent& event) {
  if (event.line != nullptr) return global_.OnCached(event);
  const ScalarAccess& access = event.access;
  const Memory memory = access.view.memory;
  const Span span{access.view.address, access.bytes, 0, 1, 0};
  const PipeAccess work{access.site, event.work.sequence, Pipe::kS,
                        access.use,  event.work.role,     event.origin == Origin::kPointer};
  if (memory == Memory::kGm) {
    return global_.OnUncached(
        span, access.view, work, false,
        event.stored != nullptr ? StoredValue::Of(event.stored, access.bytes) : StoredValue{});
  }
  if ((core_.auto_sync() && !work.raw) || !HasShadow(memory)) return;
  const PipeClock& before = core_.visibility().order().Before(Pipe::kS);
  ShadowOf(memory)->Check(span, work, before, event.moment);
  ShadowOf(memory)->Record(span, work);
}

[[gnu::flatten]] uint64_t TaskChecker::BeginStreak(const ScalarEvent& event) {
  const CacheLine& line = *event.line;
  if (event.filled) global_.OnFill(line);
  if (line.outdated != 0) return 0;
  if (Writes(event.access.use)) return kWholeLine;
  const uint64_t clean = taint_.CleanBytesAround(line.address, event.access);
  return clean == 0 ? 0 : clean & global_.BeginReads(event);
}

void TaskChecker::EndStreak(const CacheLine& line) {
  global_.EndReads(line);
  taint_.OnCachedStores(line.allocation, line.address, line.streak.stored);
}

void TaskChecker::OnWriteBack(const CacheLine& line, Work work, bool at_end) {
  taint_.Publish();
  if (at_end) CheckLeftDirty(core_, line);
  global_.OnWriteBack(line, work);
}

void TaskChecker::OnSync(const SyncEvent& event) {
  if (event.kind != SyncEvent::Kind::kSignal) return;
  taint_.Publish();
  global_.OnTell();
}

}  // namespace ascsim
