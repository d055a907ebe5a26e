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

// Sets the operand's strides, and gives its end. 0 if it has another shape, or leaves its buffer.
[[gnu::always_inline]] inline Address PlaceRows(const RowCall& call, int index, LaneRows& rows) {
  const View& view = *call.views[index];
  const int given = std::min(index, rows.first.form.operand_count - 1);
  const uint32_t stride = rows.strides[index] = call.strides.repeat[given] * kBlockBytes;
  const uint32_t blocks = rows.block_strides[index] = call.strides.block[given] * kBlockBytes;
  const uint64_t row_bytes = index == 0 ? rows.first.result_bytes : rows.first.source_bytes;
  const uint64_t extent =
      uint64_t{rows.count - 1} * stride + (blocks != 0 ? row_bytes : kBlockBytes);
  return blocks <= kBlockBytes && FitsUb(view, extent) ? view.address + extent : 0;
}

[[gnu::always_inline]] inline bool TryRows(Engine& engine, const RowCall& call, LaneRows& rows) {
  const Address ends[] = {PlaceRows(call, 0, rows), PlaceRows(call, 1, rows),
                          PlaceRows(call, 2, rows)};
  const Address* const begins = rows.first.operands;
  const auto is_usable = [&](int i) {
    return ends[i] != 0 &&
           (rows.block_strides[i] != 0 || ends[i] <= begins[0] || ends[0] <= begins[i]);
  };
  if (!is_usable(0) || !is_usable(1) || !is_usable(2)) return false;
  engine.RunRows(rows, ends, call.site);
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

// If it is false, it has at most set the mask as the call is about to anyway.
[[gnu::always_inline]] inline bool TryShortWay(Engine& engine, LaneForm form, const RowCall& call,
                                               const Lanes& given, uint64_t scalar) {
  Registers& registers = engine.registers;
  if (InfoOf(form.op).shape != Shape::kLanewise || given.form == Lanes::Form::kCount ||
      form.type == DType::kInt4 || form.source_type == DType::kInt4 ||
      !(registers.counter_mode || IsMaskInRange(given)))
    return false;
  const Lanes lanes = FoldMask(registers, given);
  const auto first = [&](uint64_t count) {
    return DenseLanes(form, count, scalar, call.views[0]->address, call.views[1]->address,
                      call.views[2]->address);
  };
  const bool counted = lanes.form == Lanes::Form::kCount;
  if (counted && (call.strides.repeat[0] <= kRepeatBytes / kBlockBytes || registers.counter_mode) &&
      TryDense(engine, call, first(lanes.count), lanes.per_repeat))
    return true;
  const uint32_t leading = LeadingLanes(lanes);
  if (registers.counter_mode || leading == 0 || (counted && lanes.count == 0)) return false;
  LaneRows rows{first(leading), lanes.repeats, {}, {}};
  return TryRows(engine, call, rows);
}

[[gnu::noinline]] void IssueInFull(LaneForm form, const RowCall& call, const Lanes& lanes,
                                   uint64_t scalar) {
  Instruction instruction = MakeLanewise(form, *call.views[0], *call.views[1], *call.views[2],
                                         lanes, call.strides, scalar, call.site);
  IssueOnAnyCore(instruction);
}

}  // namespace

void IssueLanewise(LaneForm form, const View& dst, const View& first, const View& second,
                   const Lanes& lanes, LaneStrides strides, uint64_t scalar, Site site) {
  const RowCall call{{&dst, &first, &second}, strides, site};
  Engine* plain = PlainCore();
  if (plain == nullptr || !TryShortWay(*plain, form, call, lanes, scalar))
    IssueInFull(form, call, lanes, scalar);
}

}  // namespace ascsim
