// Reductions of a whole tensor to one value.
#include "exec/vector/crosslane/reduce.h"

#include <array>

#include "exec/vector/crosslane/reduce_repeats.h"

namespace ascsim {
namespace reduction {
namespace {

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
const uint8_t* StageRest(const DenseReduction& dense, T* staged) {
  constexpr uint32_t kPerRepeat = kRepeatBytes / sizeof(T);
  const uint64_t rest = dense.count % kPerRepeat;
  std::fill_n(staged, kPerRepeat, T(NeutralOf(KindOfReduction(dense.op))));
  std::copy_n(Pointer<T>(dense.src) + (dense.count - rest), rest, staged);
  return Pointer(AddressOf(staged));
}

template <typename T>
T DenseSum(Core& core, const DenseReduction& dense) {
  constexpr uint32_t kPerRepeat = kRepeatBytes / sizeof(T);
  const int summed = dense.of_fours ? 2 : 0;  // Levels of the tree.
  const Fold fold{ReduceType::SUM, dense.type, core.registers.saturate, kPerRepeat >> summed};
  const uint64_t whole = dense.count / kPerRepeat;
  alignas(64) float sums[kBatchRepeats * kPerRepeat / 2];
  Total<T> total(core, dense.scratch_bytes == 0);
  for (uint64_t first = 0; first < whole; first += kBatchRepeats) {
    const uint64_t batch = std::min(kBatchRepeats, whole - first);
    FoldRepeats(fold, Pointer(dense.src + (first * kRepeatBytes >> summed)),
                ((batch - 1) >> summed) + 1, sums);
    total.Take(sums, batch);
  }
  if (dense.count % kPerRepeat != 0) {
    alignas(64) T staged[kPerRepeat];
    FoldRepeats(fold, StageRest(dense, staged), 1, sums);
    total.Take(sums, 1);
  }
  return total.Finish(core);
}

// Saturation applies to each repeat before they are compared, so it takes them one by one.
template <typename T>
T DenseExtreme(Core& core, const DenseReduction& dense) {
  constexpr uint32_t kPerRepeat = kRepeatBytes / sizeof(T);
  const ReduceType kind = KindOfReduction(dense.op);
  const uint64_t whole = dense.count / kPerRepeat;
  const uint64_t together = core.registers.saturate ? 1 : whole;
  Leader<T> leader(core, kind);
  for (uint64_t first = 0; first < whole; first += together) {
    leader.Offer(first, ExtremeOfRepeats(kind, dense.type,
                                         Pointer(dense.src + first * kRepeatBytes), together));
  }
  if (dense.count % kPerRepeat != 0) {
    alignas(64) T staged[kPerRepeat];
    leader.Offer(whole, ExtremeOfRepeats(kind, dense.type, StageRest(dense, staged), 1));
  }
  NoteExtreme(core, leader.Value());
  return leader.Value();
}

template <typename T>
void RunDense(Core& core, const DenseReduction& dense) {
  const T result =
      dense.op == Op::kReduceSum ? DenseSum<T>(core, dense) : DenseExtreme<T>(core, dense);
  if (dense.scratch_bytes != 0)
    std::memset(Pointer(dense.scratch), LocalMemories::kUnwrittenByte, dense.scratch_bytes);
  StoreAt(dense.dst, result);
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

}  // namespace
}  // namespace reduction

void RunDenseReduction(Core& core, const DenseReduction& dense) {
  (dense.type == DType::kHalf ? reduction::RunDense<half> : reduction::RunDense<float>)(core,
                                                                                        dense);
}

void RegisterReductions(HandlerTable& table) {
  using reduction::ByFloatType, reduction::RunExtreme, reduction::RunSum;
  table[Op::kReduceSum].run = ByFloatType<RunSum<half>, RunSum<float>>;
  for (const Op op : {Op::kReduceMax, Op::kReduceMin})
    table[op].run = ByFloatType<RunExtreme<half>, RunExtreme<float>>;
}

}  // namespace ascsim
