#include "check/overlap.h"

#include <fmt/core.h>

#include "check/interval_map.h"
#include "machine/lanes.h"

namespace ascsim {
namespace {

using Runs = std::vector<std::pair<Address, Address>>;

void ListRuns(const Lanes& lanes, const Operand& operand, uint64_t repeat, Runs& runs) {
  Lanes one = lanes;
  one.repeats = 1;
  one.count = std::min<uint64_t>(lanes.count - repeat * lanes.per_repeat, lanes.per_repeat);
  Operand moved = operand;
  moved.view.address += repeat * operand.stride;
  runs.clear();
  ForEachSegment(one, &moved, 1, [&](const Address* at, uint64_t count) {
    runs.emplace_back(at[0], at[0] + LaneBytes(operand, count));
  });
}

bool Intersect(const Runs& some, const Runs& others) {
  return std::any_of(some.begin(), some.end(), [&](const auto& a) {
    return std::any_of(others.begin(), others.end(),
                       [&](const auto& b) { return a.first < b.second && b.first < a.second; });
  });
}

// The reference's only exceptions to the rule that repeats are independent.
bool MayAccumulate(const Instruction& instruction) {
  constexpr Op kOps[] = {Op::kAdd, Op::kSub,     Op::kMul,    Op::kMax,
                         Op::kMin, Op::kAddRelu, Op::kSubRelu};
  return std::find(std::begin(kOps), std::end(kOps), instruction.op) != std::end(kOps) &&
         Contains(sets::kFloats | sets::kI32, instruction.operands[0].type);
}

const char* FindViolation(const Instruction& instruction, int index) {
  const Lanes& lanes = instruction.lanes;
  const Operand& dst = instruction.operands[0];
  const Operand& src = instruction.operands[index];
  const Address to = dst.view.address;
  const Address from = src.view.address;
  const bool same_width = BitsOf(dst.type) == BitsOf(src.type);
  if (to == from && same_width && IsDense(lanes, dst) && IsDense(lanes, src)) return nullptr;
  if (to >= from + ExtentOf(lanes, src) || from >= to + ExtentOf(lanes, dst)) return nullptr;
  if (to == from && BitsOf(dst.type) > BitsOf(src.type)) return "widens its source in place";
  // Casts often work within one buffer, with the results trailing the sources.
  const auto trails = [&](uint64_t repeat) {
    return to + repeat * dst.stride <= from + repeat * src.stride;
  };
  if (!same_width && IsDense(lanes, dst) && IsDense(lanes, src) && trails(1) &&
      trails(RepeatsOf(lanes) - 1))
    return nullptr;
  const bool accumulates =
      index == 2 && MayAccumulate(instruction) && (dst.stride == 0 || src.stride == 0);
  const bool in_place =
      to == from && same_width && dst.stride == src.stride && dst.block_stride == src.block_stride;
  if (in_place && (accumulates || RepeatsOf(lanes) == 1 ||
                   (dst.block_stride == kBlockBytes && dst.stride >= kRepeatBytes)))
    return nullptr;
  const Span dst_rows = RowsOf(lanes, dst);
  const Span src_rows = RowsOf(lanes, src);
  if (dst_rows.count != 0 && src_rows.count != 0 &&
      (in_place ? dst.stride >= dst_rows.bytes : !MayMeet(dst_rows, src_rows)))
    return nullptr;
  IntervalMap<bool> written;
  Runs dst_runs;
  Runs src_runs;
  for (uint64_t repeat = 0; repeat < RepeatsOf(lanes); ++repeat) {
    ListRuns(lanes, dst, repeat, dst_runs);
    ListRuns(lanes, src, repeat, src_runs);
    if (same_width && dst_runs != src_runs && Intersect(dst_runs, src_runs)) {
      return "has a source that partly overlaps its destination";
    }
    for (const auto& [begin, end] : src_runs) {
      if (!accumulates && written.Overlaps(begin, end))
        return "reads what an earlier repeat of it wrote";
    }
    for (const auto& [begin, end] : dst_runs) written.AssignJoined(begin, end, true);
  }
  return nullptr;
}

bool WritesOneBlockTwice(const Instruction& instruction) {
  const Operand& dst = instruction.operands[0];
  if (dst.block_stride != 0) return false;
  Runs runs;
  ListRuns(instruction.lanes, dst, 0, runs);
  std::sort(runs.begin(), runs.end());
  return std::adjacent_find(runs.begin(), runs.end(), [](const auto& a, const auto& b) {
           return b.first < a.second;
         }) != runs.end();
}

// Nearly always, each source is apart from the destination, or is the very same lanes in an order
// that visits none twice.
bool IsPlainlySound(const Instruction& instruction, const Footprint& footprint) {
  const Operand& dst = instruction.operands[0];
  const Span* const spans = footprint.spans.data();
  if (footprint.spans.size() != instruction.operand_count || dst.block_stride != kBlockBytes)
    return false;
  const Address end = spans[0].address + spans[0].Extent();
  for (int i = 1; i < instruction.operand_count; ++i) {
    const Operand& src = instruction.operands[i];
    const Span& span = spans[i];
    if (span.operand != i) return false;
    if (span.address >= end || span.address + span.Extent() <= spans[0].address) continue;
    const bool in_place = src.view.address == dst.view.address && src.type == dst.type &&
                          src.block_stride == kBlockBytes && src.stride == dst.stride &&
                          dst.stride >= kRepeatBytes;
    if (!in_place && MayMeet(spans[0], span)) return false;
  }
  return true;
}

bool WorksLaneByLane(const Instruction& instruction) {
  return InfoOf(instruction.op).shape != Shape::kReduction &&
         std::all_of(instruction.operands, instruction.operands + instruction.operand_count,
                     [](const Operand& operand) { return operand.walk == Walk::kLanes; });
}

[[gnu::noinline]] bool CheckRepeatByRepeat(const Core& core, const Instruction& instruction) {
  const char* violation =
      WritesOneBlockTwice(instruction) ? "has a destination block stride of 0" : nullptr;
  for (int index = 1; violation == nullptr && index < instruction.operand_count; ++index) {
    violation = FindViolation(instruction, index);
  }
  if (violation == nullptr) return true;
  core.Report(Rule::kBadParameter, instruction.site, kNoSite, [&](Finding& finding) {
    const Operand& dst = instruction.operands[0];
    finding.message =
        fmt::format("{} {}, which is undefined on the chip", instruction.Name(), violation);
    finding.fix =
        BitsOf(dst.type) > BitsOf(instruction.operands[instruction.operand_count - 1].type)
            ? "write the result to a separate buffer"
            : "write the result to a separate buffer, or exactly over one source";
    finding.places = {core.Here(
        instruction.site, Pipe::kV,
        "writes " + core.Describe(dst.view, dst.view.address, ExtentOf(instruction.lanes, dst)))};
  });
  return false;
}

}  // namespace

bool CheckOverlap(const Core& core, const Instruction& instruction, const Footprint& footprint) {
  return IsPlainlySound(instruction, footprint) || !WorksLaneByLane(instruction) ||
         CheckRepeatByRepeat(core, instruction);
}

}  // namespace ascsim
