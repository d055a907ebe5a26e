// The entry point for reductions of a whole tensor. One whose lanes lie end to end has a short way
// if nothing watches and nothing is amiss.
#include "ascsim/abi/short_calls.h"
#include "ascsim/isa/crosslane.h"
#include "engine/on_core.h"

namespace ascsim {
namespace {

using AscendC::ReduceOrder;
using AscendC::ReduceType;

uint64_t RepeatsFor(uint64_t elements, uint32_t per_repeat) {
  return (elements + per_repeat - 1) >> __builtin_ctz(per_repeat);
}

// The elements of sharedTmpBuffer that hold intermediate results. A search for an index keeps
// every round's, each from the start of a block.
[[gnu::always_inline]] inline uint64_t ScratchElements(bool sums, bool with_index, uint64_t count,
                                                       uint32_t per_repeat) {
  if (count <= per_repeat) return 0;
  // The reference's formula leaves out a partial last repeat.
  const uint64_t repeats = count >> __builtin_ctz(per_repeat);
  if (sums) return repeats;
  uint64_t round = 2 * repeats;
  if (!with_index) return round;
  uint64_t earlier = 0;
  do {
    earlier += RoundUp(round, per_repeat / kBlocksPerRepeat);
    round = 2 * RepeatsFor(round, per_repeat);
  } while (round > 2);
  return earlier + round;
}

// A search goes in rounds. Each repeat leaves a value and an index, and the next round masks out
// the indices.
[[gnu::always_inline]] inline void LeaveMaskOfLastRound(Registers& registers, bool counted,
                                                        uint64_t count, uint32_t per_repeat) {
  constexpr uint64_t kValues = 0x5555555555555555;
  const bool one_round = count <= per_repeat;
  if (count == 0 || (one_round && !counted)) return;
  while (count > per_repeat) count = 2 * RepeatsFor(count, per_repeat);
  const uint64_t pattern = one_round ? UINT64_MAX : kValues;
  registers.mask[0] = LowBits(static_cast<int64_t>(count)) & pattern;
  registers.mask[1] = LowBits(static_cast<int64_t>(count) - 64) & pattern;
}

uint64_t CountOf(const Lanes& lanes, const Registers& registers) {
  if (lanes.form == Lanes::Form::kCount) return lanes.count;
  return registers.counter_mode ? std::min<uint64_t>(lanes.mask[0], UINT32_MAX)
                                : uint64_t{lanes.repeats} * lanes.per_repeat;
}

// The flags around the scalar store that takes a sum from the vector unit's register to UB.
void AwaitAccumulator(Engine& engine, Site site) {
  static constexpr Route kRoutes[] = {
      {Pipe::kV, Pipe::kS}, {Pipe::kS, Pipe::kV}, {Pipe::kS, Pipe::kMte3}};
  if (!engine.observed() || !engine.parts().Has(Pipe::kV)) return;
  // The last id is the compiler's, so no flag of the kernel's own is disturbed.
  for (const Route route : kRoutes) {
    engine.visibility().PassFlag(SyncEvent::Kind::kSet, route, kMaxEventIds - 1, true, site);
    engine.visibility().PassFlag(SyncEvent::Kind::kWait, route, kMaxEventIds - 1, true, site);
  }
}

[[gnu::noinline, gnu::hot]] void IssueInFull(ReductionForm form, const View& dst, const View& src,
                                             const View* scratch, const Lanes& lanes,
                                             const Site& site) {
  OnCore([&](Engine& engine) {
    const uint32_t element_bytes = BitsOf(form.type) / 8;
    const auto order =
        form.with_index ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE;
    const uint32_t result_bytes = ResultBytes(order, element_bytes);
    const uint64_t count = CountOf(lanes, engine.registers);
    Instruction instruction(form.op, Pipe::kV, site);
    instruction.lanes = lanes;
    instruction.mode = static_cast<uint8_t>(KindOfReduction(form.op));
    instruction.argument = static_cast<uint32_t>(order);
    instruction.AddBursts(dst, form.type, Use::kWrite, 1, result_bytes, 0, result_bytes);
    instruction.AddLanes(src, form.type, Use::kRead, 1, form.src_stride);
    if (scratch != nullptr && count > lanes.per_repeat) {
      instruction.AddBursts(
          *scratch, form.type, Use::kScratch, 1,
          ScratchElements(form.op == Op::kReduceSum, form.with_index, count, lanes.per_repeat) *
              element_bytes,
          0, kBlockBytes);
    }
    engine.Issue(instruction);
    if (scratch == nullptr) AwaitAccumulator(engine, site);
    if (form.op != Op::kReduceSum)
      LeaveMaskOfLastRound(engine.registers, lanes.form == Lanes::Form::kCount, count,
                           lanes.per_repeat);
  });
}

template <typename T, bool kSums>
[[gnu::noinline, gnu::hot]] void IssueCounted(ReductionForm form, const View& dst, const View& src,
                                              const View* scratch, const Lanes& lanes,
                                              const Site& site) {
  constexpr uint32_t kPerRepeat = kRepeatBytes / sizeof(T);
  const Op op = kSums ? Op::kReduceSum : form.op;
  const uint64_t count = lanes.count;
  const uint64_t spoiled =
      scratch != nullptr ? ScratchElements(kSums, false, count, kPerRepeat) * sizeof(T) : 0;
  Engine* const plain = PlainCore();
  if (plain == nullptr ||
      !ASCSIM_LIKELY(count - 1 < UINT32_MAX && dst.memory == Memory::kUb &&
                     !Runner::StepWouldPause()) ||
      !IsSound(dst, sizeof(T), sizeof(T)) || !FitsUb(src, count * sizeof(T)) ||
      (spoiled != 0 && !FitsUb(*scratch, spoiled)))
    return IssueInFull(form, dst, src, scratch, lanes, site);
  plain->RunReduction({op, kDTypeOf<T>, count, dst.address, src.address,
                       spoiled != 0 ? scratch->address : 0, spoiled},
                      site);
  if (!kSums) LeaveMaskOfLastRound(plain->registers, true, count, kPerRepeat);
}

}  // namespace

ASCSIM_SHORT_WAY void Engine::RunReduction(const DenseReduction& reduction, Site site) {
  runner.StepWithoutPause(site);
  BeginCountForm();
  forwarder_.RunReduction(*this, reduction);
}

void IssueReduction(ReductionForm form, const View& dst, const View& src, const View* scratch,
                    const Lanes& lanes, const Site& site) {
  auto* issue = IssueInFull;
  if (lanes.form == Lanes::Form::kCount && !form.with_index &&
      form.src_stride == kBlocksPerRepeat) {
    const bool sums = form.op == Op::kReduceSum;
    if (form.type == DType::kFloat)
      issue = sums ? IssueCounted<float, true> : IssueCounted<float, false>;
    if (form.type == DType::kHalf)
      issue = sums ? IssueCounted<half, true> : IssueCounted<half, false>;
  }
  issue(form, dst, src, scratch, lanes, site);
}

}  // namespace ascsim
