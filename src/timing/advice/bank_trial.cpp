#include <fmt/format.h>

#include "timing/advice/rewrites.h"
#include "timing/advice/trials.h"
#include "timing/record/banks.h"

namespace ascsim::timing {
namespace {

double LostCycles(const Action& action, const ActionTimes& times) {
  return static_cast<double>((action.conflict_cycles + action.collisions) * times.calls);
}

// The blocks of one operand then come back to the same bank groups within a repeat.
bool HasWideEvenStride(const LocalOperand& operand) {
  return operand.block_stride != 0 && operand.block_stride % 4 == 0;
}

// Blames the action that gains most from the change.
Advice Describe(const Subject& subject, const RecordedLaunch& changed, std::string fix) {
  const Action* worst = &subject.launch.actions.front();
  double most = 0;
  for (size_t i = 0; i < subject.launch.actions.size(); ++i) {
    const ActionTimes& times = subject.outcome.actions[i];
    const double gain =
        LostCycles(subject.launch.actions[i], times) - LostCycles(changed.actions[i], times);
    if (gain <= most) continue;
    most = gain;
    worst = &subject.launch.actions[i];
  }
  std::vector<std::string> sources;
  for (int i = 1; i < kTrackedOperands; ++i) {
    if (worst->operands[i].blocks != 0)
      sources.push_back(fmt::format("{:#x}", worst->operands[i].begin));
  }
  const std::string reading =
      sources.empty() ? "" : fmt::format("reads {} and ", fmt::join(sources, " and "));
  return {"bank-conflict",
          fmt::format("{} {}writes {:#x}, so blocks meet in UB's banks and slow every repeat",
                      worst->Name(), reading, worst->operands[0].begin),
          std::move(fix), worst->line, subject.Price(changed)};
}

std::optional<Advice> TryPadding(const Subject& subject) {
  const std::vector<Move> layout = FindBankLayout(subject.launch, subject.outcome);
  std::vector<std::string> pads;
  std::vector<uint32_t> before;
  std::vector<uint32_t> after;
  uint32_t shift = 0;
  for (const auto [from, to] : layout) {
    if (to - from != shift)
      pads.push_back(fmt::format("{} bytes before {:#x}", to - from - shift, from));
    shift = to - from;
    before.push_back(from);
    after.push_back(to);
  }
  if (pads.empty()) return std::nullopt;
  return Describe(
      subject, MoveBuffers(subject.launch, layout),
      fmt::format("insert {}, say with a spare TBuf; the buffers at {:#x} then "
                  "start at {:#x}",
                  fmt::join(pads, ", "), fmt::join(before, ", "), fmt::join(after, ", ")));
}

std::optional<Advice> TryOddStrides(const Subject& subject) {
  const auto is_wide = [](const Action& action) {
    return std::any_of(action.operands.begin(), action.operands.end(), HasWideEvenStride);
  };
  if (std::none_of(subject.launch.actions.begin(), subject.launch.actions.end(), is_wide))
    return std::nullopt;
  RecordedLaunch changed = subject.launch;
  for (Action& action : changed.actions) {
    for (LocalOperand& operand : action.operands) {
      if (HasWideEvenStride(operand)) ++operand.block_stride;
    }
    CountBankConflicts(action);
  }
  return Describe(subject, changed, "use an odd block stride, by padding each row with 32 bytes");
}

}  // namespace

std::optional<Advice> TrySeparatingBanks(const Subject& subject) {
  const double lost = subject.Blame(LostCycles).total;
  // Even if the slowest core had all the conflicts, they would not matter.
  if (!subject.Gains(subject.outcome.cycles - lost)) return std::nullopt;
  std::optional<Advice> padded = TryPadding(subject);
  std::optional<Advice> odd = TryOddStrides(subject);
  return !odd || (padded && padded->cycles <= odd->cycles) ? padded : odd;
}

}  // namespace ascsim::timing
