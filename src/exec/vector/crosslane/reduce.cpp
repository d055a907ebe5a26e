// Reductions. Operand 1 holds the lanes; masked ones count as a value that changes nothing.
#include "exec/vector/crosslane/reduce.h"

#include <array>
#include <limits>
#include <vector>

#include "exec/simd/fold.h"
#include "exec/vector/crosslane/crosslane.h"

namespace ascsim {
namespace {

using AscendC::ReduceOrder;
using AscendC::ReduceType;

constexpr uint64_t kBatchRepeats = 32;
constexpr float kInfinity = std::numeric_limits<float>::infinity();

ReduceType KindOf(const Instruction& instruction) {
  return static_cast<ReduceType>(instruction.mode);
}
ReduceOrder OrderOf(const Instruction& instruction) {
  return static_cast<ReduceOrder>(instruction.argument);
}

// The lanes that give one result.
uint32_t GroupOf(const Instruction& instruction) {
  if (instruction.op == Op::kReducePairElem) return 2;
  const uint32_t per_repeat = instruction.lanes.per_repeat;
  return instruction.op == Op::kReduceDataBlock ? per_repeat / kBlocksPerRepeat : per_repeat;
}

float NeutralOf(ReduceType kind) {
  if (kind == ReduceType::SUM) return -0.0F;
  return kind == ReduceType::MAX ? -kInfinity : kInfinity;
}

// Puts a repeat's lanes end to end.
template <typename T>
void Stage(const Instruction& instruction, uint64_t repeat, T neutral, T* staged) {
  constexpr uint32_t kPerRepeat = kRepeatBytes / sizeof(T);
  const Operand& src = instruction.operands[1];
  const uint32_t unbroken = src.block_stride == kBlockBytes ? kPerRepeat : kBlockBytes / sizeof(T);
  const Lanes& lanes = instruction.lanes;
  if (unbroken == kPerRepeat && lanes.form == Lanes::Form::kCount &&
      (repeat + 1) * kPerRepeat <= lanes.count) {
    std::memcpy(staged, Pointer(src.view.address + repeat * src.stride), kRepeatBytes);
    return;
  }
  std::fill_n(staged, kPerRepeat, neutral);
  ForEachLaneRun(instruction.lanes, repeat, [&](uint32_t first, uint32_t length) {
    for (uint32_t lane = first; lane < first + length;) {
      const uint32_t end = std::min(first + length, (lane | (unbroken - 1)) + 1);
      std::memcpy(staged + lane, Pointer(LaneAddress(src, repeat, lane)), (end - lane) * sizeof(T));
      lane = end;
    }
  });
}

// Calls visit(repeat, results) with the results of each repeat's groups.
template <typename T, typename Visit>
void FoldEachRepeat(const Core& core, const Instruction& instruction, Visit visit) {
  constexpr uint32_t kPerRepeat = kRepeatBytes / sizeof(T);
  const Lanes& lanes = instruction.lanes;
  const Operand& src = instruction.operands[1];
  const Fold fold{KindOf(instruction), src.type, core.registers.saturate, GroupOf(instruction)};
  const uint32_t groups = kPerRepeat / fold.group;
  const uint64_t repeats = RepeatsOf(lanes);
  const uint64_t in_place = IsDense(lanes, src) ? lanes.count / kPerRepeat : 0;
  alignas(64) T staged[kBatchRepeats * kPerRepeat];
  alignas(64) float results[kBatchRepeats * kPerRepeat / 2];
  for (uint64_t first = 0; first < repeats;) {
    const uint64_t batch = std::min(kBatchRepeats, (first < in_place ? in_place : repeats) - first);
    Address from = src.view.address + first * kRepeatBytes;
    if (first >= in_place) {
      const T neutral(NeutralOf(fold.kind));
      for (uint64_t i = 0; i < batch; ++i) {
        Stage(instruction, first + i, neutral, staged + i * kPerRepeat);
      }
      from = AddressOf(staged);
    }
    FoldRepeats(fold, Pointer(from), batch, results);
    for (uint64_t i = 0; i < batch; ++i) visit(first + i, results + i * groups);
    first += batch;
  }
}

// The first active lane of a repeat that holds `value`.
template <typename T>
uint32_t FindLane(const Instruction& instruction, uint64_t repeat, float value) {
  constexpr uint32_t kPerBlock = kBlockBytes / sizeof(T);
  const Operand& src = instruction.operands[1];
  const Address start = src.view.address + repeat * src.stride;
  uint32_t found = UINT32_MAX;
  ForEachLaneRun(instruction.lanes, repeat, [&](uint32_t first, uint32_t length) {
    for (uint32_t lane = first; lane < first + length && lane < found; ++lane) {
      const float held = LoadAt<T>(start + lane / kPerBlock * uint64_t{src.block_stride} +
                                   lane % kPerBlock * sizeof(T));
      if (held == value || (std::isnan(held) && std::isnan(value))) found = lane;
    }
  });
  return found;
}

// The maximum or minimum over the repeats so far, and the first repeat that has it.
template <typename T>
class Leader {
 public:
  Leader(const Core& core, ReduceType kind)
      : saturate_(core.registers.saturate), maximum_(kind == ReduceType::MAX) {}

