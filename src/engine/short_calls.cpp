// The entry points for instructions. Dense operations have short ways if nothing is amiss, which
// cannot fault. The other *_calls.cpp have those for copies, strided operations and reductions.
#include "ascsim/abi/short_calls.h"

#include "engine/on_core.h"

namespace ascsim {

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

void Engine::IssueDense(const DenseCall& call) {
  if (observed() && parts().Has(Memory::kUb) && call.IsSound())
    return IssueKnownLanes(known_calls_.Add(call));
  Instruction instruction(call.form.op, Pipe::kV, call.site);
  DescribeCall(call, instruction);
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
  if (!OperandsFit(lanes, operands[0].view, operands[std::min(1, last)].view, &operands[last].view))
    return IssueOnAnyCore(instruction);
  if (Engine* plain = PlainCore()) return plain->RunDense(lanes, instruction.site);
  OnCore([&instruction, &lanes](Engine& engine) { engine.IssueDense(instruction, lanes); });
}

ASCSIM_SHORT_WAY bool Engine::TryExpected(const DenseCall& call) {
  if (!ASCSIM_LIKELY(forwarder_.IsWorthAPlan(call.count) && !Runner::StepWouldPause()) ||
      !forwarder_.Expects<5>(
          forwarder_.KeyOf(call.form, call.count,
                           {call.dst.address, call.first.address, call.second.address}),
          call.dst, call.first, call.has_second ? &call.second : nullptr))
    return false;
  runner.StepWithoutPause(call.site);
  BeginCountForm();
  forwarder_.RunExpected(call.scalar);
  return true;
}

ASCSIM_SHORT_WAY void Engine::RunAtOnce(const DenseCall& call) {
  runner.StepWithoutPause(call.site);
  BeginCountForm();
  at_once_.dst = Pointer(call.dst.address);
  at_once_.src[0] = Pointer(call.first.address);
  at_once_.src[1] = Pointer(call.second.address);
  at_once_.count = call.count;
  at_once_.scalar = call.scalar;
  at_once_.src_type = call.form.source_type;
  at_once_.mode = call.form.mode;
  at_once_.saturate = registers.saturate;
  at_once_.saturate_casts = registers.saturate_casts;
  KernelOf(lane_kernels_, call.form)(at_once_);
}

namespace {

// The ways of a dense call, from the longest to the shortest. Each takes the entry point's
// arguments, so that it can pass them on with a jump.
template <typename... Arguments>
[[gnu::noinline]] void IssueDenseOnAnyCore(LaneForm form, const View& dst, const View& first,
                                           Arguments... arguments) {
  const DenseCall call(form, dst, first, arguments...);
  OnCore([&call](Engine& engine) { engine.IssueDense(call); });
}

[[gnu::noinline, gnu::hot]] void IssueKnown(Engine& observed, KnownCalls::Call& call) {
  CatchFaults(
      observed, [&](Engine & engine)
                    __attribute__((always_inline)) { engine.IssueKnownLanes(call); });
}

template <typename... Arguments>
[[gnu::noinline, gnu::hot]] void IssueObserved(LaneForm form, const View& dst, const View& first,
                                               Arguments... arguments) {
  if (Engine* const engine = ObservedCore()) {
    if (auto* const known = engine->known_calls().Find({form, dst, first, arguments...}))
      return IssueKnown(*engine, *known);
  }
  IssueDenseOnAnyCore(form, dst, first, arguments...);
}

template <typename... Arguments>
[[gnu::noinline, gnu::hot]] void IssueUnexpected(LaneForm form, const View& dst, const View& first,
                                                 Arguments... arguments) {
  const DenseCall call(form, dst, first, arguments...);
  if (call.IsSound()) return CurrentEngine()->RunDense(call.Lanes(), call.site);
  IssueDenseOnAnyCore(form, dst, first, arguments...);
}

template <typename... Arguments>
[[gnu::noinline, gnu::hot]] void IssuePlain(LaneForm form, const View& dst, const View& first,
                                            Arguments... arguments) {
  Engine* const plain = PlainCore();
  if (plain == nullptr) return IssueObserved(form, dst, first, arguments...);
  if (!plain->TryExpected({form, dst, first, arguments...}))
    IssueUnexpected(form, dst, first, arguments...);
}

template <typename... Arguments>
[[gnu::noinline, gnu::hot]] void IssueAtOnce(LaneForm form, const View& dst, const View& first,
                                             Arguments... arguments) {
  const DenseCall call(form, dst, first, arguments...);
  if (!ASCSIM_LIKELY(call.count < kFewestOwedLanes && !Runner::StepWouldPause()) || !call.IsSound())
    return IssuePlain(form, dst, first, arguments...);
  CurrentEngine()->RunAtOnce(call);
}

template <typename... Arguments>
[[gnu::always_inline]] inline void ChooseWay(LaneForm form, const View& dst, const View& first,
                                             Arguments... arguments) {
  if (AddressOf(__builtin_dwarf_cfa()) >= core_state.at_once_above)
    return IssueAtOnce(form, dst, first, arguments...);
  if (core_state.queues == nullptr) return IssueObserved(form, dst, first, arguments...);
  IssuePlain(form, dst, first, arguments...);
}

}  // namespace

void IssueDense(LaneForm form, const View& dst, const View& first, const View* second,
                CountAndLine numbers, const char* file) {
  ChooseWay(form, dst, first, second, numbers, file);
}

void IssueDense(LaneForm form, const View& dst, const View& first, uint64_t scalar,
                CountAndLine numbers, const char* file) {
  ChooseWay(form, dst, first, scalar, numbers, file);
}

}  // namespace ascsim
