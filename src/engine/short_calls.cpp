// The entry points for instructions. Dense operations have a short way if nothing is amiss, which
// cannot fault. The other *_calls.cpp have those for copies, strided operations and reductions.
#include "ascsim/abi/short_calls.h"

#include "engine/on_core.h"

namespace ascsim {
namespace {

[[gnu::always_inline]] inline bool Fits(const DenseLanes& lanes, const View& dst, const View& first,
                                        const View& second) {
  return ASCSIM_LIKELY(lanes.count <= UINT32_MAX && lanes.result_bytes != 0 &&
                       lanes.source_bytes != 0) &&
         FitsUb(dst, lanes.result_bytes) && FitsUb(first, lanes.source_bytes) &&
         FitsUb(second, lanes.source_bytes);
}

[[gnu::noinline]] void IssueDenseOnAnyCore(LaneForm form, const View& dst, const View& first,
                                           const View& second, uint64_t count, uint64_t scalar,
                                           Site site) {
  const DenseLanes lanes(form, count, scalar, dst.address, first.address, second.address);
  OnCore([&](Engine& engine) { engine.IssueDense(lanes, dst, first, second, site); });
}

[[gnu::noinline, gnu::hot]] void IssueKnown(Engine& observed, KnownCalls::Call& call) {
  CatchFaults(
      observed, [&](Engine & engine)
                    __attribute__((always_inline)) { engine.IssueKnownLanes(call); });
}

[[gnu::noinline, gnu::hot]] void IssueObserved(LaneForm form, const View& dst, const View& first,
                                               const View& second, uint64_t count, uint64_t scalar,
                                               Site site) {
  if (Engine* const engine = ObservedCore()) {
    if (auto* const call =
            engine->known_calls().Find(form, dst, first, second, count, scalar, site))
      return IssueKnown(*engine, *call);
  }
  IssueDenseOnAnyCore(form, dst, first, second, count, scalar, site);
}

}  // namespace

ASCSIM_SHORT_WAY void Engine::RunDense(const DenseLanes& lanes, Site site) {
  runner.Step(site);
  BeginCountForm();
  forwarder_.RunLanes(lanes);
}

ASCSIM_SHORT_WAY void Engine::IssueKnownLanes(KnownCalls::Call& call) {
  const Instruction& instruction = call.instruction;
  const Operand* const operands = instruction.operands;
  StepObserved(instruction.site);
  BeginCountForm();
  if (checking() &&
      (IsAmiss(operands[0].view) || IsAmiss(operands[1].view) || IsAmiss(operands[2].view)))
    CheckEachTensor(instruction, call.footprint);
  visibility().Issue(instruction, call.footprint, {}, Pipe::kV);
  call.arguments.saturate = registers.saturate;
  call.arguments.saturate_casts = registers.saturate_casts;
  (*call.kernel)(call.arguments);
}

void Engine::IssueDense(const DenseLanes& lanes, const View& dst, const View& first,
                        const View& second, Site site) {
  if (observed() && parts().Has(Memory::kUb) && Fits(lanes, dst, first, second))
    return IssueKnownLanes(known_calls_.Add(lanes, dst, first, second, site));
  Instruction instruction(lanes.form.op, Pipe::kV, site);
  DescribeCall(lanes, dst, first, second, site, instruction);
  Issue(instruction);
}

[[gnu::always_inline]] inline void Engine::IssueDense(Instruction& instruction,
                                                      const DenseLanes& lanes) {
  if (!observed() || !parts().Has(Memory::kUb)) return Issue(instruction);
  StepObserved(instruction.site);
  BeginCountForm();
  footprint_.SetRuns(instruction, lanes.result_bytes, lanes.source_bytes);
  footprint_.list_flows = handlers_[instruction.op].list_flows;
  footprint_.leaves_arbitrary = false;
  if (checking()) CheckTensors(instruction, footprint_);
  visibility().Issue(instruction, footprint_, {}, instruction.pipe);
  ascsim::RunDense(registers, lanes);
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

ASCSIM_SHORT_WAY bool Engine::TryExpected(LaneForm form, const View& dst, const View& first,
                                          const View& second, uint64_t count, uint64_t scalar,
                                          Site site) {
  if (!ASCSIM_LIKELY(forwarder_.IsWorthAPlan(count) && count <= UINT32_MAX &&
                     !Runner::StepWouldPause()) ||
      !forwarder_.Expects<5>(
          forwarder_.KeyOf(form, count, {dst.address, first.address, second.address}), dst, first,
          second))
    return false;
  runner.StepWithoutPause(site);
  BeginCountForm();
  forwarder_.RunExpected(scalar);
  return true;
}

namespace {

[[gnu::noinline, gnu::hot]] void IssueUnexpected(LaneForm form, const View& dst, const View& first,
                                                 const View& second, uint64_t count,
                                                 uint64_t scalar, Site site) {
  const DenseLanes lanes(form, count, scalar, dst.address, first.address, second.address);
  if (Fits(lanes, dst, first, second))
    return static_cast<Engine*>(Core::Current())->RunDense(lanes, site);
  IssueDenseOnAnyCore(form, dst, first, second, count, scalar, site);
}

}  // namespace

void IssueDense(LaneForm form, const View& dst, const View& first, const View& second,
                uint64_t count, uint64_t scalar, Site site) {
  Engine* const plain = PlainCore();
  if (plain == nullptr) return IssueObserved(form, dst, first, second, count, scalar, site);
  if (!plain->TryExpected(form, dst, first, second, count, scalar, site))
    IssueUnexpected(form, dst, first, second, count, scalar, site);
}

}  // namespace ascsim