  // True if `repeat` takes the lead. Saturation applies to each repeat before they are compared.
  bool Offer(uint64_t repeat, float extreme) {
    const float value = saturate_ ? static_cast<float>(Rounded<T>(extreme, true)) : extreme;
    const bool beaten = maximum_ ? value <= value_ : value >= value_;
    if (repeat != 0 && (beaten || std::isnan(value_))) {
      if (value == value_ && std::signbit(value) != maximum_) value_ = value;
      return false;
    }
    value_ = value;
    unsaturated_ = extreme;
    repeat_ = repeat;
    return true;
  }
  T Value() const { return Rounded<T>(value_, false); }
  uint64_t FindIndex(const Instruction& instruction) const {
    return repeat_ * instruction.lanes.per_repeat + FindLane<T>(instruction, repeat_, unsaturated_);
  }

 private:
  bool saturate_;
  bool maximum_;
  float value_ = 0;
  float unsaturated_ = 0;
  uint64_t repeat_ = 0;
};

template <typename T>
void StoreResult(Address to, ReduceOrder order, T value, uint32_t index) {
  using Index = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
  if (order == ReduceOrder::ORDER_ONLY_VALUE) return StoreAt(to, value);
  if (order == ReduceOrder::ORDER_ONLY_INDEX) return StoreAt(to, index);
  const bool index_first = order == ReduceOrder::ORDER_INDEX_VALUE;
  StoreAt(to + (index_first ? sizeof(T) : 0), value);
  StoreAt(to + (index_first ? 0 : sizeof(T)), static_cast<Index>(index));
}

// Adds the sums of a tensor's repeats: in sequence, or as a tree.
template <typename T>
class Total {
 public:
  Total(const Core& core, bool in_sequence)
      : saturate_(core.registers.saturate), in_sequence_(in_sequence) {}

  void Take(const float* sums, uint64_t count) {
    if (in_sequence_) {
      float sum = sum_;
#pragma GCC unroll 8
      for (uint64_t i = 0; i < count; ++i) sum = Add(sum, sums[i]);
      sum_ = sum;
      return;
    }
    for (uint64_t i = 0; i < count; ++i, ++repeats_) {
      float subtree = sums[i];
      int level = 0;
      for (; (repeats_ >> level & 1) != 0; ++level) subtree = Add(pending_[level], subtree);
      pending_[level] = subtree;
    }
  }
  // Leaves it in the vector unit's register, too.
  T Finish(Core& core) {
    for (uint64_t left = repeats_; left != 0; left &= left - 1)
      sum_ = Add(pending_[__builtin_ctzll(left)], sum_);
    const T result = Rounded<T>(sum_, false);
    ResultsOf(core).sum = static_cast<uint32_t>(ScalarBits(result));
    return result;
  }

 private:
  float Add(float a, float b) const {
    if constexpr (std::is_same_v<T, half>) return Rounded<half>(a + b, saturate_);
    return a + b;
  }

