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
  OnCore([&, form, count, scalar, site ](Engine & engine) __attribute__((always_inline)) {
    engine.IssueDense({form, count, scalar, dst.address, first.address, second.address}, dst, first,
                      second, site);
  });
}

}  // namespace

[[gnu::always_inline]] inline void Engine::RunDense(const DenseLanes& lanes, Site site) {
  runner.Step(site);
  BeginCountForm();
  forwarder_.RunLanes(lanes);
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

[[gnu::always_inline]] inline bool Engine::TryExpected(LaneForm form, const View& dst,
                                                       const View& first, const View& second,
                                                       uint64_t count, uint64_t scalar, Site site) {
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

[[gnu::noinline]] void IssueUnexpected(LaneForm form, const View& dst, const View& first,
                                       const View& second, uint64_t count, uint64_t scalar,
                                       Site site) {
  const DenseLanes lanes(form, count, scalar, dst.address, first.address, second.address);
  if (Fits(lanes, dst, first, second))
    return static_cast<Engine*>(Core::Current())->RunDense(lanes, site);
  IssueDenseOnAnyCore(form, dst, first, second, count, scalar, site);
}

}  // namespace

void IssueDense(LaneForm form, const View& dst, const View& first, const View& second,
                uint64_t count, uint64_t scalar, Site site) {
  Engine* const plain = PlainCore();
  if (plain == nullptr) return IssueDenseOnAnyCore(form, dst, first, second, count, scalar, site);
  if (!plain->TryExpected(form, dst, first, second, count, scalar, site))
    IssueUnexpected(form, dst, first, second, count, scalar, site);
}

}  // namespace ascsim
