// Rates are from the API reference's table of theoretical vector performance.
#include "timing/record/vector_work.h"

#include <algorithm>

#include "machine/cube_state.h"
#include "machine/lanes.h"
#include "timing/record/banks.h"

namespace ascsim::timing {
namespace {

constexpr uint64_t kIterativeElementsPerCycle = 32;
constexpr uint64_t kSortedElementsPerCycle = 2;
constexpr uint64_t kGatheredElementsPerCycle = 5;
constexpr uint64_t kReductionCycles = 7;
constexpr uint64_t kBlockGatherCycles = 3;

uint64_t CyclesOf(Op op, uint64_t repeats, uint64_t lanes) {
  // The table sets these apart from their class.
  if (op == Op::kGather) return DivideUp(repeats * lanes, kGatheredElementsPerCycle);
  if (op == Op::kGatherb) return repeats * kBlockGatherCycles;
  if (op == Op::kFusedMulAdd || op == Op::kMulAddRelu) return repeats;
  switch (InfoOf(op).cost) {
    case Cost::kHalfRate:
      return repeats * 2;
    case Cost::kIterative:
      return repeats * DivideUp(lanes, kIterativeElementsPerCycle);
    case Cost::kRepeatReduce:
      return repeats * kReductionCycles;
    case Cost::kBlockReduce:
      return repeats * (lanes * sizeof(float) > kRepeatBytes ? kReductionCycles : 1);
    case Cost::kElementwise:
      return repeats * DivideUp(lanes, kSortedElementsPerCycle);
    default:
      return repeats;
  }
}

uint8_t BlocksOfRepeat(const Lanes& lanes, uint64_t repeat, const Operand& operand) {
  uint32_t blocks = 0;
  ForEachLaneRun(lanes, repeat, [&](uint32_t first, uint32_t length) {
    const uint64_t last = LaneBytes(operand, first + length - 1) / kBlockBytes;
    blocks |= (2U << last) - (1U << LaneBytes(operand, first) / kBlockBytes);
  });
  return static_cast<uint8_t>(blocks);
}

void MeasureLanes(const Instruction& instruction, Action& action) {
  const Lanes& lanes = instruction.lanes;
  action.lanes = lanes.per_repeat;
  action.repeats = static_cast<uint32_t>(RepeatsOf(lanes));
  if (action.repeats == 0) return;
  action.elements = lanes.form == Lanes::Form::kCount
                        ? lanes.count
                        : uint64_t{lanes.repeats} * (__builtin_popcountll(lanes.mask[0]) +
                                                     __builtin_popcountll(lanes.mask[1]));
  action.cycles = CyclesOf(instruction.op, action.repeats, action.lanes);
  for (int i = 0; i < std::min<int>(instruction.operand_count, kTrackedOperands); ++i) {
    const Operand& operand = instruction.operands[i];
    if (operand.walk != Walk::kLanes || operand.view.memory != Memory::kUb) continue;
    LocalOperand& local = action.operands[i];
    local.block_stride = static_cast<uint16_t>(operand.block_stride / kBlockBytes);
    local.repeat_stride = static_cast<uint16_t>(operand.stride / kBlockBytes);
    local.blocks = BlocksOfRepeat(lanes, 0, operand);
    local.last_blocks = BlocksOfRepeat(lanes, action.repeats - 1, operand);
  }
  CountBankConflicts(action);
}

// With no lanes to go by, the largest operand sets the number of repeats.
void MeasureBytes(const Instruction& instruction, const Footprint& footprint, Action& action) {
  uint64_t bytes[kMaxOperands] = {};
  for (const Span& span : footprint.spans) bytes[span.operand] += span.bytes * span.count;
  const auto largest = std::max_element(bytes, bytes + instruction.operand_count) - bytes;
  const uint32_t bits = BitsOf(instruction.operands[largest].type);
  action.lanes = kRepeatBytes * 8 / bits;
  action.elements = bytes[largest] * 8 / bits;
  action.cycles = CyclesOf(instruction.op, DivideUp(bytes[largest], kRepeatBytes), action.lanes);
}

// A call with scratch leaves each repeat's result there, and reduces those in further rounds. A
// search keeps an index beside each value.
void AddLaterRounds(const Instruction& instruction, Action& action) {
  const auto is_scratch = [](const Operand& operand) { return operand.use == Use::kScratch; };
  if (std::none_of(instruction.operands, instruction.operands + instruction.operand_count,
                   is_scratch))
    return;
  const uint64_t per_result = instruction.op == Op::kReduceSum ? 1 : 2;
  for (uint64_t repeats = action.repeats; repeats > 1; ++action.reductions) {
    repeats = DivideUp(repeats * per_result, action.lanes);
    action.cycles += repeats * kReductionCycles;
  }
}

}  // namespace

void MeasureVectorWork(const Instruction& instruction, const Footprint& footprint, Action& action) {
  if (instruction.lanes.form != Lanes::Form::kNone) {
    MeasureLanes(instruction, action);
  } else {
    MeasureBytes(instruction, footprint, action);
  }
  const Op op = instruction.op;
  const Cost cost = InfoOf(op).cost;
  if (cost == Cost::kRepeatReduce || cost == Cost::kBlockReduce) {
    action.reductions = 1;
    AddLaterRounds(instruction, action);
  }
  if ((cost == Cost::kElementwise && op != Op::kGather) || op == Op::kGatherb ||
      op == Op::kBilinearInterpolation)
    action.guess = Guess::kIrregularVector;
}

}  // namespace ascsim::timing
