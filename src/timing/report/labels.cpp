#include <fmt/core.h>

#include "ascsim/isa/pipes.h"
#include "timing/report/reports.h"

namespace ascsim::timing {
namespace {

using Kind = Action::Kind;

std::string DescribeWork(const Action& action) {
  if (action.Transfers()) {
    return fmt::format("{}{} bytes{}", action.bursts > 1 ? fmt::format("{} x ", action.bursts) : "",
                       action.burst_bytes, action.bypasses_l2 ? ", bypassing L2" : "");
  }
  if (action.kind != Kind::kCompute) return "";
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

}  // namespace

std::string ShortName(const SourceLine& line) {
  return fmt::format("{}:{}", line.file.substr(line.file.rfind('/') + 1), line.line);
}

SliceLabel LabelOf(const RecordedLaunch& launch, const Slice& slice) {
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

}  // namespace ascsim::timing
