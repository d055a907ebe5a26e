// The entry point for element-wise operations with masks and strides. Most take the leading lanes
// of each repeat, and those have a short way if nothing watches and nothing is amiss.
#include "ascsim/abi/short_calls.h"
#include "engine/on_core.h"

namespace ascsim {
namespace {

struct RowCall {
  const View* views[3];  // One that it lacks is like the one before.
  const LaneStrides& strides;
  Site site;
};

[[gnu::always_inline]] inline bool TryRows(Engine& engine, const RowCall& call,
                                           const LaneRows& rows) {
  const Address* const begins = rows.first.operands;
  const uint64_t written = rows.ExtentOf(0);
  const auto is_usable = [&](int i) {
    const uint64_t extent = rows.ExtentOf(i);
    return ASCSIM_LIKELY(rows.block_strides[i] <= kBlockBytes) && FitsUb(*call.views[i], extent) &&
           (rows.block_strides[i] != 0 || begins[i] + extent <= begins[0] ||
            begins[0] + written <= begins[i]);
  };
  if (!is_usable(0) || !is_usable(1) || !is_usable(2)) return false;
  engine.RunRows(rows, call.strides, call.site);
  return true;
}

// For lanes that are counted. False unless they lie end to end in every operand.
bool TryDense(Engine& engine, const RowCall& call, const DenseLanes& lanes, uint32_t per_repeat) {
  const auto adjoins = [&](int index, DType type, uint64_t bytes) {
    return index >= lanes.form.operand_count ||
           (call.strides.block[index] == 1 && FitsUb(*call.views[index], bytes) &&
            (lanes.count <= per_repeat ||
             call.strides.repeat[index] * kBlockBytes * 8 == per_repeat * BitsOf(type)));
  };
  if (lanes.count == 0 || !adjoins(0, lanes.form.type, lanes.result_bytes) ||
      !adjoins(1, lanes.form.source_type, lanes.source_bytes) ||
      !adjoins(2, lanes.form.source_type, lanes.source_bytes))
    return false;
  engine.RunCounted(lanes, call.site);
  return true;
}

// The lanes of each repeat if they are its first ones, or else 0. It sets the mask as FoldMask
// does.
[[gnu::always_inline]] inline uint32_t TakeMask(Registers& registers, const Lanes& given) {
  if (!ASCSIM_LIKELY(given.form == Lanes::Form::kLength)) {
    if (given.form == Lanes::Form::kCount || !IsMaskInRange(given)) return 0;
    const Lanes lanes = FoldMask(registers, given);
    return lanes.form != Lanes::Form::kCount || lanes.count != 0 ? LeadingLanes(lanes) : 0;
  }
  const uint64_t length = given.mask[0];
  if (!ASCSIM_LIKELY(length <= given.per_repeat)) return 0;
  ChooseMask(registers, LowBits(static_cast<int64_t>(length)),
             LowBits(static_cast<int64_t>(length) - 64));
  return static_cast<uint32_t>(length);
}

// If it is false, it has at most set the mask as the call is about to anyway.
ASCSIM_SHORT_WAY bool TryShortWay(Engine& engine, LaneForm form, const RowCall& call,
                                  const Lanes& given, uint64_t scalar) {
  Registers& registers = engine.registers;
  if (!ASCSIM_LIKELY(InfoOf(form.op).shape == Shape::kLanewise && form.type != DType::kInt4 &&
                     form.source_type != DType::kInt4))
    return false;
  const auto first = [&](uint64_t count) {
    return DenseLanes(form, count, scalar, call.views[0]->address, call.views[1]->address,
                      call.views[2]->address);
  };
  if (registers.counter_mode) {
    return given.form != Lanes::Form::kCount &&
           TryDense(engine, call, first(FoldMask(registers, given).count), given.per_repeat);
  }
  const uint32_t leading = TakeMask(registers, given);
  if (!ASCSIM_LIKELY(leading != 0 && given.repeats - 1 < UINT16_MAX)) return false;
  if (call.strides.repeat[0] <= kRepeatBytes / kBlockBytes && leading == given.per_repeat &&
      TryDense(engine, call, first(uint64_t{leading} * given.repeats), leading))
    return true;
  return TryRows(engine, call, {first(leading), given.repeats, call.strides});
}

[[gnu::noinline, gnu::hot]] void IssueUnexpected(LaneForm form, const View& dst, const View& first,
                                                 const View& second, const Lanes& lanes,
                                                 LaneStrides strides, uint64_t scalar, Site site) {
  Engine* const plain = PlainCore();
  if (plain != nullptr &&
      TryShortWay(*plain, form, {{&dst, &first, &second}, strides, site}, lanes, scalar))
    return;
  Instruction instruction = MakeLanewise(form, dst, first, second, lanes, strides, scalar, site);
  IssueOnAnyCore(instruction);
}

}  // namespace

ASCSIM_SHORT_WAY bool Engine::TryExpected(LaneForm form, const View& dst, const View& first,
                                          const View& second, const Lanes& lanes,
                                          const LaneStrides& strides, uint64_t scalar, Site site) {
  if (!ASCSIM_LIKELY(forwarder_.IsWorthAPlan(uint64_t{lanes.repeats} * lanes.per_repeat) &&
                     !registers.counter_mode && lanes.repeats <= UINT16_MAX &&
                     !Runner::StepWouldPause()))
    return false;
  const CallKey call =
      forwarder_.KeyOf(form, TakeMask(registers, lanes),
                       {dst.address, first.address, second.address}, lanes.repeats, strides);
  if (!forwarder_.Expects<6>(call, dst, first, &second)) return false;
  runner.StepWithoutPause(site);
  forwarder_.RunExpected(scalar);
  return true;
}

void IssueLanewise(LaneForm form, const View& dst, const View& first, const View& second,
                   const Lanes& lanes, LaneStrides strides, uint64_t scalar, Site site) {
  Engine* const plain = PlainCore();
  if (plain == nullptr ||
      !plain->TryExpected(form, dst, first, second, lanes, strides, scalar, site))
    IssueUnexpected(form, dst, first, second, lanes, strides, scalar, site);
}

}  // namespace ascsim
