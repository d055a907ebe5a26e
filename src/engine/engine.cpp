#include "engine/engine.h"

#include <fmt/core.h>

namespace ascsim {

void Engine::Publish() { forwarder_.Publish(); }

void Engine::BeginTask() {
  forwarder_.BeginTask();
  global_views.Refresh(launch().memory);
}

void Engine::EndTask() {
  forwarder_.EndTask();
  announced_ = {};
}

void Engine::Expose(const View& buffer) {
  forwarder_.Disable();
  memories.Expose(buffer);
}

// False if no lane is active.
inline bool Engine::PrepareLanes(Instruction& instruction) {
  Lanes& lanes = instruction.lanes;
  if (lanes.form == Lanes::Form::kCount) {
    BeginCountForm();
  } else {
    ResolveMaskedLanes(*this, instruction);
  }
  return lanes.form != Lanes::Form::kCount || lanes.count != 0;
}

// The chip's compiler drops the calls that are meant for the other kind of core.
inline bool Engine::HasPartsFor(const Instruction& instruction) const {
  if (instruction.pipe == kNoPath) RejectPath(*this, instruction);
  bool has_all = parts().Has(instruction.pipe);
  for (int i = 0; i < instruction.operand_count; ++i)
    has_all &= parts().Has(instruction.operands[i].view.memory);
  return has_all;
}

void Engine::Drop(Op op, Site site) const {
  const CoreKind other = task().kind == CoreKind::kCube ? CoreKind::kVector : CoreKind::kCube;
  if (!checking() || launch().placement.PerBlock(other) != 0) return;
  Report(Rule::kBadParameter, site, kNoSite, [&](Finding& finding) {
    finding.severity = Severity::kWarning;
    finding.message = fmt::format("{} does nothing, since the kernel has no {} cores",
                                  InfoOf(op).name, NameOf(other));
    finding.fix = "declare the kernel __mix__(1, 2), or with the kind of core that the call needs";
    finding.places = {Here(site, Pipe::kS, "")};
  });
}

[[gnu::always_inline]] inline void Engine::ListFootprint(Instruction& instruction,
                                                         const Handler& handler) {
  footprint_.spans.clear();
  if (observed()) {
    footprint_.list_flows = handler.list_flows;
    footprint_.leaves_arbitrary = static_cast<Filler>(instruction.mode) == Filler::kRegister &&
                                  InfoOf(instruction.op).shape == Shape::kCopy &&
                                  !registers.has_pad_value;
    footprint_.AddRegular(instruction, outlines_);
  }
  if (handler.list_spans == nullptr) return;
  handler.list_spans(*this, instruction, footprint_);
  ValidateListed(*this, instruction, footprint_);
  forwarder_.PrepareListed(instruction, footprint_);
}

void Engine::CheckEachTensor(const Instruction& instruction, const Footprint& footprint) {
  CheckSizedParts(*this, instruction, footprint);
  for (int i = 0; i < instruction.operand_count; ++i) {
    const View& view = instruction.operands[i].view;
    if (view.memory != Memory::kGm) buffers.CheckLease(view, instruction.pipe, instruction.site);
  }
}

[[gnu::always_inline]] inline void Engine::Execute(Instruction& instruction, const GlobalUse& use) {
  const Handler& handler = handlers_[instruction.op];
  const bool in_order = use.role == Role::kFlag || instruction.operands[0].use == Use::kAtomic;
  if (!observed()) {
    if (!in_order && handler.list_spans == nullptr && forwarder_.Take(instruction)) return;
    forwarder_.Prepare(instruction, outlines_);
  }
  if (observed() || handler.list_spans != nullptr) ListFootprint(instruction, handler);
  if (checking()) CheckTensors(instruction, footprint_);
  const auto run = [&] {
    if (observed()) visibility().Issue(instruction, footprint_, use, instruction.pipe);
    handler.run(*this, instruction);
  };
  in_order ? runner.InOrder(run) : run();
}

void Engine::ShowOlderBytes(const Instruction& load) {
  const Operand& dst = load.operands[0];
  const Operand& src = load.operands[1];
  for (const OlderByte& older : visibility().OlderBytesOfLook()) {
    const uint64_t offset = older.address - src.view.address;
    const uint64_t burst = src.bursts > 1 && src.stride != 0 ? offset / src.stride : 0;
    const uint64_t within = offset - burst * src.stride;
    if (burst < dst.bursts && within < src.burst_bytes)
      *Pointer(dst.view.address + burst * dst.stride + load.argument + within) = older.value;
  }
}

inline void Engine::IssueTransfer(Instruction& instruction, Operand& global) {
  const bool store = Writes(global.use);
  if (store && registers.atomic_mode != AtomicMode::kNone) {
    global.use = Use::kAtomic;
    mode_uses.atomic_store = instruction.site;
  }
  Validate(*this, instruction, outlines_);
  // Only a plain copy can carry a flag.
  const uint64_t bytes = InfoOf(instruction.op).shape == Shape::kCopy
                             ? global.bursts * global.burst_bytes
                             : UINT64_MAX;
  const GlobalUse use =
      NoteGlobalUse(global.view, bytes != 0 ? bytes : UINT64_MAX, store, instruction.site);
  if (!store && global.bursts == 1 && (observed() || !Forwarder::IsPlainCopy(instruction)))
    lookahead.NoteLoad(global.view.address, global.burst_bytes);
  Execute(instruction, use);
  if (use.role == Role::kLook && observed()) ShowOlderBytes(instruction);
}

void Engine::Issue(Instruction& instruction) {
  observed() ? StepObserved(instruction.site) : runner.Step(instruction.site);
  if (cube.relay != nullptr && instruction.operands[0].view.memory == Memory::kL1)
    return cube.relay(instruction);
  if (!HasPartsFor(instruction)) return Drop(instruction.op, instruction.site);
  if (instruction.lanes.form != Lanes::Form::kNone) {
    if (!PrepareLanes(instruction)) return;
  } else if (const Operand& dst = instruction.operands[0];
             dst.walk == Walk::kBursts && (dst.bursts == 0 || dst.burst_bytes == 0)) {
    return;
  }
  for (int i = 0; i < instruction.operand_count; ++i) {
    Operand& operand = instruction.operands[i];
    if (operand.view.memory == Memory::kGm) return IssueTransfer(instruction, operand);
  }
  Validate(*this, instruction, outlines_);
  Execute(instruction, {});
}

}  // namespace ascsim