  bool saturate_;
  bool in_sequence_;
  float sum_ = -0.0F;
  uint64_t repeats_ = 0;
  // Element k is the sum of 2^k repeats that still lacks its right-hand neighbour in the tree.
  std::array<float, 64> pending_;
};

template <typename T>
void NoteExtreme(Core& core, T value) {
  CrosslaneResults& results = ResultsOf(core);
  results.extreme = static_cast<uint32_t>(ScalarBits(value));
  results.extreme_index = UINT32_MAX;  // The chip's is not usable either.
}

// The lanes of a last, partial repeat, and neutral ones after them.
template <typename T>
const uint8_t* StageRest(const DenseReduction& reduction, T* staged) {
  constexpr uint32_t kPerRepeat = kRepeatBytes / sizeof(T);
  const uint64_t rest = reduction.count % kPerRepeat;
  std::fill_n(staged, kPerRepeat, T(NeutralOf(KindOfReduction(reduction.op))));
  std::copy_n(Pointer<T>(reduction.src) + (reduction.count - rest), rest, staged);
  return Pointer(AddressOf(staged));
}

template <typename T>
T DenseSum(Core& core, const DenseReduction& reduction) {
  constexpr uint32_t kPerRepeat = kRepeatBytes / sizeof(T);
  const int summed = reduction.of_fours ? 2 : 0;  // Levels of the tree.
  const Fold fold{ReduceType::SUM, reduction.type, core.registers.saturate, kPerRepeat >> summed};
  const uint64_t whole = reduction.count / kPerRepeat;
  alignas(64) float sums[kBatchRepeats * kPerRepeat / 2];
  Total<T> total(core, reduction.scratch_bytes == 0);
  for (uint64_t first = 0; first < whole; first += kBatchRepeats) {
    const uint64_t batch = std::min(kBatchRepeats, whole - first);
    FoldRepeats(fold, Pointer(reduction.src + (first * kRepeatBytes >> summed)),
                ((batch - 1) >> summed) + 1, sums);
    total.Take(sums, batch);
  }
  if (reduction.count % kPerRepeat != 0) {
    alignas(64) T staged[kPerRepeat];
    FoldRepeats(fold, StageRest(reduction, staged), 1, sums);
    total.Take(sums, 1);
  }
  return total.Finish(core);
}

// Saturation applies to each repeat before they are compared, so it takes them one by one.
template <typename T>
T DenseExtreme(Core& core, const DenseReduction& reduction) {
  constexpr uint32_t kPerRepeat = kRepeatBytes / sizeof(T);
  const ReduceType kind = KindOfReduction(reduction.op);
  const uint64_t whole = reduction.count / kPerRepeat;
  const uint64_t together = core.registers.saturate ? 1 : whole;
  Leader<T> leader(core, kind);
  for (uint64_t first = 0; first < whole; first += together) {
    leader.Offer(first, ExtremeOfRepeats(kind, reduction.type,
                                         Pointer(reduction.src + first * kRepeatBytes), together));
  }
  if (reduction.count % kPerRepeat != 0) {
    alignas(64) T staged[kPerRepeat];
    leader.Offer(whole, ExtremeOfRepeats(kind, reduction.type, StageRest(reduction, staged), 1));
  }
  NoteExtreme(core, leader.Value());
  return leader.Value();
}

template <typename T>
void RunDense(Core& core, const DenseReduction& reduction) {
  const T result = reduction.op == Op::kReduceSum ? DenseSum<T>(core, reduction)
                                                  : DenseExtreme<T>(core, reduction);
  if (reduction.scratch_bytes != 0)
    std::memset(Pointer(reduction.scratch), LocalMemories::kUnwrittenByte, reduction.scratch_bytes);
  StoreAt(reduction.dst, result);
}

// False unless it is a DenseReduction.
bool TryDense(Core& core, const Instruction& instruction) {
  const Operand* operands = instruction.operands;
  const bool has_scratch = instruction.operand_count > 2;
  if (!IsDense(instruction.lanes, operands[1]) || operands[0].burst_bytes == 0 ||
      OrderOf(instruction) != ReduceOrder::ORDER_ONLY_VALUE ||
      (has_scratch && operands[2].burst_bytes == 0))
    return false;
  RunDenseReduction(
      core, {instruction.op, operands[1].type, instruction.lanes.count, operands[0].view.address,
             operands[1].view.address, has_scratch ? operands[2].view.address : 0,
             has_scratch ? operands[2].burst_bytes : 0});
  return true;
}

template <typename T>
void RunSum(Core& core, const Instruction& instruction) {
  if (TryDense(core, instruction)) return;
  Total<T> total(core, instruction.operand_count == 2);
  FoldEachRepeat<T>(core, instruction, [&](uint64_t, const float* sum) { total.Take(sum, 1); });
  const T result = total.Finish(core);
  SpoilScratch(instruction);
  const Operand& dst = instruction.operands[0];
  if (dst.burst_bytes != 0) StoreAt(dst.view.address, result);
}

template <typename T>
void RunExtreme(Core& core, const Instruction& instruction) {
  if (TryDense(core, instruction)) return;
  Leader<T> leader(core, KindOf(instruction));
  const ReduceOrder order = OrderOf(instruction);
  FoldEachRepeat<T>(core, instruction,
                    [&](uint64_t repeat, const float* extreme) { leader.Offer(repeat, *extreme); });
  const uint64_t index = order == ReduceOrder::ORDER_ONLY_VALUE ? 0 : leader.FindIndex(instruction);
  if (sizeof(T) == 2 && index > UINT16_MAX) {
    core.ReportRange("the index of a half", static_cast<int64_t>(index), 0, UINT16_MAX,
                     instruction.site);
  }
  SpoilScratch(instruction);
  StoreResult(instruction.operands[0].view.address, order, leader.Value(),
              static_cast<uint32_t>(index));
  NoteExtreme(core, leader.Value());
}

bool FillsIdleGroups(const Core& core) {
  return core.launch().chip.Has(Feature::kReduceFillsIdleGroups);
}

uint64_t LowOnes(uint32_t count) { return ~uint64_t{0} >> (64 - count); }

// A bit for each group of a repeat that has an active lane.
uint64_t ActiveGroups(const Instruction& instruction, uint64_t repeat) {
  const int shift = __builtin_ctz(GroupOf(instruction));
  uint64_t groups = 0;
  ForEachLaneRun(instruction.lanes, repeat, [&](uint32_t first, uint32_t length) {
    groups |= LowOnes(((first + length - 1) >> shift) + 1) >> (first >> shift) << (first >> shift);
  });
  return groups;
}

void ListGroupResults(Core& core, const Instruction& instruction, Footprint& footprint) {
  const Operand& dst = instruction.operands[0];
  const uint32_t bytes = ResultBytes(OrderOf(instruction), ElementBytes(dst));
  const uint32_t per_repeat = instruction.lanes.per_repeat / GroupOf(instruction);
  const uint64_t repeats = RepeatsOf(instruction.lanes);
  if (FillsIdleGroups(core) || per_repeat == 1)
    return footprint.Add(0, dst.view.address, uint64_t{per_repeat} * bytes, dst.stride, repeats);
  for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
    const Lanes groups{Lanes::Form::kBits, 0, 1, 0, {ActiveGroups(instruction, repeat), 0}};
    ForEachLaneRun(groups, 0, [&](uint32_t first, uint32_t length) {
      footprint.Add(0, dst.view.address + repeat * dst.stride + first * bytes, length * bytes);
    });
  }
}

void ListGroupFlows(const Instruction& instruction, const Footprint& /*footprint*/,
                    std::vector<Flow>& flows) {
  const Operand& dst = instruction.operands[0];
  const Operand& src = instruction.operands[1];
  const uint32_t bytes = ResultBytes(OrderOf(instruction), ElementBytes(dst));
  const uint32_t group = GroupOf(instruction);
  const uint32_t unbroken =
      src.block_stride == kBlockBytes ? group : std::min(group, kBlockBytes / ElementBytes(src));
  for (uint64_t repeat = 0, repeats = RepeatsOf(instruction.lanes); repeat < repeats; ++repeat) {
    ForEachLaneRun(instruction.lanes, repeat, [&](uint32_t first, uint32_t length) {
      for (uint32_t lane = first; lane < first + length;) {
        const uint32_t end = std::min(first + length, (lane | (unbroken - 1)) + 1);
        const Address result =
            dst.view.address + repeat * dst.stride + uint64_t{lane} / group * bytes;
        flows.push_back({Flow::Kind::kGroup, 0, 1, static_cast<uint16_t>(bytes * 8),
                         static_cast<uint16_t>((end - lane) * BitsOf(src.type)), result * 8,
                         LaneAddress(src, repeat, lane) * 8, 1});
        lane = end;
      }
    });
  }
}

template <typename T>
void RunGroups(Core& core, const Instruction& instruction) {
  const Operand& dst = instruction.operands[0];
  const bool saturate = core.registers.saturate;
  const uint32_t groups = instruction.lanes.per_repeat / GroupOf(instruction);
  const bool fills = FillsIdleGroups(core);
  const ReduceType kind = KindOf(instruction);
  const T idle = Rounded<T>(kind == ReduceType::SUM ? 0 : NeutralOf(kind), true);
  FoldEachRepeat<T>(core, instruction, [&](uint64_t repeat, const float* results) {
    const uint64_t active = groups == 1 ? 1 : ActiveGroups(instruction, repeat);
    for (uint32_t group = 0; group < groups; ++group) {
      const Address to = dst.view.address + repeat * dst.stride + group * sizeof(T);
      if ((active >> group & 1) != 0) {
        StoreAt(to, Rounded<T>(results[group], saturate));
      } else if (fills) {
        StoreAt(to, idle);
      }
    }
  });
}

template <typename T>
void RunRepeats(Core& core, const Instruction& instruction) {
  if (KindOf(instruction) == ReduceType::SUM) return RunGroups<T>(core, instruction);
  const Operand& dst = instruction.operands[0];
  const ReduceOrder order = OrderOf(instruction);
  CrosslaneResults& results = ResultsOf(core);
  Leader<T> leader(core, KindOf(instruction));
  FoldEachRepeat<T>(core, instruction, [&](uint64_t repeat, const float* extreme) {
    if (leader.Offer(repeat, *extreme)) {
      results.extreme_index = static_cast<uint32_t>(leader.FindIndex(instruction));
    }
    const uint32_t lane =
        order == ReduceOrder::ORDER_ONLY_VALUE ? 0 : FindLane<T>(instruction, repeat, *extreme);
    StoreResult(dst.view.address + repeat * dst.stride, order,
                Rounded<T>(*extreme, core.registers.saturate), lane);
  });
  results.extreme = static_cast<uint32_t>(ScalarBits(leader.Value()));
}

template <auto kForHalf, auto kForFloat>
void ByFloatType(Core& core, const Instruction& instruction) {
  (instruction.operands[0].type == DType::kHalf ? kForHalf : kForFloat)(core, instruction);
}

}  // namespace

void RunDenseReduction(Core& core, const DenseReduction& reduction) {
  (reduction.type == DType::kHalf ? RunDense<half> : RunDense<float>)(core, reduction);
}

void RegisterReductions(HandlerTable& table) {
  table[Op::kReduceSum].run = ByFloatType<RunSum<half>, RunSum<float>>;
  for (const Op op : {Op::kReduceMax, Op::kReduceMin}) {
    table[op].run = ByFloatType<RunExtreme<half>, RunExtreme<float>>;
  }
  for (const Op op : {Op::kReduceRepeat, Op::kReduceDataBlock, Op::kReducePairElem}) {
    table[op].run = op == Op::kReduceRepeat ? ByFloatType<RunRepeats<half>, RunRepeats<float>>
                                            : ByFloatType<RunGroups<half>, RunGroups<float>>;
    table[op].list_spans = ListGroupResults;
    table[op].list_flows = ListGroupFlows;
  }
}

}  // namespace ascsim
