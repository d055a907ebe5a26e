#include "check/task_checker.h"

#include "check/overlap.h"
#include "check/races/cache_races.h"
#include "machine/visibility/visibility.h"

namespace ascsim {
namespace {

bool WorksLaneByLane(const Instruction& instruction) {
  return InfoOf(instruction.op).shape != Shape::kReduction &&
         std::all_of(instruction.operands, instruction.operands + instruction.operand_count,
                     [](const Operand& operand) { return operand.walk == Walk::kLanes; });
}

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

inline LocalShadow& TaskChecker::ShadowOf(Memory memory) {
  std::optional<LocalShadow>& shadow = shadows_[IndexOf(memory)];
  return shadow ? *shadow : shadow.emplace(core_, memory);
}

void TaskChecker::OnInstruction(const Instruction& instruction, const Footprint& footprint,
                                Work work) {
  if (WorksLaneByLane(instruction)) CheckOverlap(core_, instruction);
  const Pipe pipe = instruction.pipe;
  const auto for_each_local_span = [&](auto visit) {
    for (const Span& span : footprint.spans) {
      const Operand& operand = instruction.operands[span.operand];
      if (HasShadow(operand.view.memory))
        visit(ShadowOf(operand.view.memory), span,
              PipeAccess{instruction.site, work.sequence, pipe, operand.use});
    }
  };
  // All checks come first, since an instruction does not race with itself.
  const PipeClock& before = core_.visibility().order().Before(pipe);
  for_each_local_span([&](LocalShadow& shadow, const Span& span, const PipeAccess& access) {
    shadow.Check(span, access, before, core_.moment());
  });
  for_each_local_span([&](LocalShadow& shadow, const Span& span, const PipeAccess& access) {
    shadow.Record(span, access);
  });
  for (const Span& span : footprint.spans) {
    const Operand& operand = instruction.operands[span.operand];
    if (operand.view.memory != Memory::kGm) continue;
    global_.OnUncached(
        span, operand.view, {instruction.site, work.sequence, pipe, operand.use, work.role},
        StoresIntegerZeros(instruction),
        span.operand == 0 && !core_.runner.alone() ? StoredValue::Of(instruction) : StoredValue{});
  }
  taint_.OnInstruction(instruction, footprint);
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
  ShadowOf(memory).Check(span, work, before, event.moment);
  ShadowOf(memory).Record(span, work);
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
