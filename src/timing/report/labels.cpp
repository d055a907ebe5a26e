#include "timing/report/labels.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "ascsim/isa/pipes.h"
#include "timing/report/json_writer.h"
#include "timing/report/wording.h"

namespace ascsim::timing {
namespace {

using Kind = Action::Kind;

std::string DescribeWork(const Action& action) {
  if (action.Transfers()) {
    return fmt::format("{}{} bytes{}", action.bursts > 1 ? fmt::format("{} x ", action.bursts) : "",
                       action.burst_bytes, action.bypasses_l2 ? ", bypassing L2" : "");
  }
  if (action.kind != Kind::kCompute || action.elements == 0) return "";
  if (action.unit == Unit::kCube) return fmt::format("{} operations", action.elements);
  return fmt::format("{} elements{}", action.elements,
                     action.conflict_cycles + action.collisions != 0 ? ", bank conflicts" : "");
}

std::string DescribeWait(const RecordedLaunch& launch, const Action& wait, uint32_t cause) {
  std::string text = wait.Name();
  if (wait.kind == Kind::kWait) {
    text += fmt::format(" {}_{} {}", kUnitNames[IndexOf(wait.peer)], kUnitNames[IndexOf(wait.unit)],
                        wait.flag % kMaxEventIds);
  }
  if (cause == kNoAction) return text;
  const Action& awaited = launch.actions[cause];
  return fmt::format("{}, after {} at {}", text, awaited.Name(),
                     ShortName(launch.lines[awaited.line]));
}

// The name, the code and the detail.
std::array<std::string, 3> TextsOf(const RecordedLaunch& launch, const Slice& slice) {
  const Action& action = launch.actions[slice.action];
  const std::string code = ShortName(launch.lines[action.line]);
  switch (slice.kind) {
    case Slice::Kind::kWork:
      return {action.Name(), code, DescribeWork(action)};
    case Slice::Kind::kIssue:
      return {"issue", code, ""};
    case Slice::Kind::kSummary:
      return {fmt::format("{:.0f}% busy", 100 * slice.busy / (slice.end - slice.begin)), "",
              "many instructions"};
    default:
      const Unit awaited =
          slice.cause != kNoAction ? launch.actions[slice.cause].unit : action.peer;
      return {
          fmt::format("wait for {}",
                      action.kind == Kind::kAwait ? "other cores" : kUnitNames[IndexOf(awaited)]),
          code, DescribeWait(launch, action, slice.cause)};
  }
}

}  // namespace

size_t LabelTable::Find(const Slice& slice) {
  const uint64_t what = slice.kind == Slice::Kind::kSummary
                            ? std::lround(100 * slice.busy / (slice.end - slice.begin))
                            : slice.action;
  const uint64_t key = uint64_t{slice.cause} << 32 | what << 2 | static_cast<uint64_t>(slice.kind);
  const auto [known, is_new] = known_.try_emplace(key, labels.size());
  if (is_new) {
    const auto [name, code, detail] = TextsOf(launch_, slice);
    labels.push_back({JsonString(name), JsonString(code), JsonString(detail), slice});
  }
  return known->second;
}

}  // namespace ascsim::timing
