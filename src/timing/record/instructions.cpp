#include "timing/record/instructions.h"

#include "timing/record/cube_work.h"
#include "timing/record/vector_work.h"

namespace ascsim::timing {
namespace {

template <typename... Fields>
uint64_t PackBytes(Fields... fields) {
  uint64_t word = 0;
  ((word = word << 8 | static_cast<uint8_t>(fields)), ...);
  return word;
}

bool IsLocal(Memory memory) { return memory != Memory::kGm && memory != Memory::kRegister; }

void PlaceOperands(const Core& core, const Instruction& instruction, const Footprint& footprint,
                   Action& action) {
  for (const Span& span : footprint.spans) {
    const Operand& operand = instruction.operands[span.operand];
    const View& view = operand.view;
    if (span.operand >= kTrackedOperands || !IsLocal(view.memory)) continue;
    const auto place = [&](Address address) {
      return LocalAddressOf(view.memory, address - core.memories.Begin(view.memory));
    };
    LocalOperand& local = action.operands[span.operand];
    local.begin = place(view.address);
    local.end = std::max({local.begin, local.end, place(span.address + span.Extent())});
    local.buffer_begin = place(view.begin);
    local.buffer_end = place(view.end);
    local.reads = Reads(operand.use);
    local.writes = Writes(operand.use);
  }
}

}  // namespace

Unit UnitOf(Pipe pipe) {
  switch (pipe) {
    case Pipe::kS:
    case Pipe::kAll:
      return Unit::kScalar;
    case Pipe::kV:
      return Unit::kVector;
    case Pipe::kMte2:
      return Unit::kLoad;
    case Pipe::kMte3:
      return Unit::kStore;
    case Pipe::kMte1:
      return Unit::kMte1;
    case Pipe::kM:
      return Unit::kCube;
    case Pipe::kFix:
      return Unit::kFixpipe;
  }
  __builtin_unreachable();
}

Span GlobalSideOf(const Instruction& instruction, const Footprint& footprint) {
  Span moved{};
  uint64_t bytes = 0;
  bool even = true;
  for (const Span& span : footprint.spans) {
    if (instruction.operands[span.operand].view.memory != Memory::kGm) continue;
    if (bytes == 0) {
      moved = span;
    } else {
      if (moved.count == 1 && span.address > moved.address)
        moved.stride = span.address - moved.address;
      even = even && span.count == 1 && span.bytes == moved.bytes &&
             span.address == moved.address + moved.count * moved.stride;
      ++moved.count;
    }
    bytes += span.bytes * span.count;
  }
  if (even) return moved;
  const Address end = instruction.operands[moved.operand].view.end;
  return {moved.address, std::min(bytes, end - moved.address), 0, 1, moved.operand};
}

void AddToKey(const Core& core, const Instruction& instruction, const Footprint& footprint,
              const Span& global, ActionKey& key) {
  const Lanes& lanes = instruction.lanes;
  key.Add(
      uint64_t{1} << 63 |
      PackBytes(instruction.pipe, lanes.form, instruction.operand_count, core.cube.registers.hf32)
          << 16 |
      static_cast<uint16_t>(instruction.op));
  if (lanes.form == Lanes::Form::kCount) {
    key.Add(lanes.per_repeat, lanes.count);
  } else if (lanes.form != Lanes::Form::kNone) {
    key.Add(lanes.per_repeat, lanes.repeats, lanes.mask[0], lanes.mask[1]);
  }
  uint64_t bytes[kMaxOperands] = {};
  for (const Span& span : footprint.spans) bytes[span.operand] += span.bytes * span.count;
  for (int i = 0; i < instruction.operand_count; ++i) {
    const Operand& operand = instruction.operands[i];
    const View& view = operand.view;
    key.Add(IsLocal(view.memory) ? view.address : 0, operand.stride, bytes[i],
            uint64_t{operand.block_stride} << 32 |
                PackBytes(operand.type, operand.use, view.bypass_l2_read, view.bypass_l2_write));
  }
  key.Add(global.bytes, global.stride);
}

void Describe(const Core& core, const Instruction& instruction, const Footprint& footprint,
              const Span& global, Action& action) {
  action.op = instruction.op;
  action.unit = UnitOf(instruction.pipe);
  action.kind = Action::Kind::kCompute;
  PlaceOperands(core, instruction, footprint, action);
  if (action.unit == Unit::kVector) return MeasureVectorWork(instruction, footprint, action);
  if (global.bytes == 0)
    return MeasureCubeWork(instruction, footprint, core.cube.registers.hf32, action);
  const Operand& operand = instruction.operands[global.operand];
  const bool stores = Writes(operand.use);
  action.kind = stores ? Action::Kind::kStore : Action::Kind::kLoad;
  action.bypasses_l2 = stores ? operand.view.bypass_l2_write : operand.view.bypass_l2_read;
  action.bursts = global.count;
  action.burst_bytes = global.bytes;
  action.stride = global.stride;
  if (operand.use == Use::kAtomic) action.guess = Guess::kAtomic;
}

}  // namespace ascsim::timing
