#include "check/task_checker.h"

#include "check/overlap.h"
#include "check/races/cache_races.h"
#include "machine/visibility/visibility.h"

namespace ascsim {
namespace {

constexpr uint32_t kCallsBeforeRemembering = 32;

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
  if (slot >= verdicts_.size() || verdicts_[slot].identity != footprint.identity ||
      verdicts_[slot].generation != Generation())
    return Judge(instruction, footprint, work);
  // Only a race is still open. Looking for one may end the verdict.
  const Verdict& verdict = verdicts_[slot];
  LocalShadow& shadow = *shadows_[IndexOf(Memory::kUb)];
  const auto access_of = [&](const Span& span) {
    return PipeAccess{instruction.site, work.sequence, Pipe::kV,
                      instruction.operands[span.operand].use};
  };
  for (const Span& span : footprint.spans) {
    if (shadow.IsClear(span, Pipe::kV)) continue;
    shadow.Check(span, access_of(span), core_.visibility().order().Before(Pipe::kV),
                 core_.moment());
  }
  if (verdict.generation == Generation()) {
    for (const Span& span : footprint.spans)
      shadow.Renew(*verdict.notes[span.operand], access_of(span));
  } else {
    for (const Span& span : footprint.spans) shadow.Record(span, access_of(span));
  }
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
  Verdict verdict{footprint.identity, footprint.identity != 0 ? Generation() : 0, {}};
  for (const Span* span = first; span != end; ++span) {
    const Operand& operand = instruction.operands[span->operand];
    if (LocalShadow* shadow = shadows_[IndexOf(operand.view.memory)].get())
      verdict.notes[span->operand] = shadow->Record(*span, access_of(operand));
  }
  if (uses_global) LogGlobalSpans(instruction, footprint, work);
  const bool written = taint_.OnInstruction(instruction, footprint);
  if (verdict.identity == 0 || !apart || !written) return;
  // A task of a few calls is not worth the room.
  if (verdicts_.empty() && work.sequence < kCallsBeforeRemembering) return;
  verdicts_.resize(Footprint::kIdentitySlots);
  verdicts_[verdict.identity % Footprint::kIdentitySlots] = verdict;
}

void TaskChecker::LogGlobalSpans(const Instruction& instruction, const Footprint& footprint,
                                 Work work) {
  const Pipe pipe = instruction.pipe;
  for (const Span& span : footprint.spans) {
    const Operand& operand = instruction.operands[span.operand];
    if (operand.view.memory != Memory::kGm) continue;
    global_.OnUncached(
        span, operand.view, {instruction.site, work.sequence, pipe, operand.use, work.role},
        StoresIntegerZeros(instruction),
        span.operand == 0 && !core_.runner.alone() ? StoredValue::Of(instruction) : StoredValue{});
  }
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
