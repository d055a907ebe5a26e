#include "engine/known_calls.h"

namespace ascsim {

void DescribeCall(const DenseCall& call, Instruction& instruction) {
  const LaneForm& form = call.form;
  const uint32_t bits = BitsOf(form.type);
  const uint32_t source_bits = BitsOf(form.source_type);
  const uint32_t per_repeat = kRepeatBytes * 8 >> __builtin_ctz(std::max({bits, source_bits, 8U}));
  const uint32_t source_stride = per_repeat * source_bits / (kBlockBytes * 8);
  instruction.op = form.op;
  instruction.site = call.site;
  instruction.lanes = {
      Lanes::Form::kCount, static_cast<uint16_t>(per_repeat), 0, call.count, {0, 0}};
  instruction.scalar = call.scalar;
  instruction.mode = form.mode;
  instruction.operand_count = 0;
  instruction.AddLanes(call.dst, form.type, form.use, 1, per_repeat * bits / (kBlockBytes * 8));
  instruction.AddLanes(call.first, form.source_type, Use::kRead, 1, source_stride);
  instruction.AddLanes(call.second, form.source_type, Use::kRead, 1, source_stride);
  instruction.operand_count = form.operand_count;
}

KnownCalls::Call& KnownCalls::Take(uint32_t slot, uint64_t form, uint64_t count) {
  if (calls_[slot] == nullptr)
    calls_[slot] = std::make_unique<Call>(Call{0, 0, {Op{}, Pipe::kV, kNoSite}, {}, nullptr, {}});
  Call& call = *calls_[slot];
  call.form = form;
  call.count = count;
  call.footprint.identity = ++added_ * Footprint::kIdentitySlots + slot;
  return call;
}

KnownCalls::Call& KnownCalls::Add(const DenseCall& made) {
  const DenseLanes lanes = made.Lanes();
  Call& call = Take(SlotOf(made), __builtin_bit_cast(uint64_t, made.form), made.count);
  call.instruction.pipe = Pipe::kV;
  DescribeCall(made, call.instruction);
  call.footprint.SetRuns(call.instruction, lanes.result_bytes, lanes.source_bytes);
  call.footprint.list_flows = ListLanewiseFlows;
  call.kernel = &KernelOf(lanes.form);
  call.arguments = ArgumentsOf(Registers(), lanes);
  return call;
}

KnownCalls::Call& KnownCalls::Add(RunForm form, const Instruction& copy) {
  const bool stores = copy.operands[0].view.memory == Memory::kGm;
  const uint64_t bytes = copy.operands[0].burst_bytes;
  Call& call = Take(SlotOf(copy.operands[stores].view.address, stores, 0, copy.site),
                    __builtin_bit_cast(uint64_t, form), bytes);
  Instruction& instruction = call.instruction;
  instruction.op = copy.op;
  instruction.pipe = copy.pipe;
  instruction.site = copy.site;
  instruction.mode = 0;
  instruction.scalar = 0;
  instruction.lanes.form = Lanes::Form::kNone;
  instruction.operand_count = 2;
  std::copy_n(copy.operands, 2, instruction.operands);
  call.footprint.SetRuns(instruction, bytes, bytes);
  call.footprint.list_flows = ListCopyFlows;
  return call;
}

}  // namespace ascsim
