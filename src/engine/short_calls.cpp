// The entry points for instructions. Dense operations and plain copies have a short way if nothing
// is amiss, which cannot fault. row_calls.cpp has the one for strided operations.
#include "ascsim/abi/short_calls.h"

#include "engine/on_core.h"
#include "exec/simd/lookahead.h"

namespace ascsim {
namespace {

[[gnu::always_inline]] inline bool Fits(const DenseLanes& lanes, const View& dst, const View& first,
                                        const View& second) {
  return lanes.result_bytes != 0 && lanes.source_bytes != 0 && FitsUb(dst, lanes.result_bytes) &&
         FitsUb(first, lanes.source_bytes) && FitsUb(second, lanes.source_bytes);
}

// A smaller store may be a flag.
[[gnu::always_inline]] inline bool IsLoadOrStore(RunForm form, const View& dst, const View& src,
                                                 uint64_t bytes) {
  return (src.memory == Memory::kGm
              ? dst.memory == Memory::kUb && bytes != 0
              : src.memory == Memory::kUb && dst.memory == Memory::kGm && bytes > kLineBytes) &&
         IsSound(dst, bytes, form.dst_alignment) && IsSound(src, bytes, form.src_alignment);
}

[[gnu::noinline]] void IssueDenseOnAnyCore(const DenseLanes& lanes, const View& dst,
                                           const View& first, const View& second, Site site) {
  OnCore([&, site ](Engine & engine) __attribute__((always_inline)) {
    engine.IssueDense(lanes, dst, first, second, site);
  });
}

[[gnu::noinline]] void IssueRunOnAnyCore(RunForm form, const View& dst, const View& src,
                                         uint64_t bytes, Site site) {
  Instruction copy = BeginCopy(form.op, dst, src, site);
  copy.AddBursts(dst, form.type, Use::kWrite, 1, bytes, bytes, form.dst_alignment);
  copy.AddBursts(src, form.type, Use::kRead, 1, bytes, bytes, form.src_alignment);
  if (!IsLoadOrStore(form, dst, src, bytes)) return IssueOnAnyCore(copy);
  OnCore([&copy](Engine & engine) __attribute__((always_inline)) { engine.IssueRun(copy); });
}

}  // namespace

[[gnu::always_inline]] inline void Engine::RunDense(const DenseLanes& lanes, Site site) {
  StepPlainly(site);
  BeginCountForm();
  forwarder_.RunLanes(lanes);
}

[[gnu::always_inline]] inline void Engine::RunCopy(const View& dst, const View& src, uint64_t bytes,
                                                   Site site) {
  if (src.memory != Memory::kGm) {
    runner.Step(site);
    NoteGlobalUse(dst, bytes, true, site);
    return forwarder_.Store(dst, src.address, bytes);
  }
  StepPlainly(site);
  NoteGlobalUse(src, bytes, false, site);
  lookahead.NoteLoad(src.address, bytes);
  forwarder_.Load(dst.address, src, bytes);
}

// For operands that are each one run of bytes.
[[gnu::always_inline]] inline void Engine::Observe(const Instruction& instruction,
                                                   uint64_t result_bytes, uint64_t source_bytes,
                                                   const GlobalUse& use) {
  footprint_.SetRuns(instruction, result_bytes, source_bytes);
  footprint_.list_flows = handlers_[instruction.op].list_flows;
  footprint_.leaves_arbitrary = false;
  if (checking()) CheckTensors(instruction, footprint_);
  visibility().Issue(instruction, footprint_, use);
}

[[gnu::always_inline]] inline void Engine::IssueDense(const DenseLanes& lanes, const View& dst,
                                                      const View& first, const View& second,
                                                      Site site) {
  const bool may_be_short = observed() && parts().Has(Memory::kUb);
  KnownCalls::Call* call =
      may_be_short ? known_calls_.Find(lanes, dst, first, second, site) : nullptr;
  if (call == nullptr) {
    if (!may_be_short || !Fits(lanes, dst, first, second)) {
      Instruction instruction(lanes.form.op, Pipe::kV, site);
      DescribeCall(lanes, dst, first, second, site, instruction);
      return Issue(instruction);
    }
    call = &known_calls_.Add(lanes, dst, first, second, site);
  }
  StepObserved(site);
  BeginCountForm();
  if (checking()) CheckTensors(call->instruction, call->footprint);
  visibility().Issue(call->instruction, call->footprint, {});
  ascsim::RunDense(registers, lanes);
}

[[gnu::always_inline]] inline void Engine::IssueDense(Instruction& instruction,
                                                      const DenseLanes& lanes) {
  if (!observed() || !parts().Has(Memory::kUb)) return Issue(instruction);
  StepObserved(instruction.site);
  BeginCountForm();
  Observe(instruction, lanes.result_bytes, lanes.source_bytes, {});
  ascsim::RunDense(registers, lanes);
}

[[gnu::always_inline]] inline void Engine::IssueRun(Instruction& copy) {
  if (!observed() || !parts().Has(Memory::kUb) || registers.atomic_mode != AtomicMode::kNone)
    return Issue(copy);
  StepObserved(copy.site);
  const View& dst = copy.operands[0].view;
  const View& src = copy.operands[1].view;
  const uint64_t bytes = copy.operands[0].burst_bytes;
  const bool store = dst.memory == Memory::kGm;
  const GlobalUse use = NoteGlobalUse(store ? dst : src, bytes, store, copy.site);
  if (!store) lookahead.NoteLoad(src.address, bytes);
  Observe(copy, bytes, bytes, use);
  CopyBytes(dst, dst.address, src.address, bytes);
  if (use.role == Role::kLook) ShowOlderBytes(copy);
}

[[gnu::noinline]] void IssueOnAnyCore(Instruction& instruction) {
  OnCore([&instruction](Engine& engine) { engine.Issue(instruction); });
}

void Issue(Instruction& instruction) {
  if (!IsDenseLanewise(instruction)) return IssueOnAnyCore(instruction);
  const DenseLanes lanes = DenseLanesOf(instruction);
  const Operand* operands = instruction.operands;
  const int last = instruction.operand_count - 1;
  if (!Fits(lanes, operands[0].view, operands[std::min(1, last)].view, operands[last].view))
    return IssueOnAnyCore(instruction);
  if (Engine* plain = PlainCore()) return plain->RunDense(lanes, instruction.site);
  OnCore([&instruction, &lanes](Engine& engine) { engine.IssueDense(instruction, lanes); });
}

void IssueDense(LaneForm form, const View& dst, const View& first, const View& second,
                uint64_t count, uint64_t scalar, Site site) {
  const DenseLanes lanes(form, count, scalar, dst.address, first.address, second.address);
  Engine* plain = PlainCore();
  if (plain != nullptr && Fits(lanes, dst, first, second)) return plain->RunDense(lanes, site);
  IssueDenseOnAnyCore(lanes, dst, first, second, site);
}

void IssueRun(RunForm form, const View& dst, const View& src, uint64_t bytes, Site site) {
  Engine* plain = PlainCore();
  if (plain != nullptr && plain->registers.atomic_mode == AtomicMode::kNone &&
      IsLoadOrStore(form, dst, src, bytes))
    return plain->RunCopy(dst, src, bytes, site);
  IssueRunOnAnyCore(form, dst, src, bytes, site);
}

}  // namespace ascsim
