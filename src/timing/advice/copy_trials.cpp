#include <fmt/format.h>

#include "timing/advice/buffers.h"
#include "timing/advice/rewrites.h"
#include "timing/advice/trials.h"

namespace ascsim::timing {
namespace {

constexpr const char* kLoadEarly = "start each tile's loads before the calculation on the last";

// While the scalar unit waits for a result, it cannot issue the next tile's loads.
Subject::Culprit BlameScalarWaits(const Subject& subject) {
  return subject.Blame([](const Action& action, const ActionTimes& times) {
    return action.unit == Unit::kScalar && action.peer == Unit::kVector ? times.holding_up : 0;
  });
}

// The fields of a tiling that give these memories two buffers. Empty if UB is the only one.
std::string FieldsToDouble(const std::vector<Memory>& memories) {
  std::vector<std::string> fields;
  std::vector<std::string> switches;
  for (const Memory memory : memories) {
    if (memory == Memory::kL1) fields.emplace_back("depthA1 and depthB1 twice their steps");
    if (memory == Memory::kL0A || memory == Memory::kL0B || memory == Memory::kL0C)
      switches.push_back(fmt::format("db{}", NameOf(memory)));
  }
  if (!switches.empty()) fields.push_back(fmt::format("{} of 2", fmt::join(switches, " and ")));
  return fmt::format("{}", fmt::join(fields, ", and "));
}

Advice AdviseDoubling(const Subject& subject, const Doubling& doubling) {
  const RecordedLaunch& launch = subject.launch;
  std::vector<const char*> names;
  for (const Memory memory : doubling.memories) names.push_back(NameOf(memory));
  const bool in_ub = doubling.memories.front() == Memory::kUb;
  const std::string fields = UsesMatmul(launch) ? FieldsToDouble(doubling.memories) : "";
  std::string fix = "use two buffers";
  if (!in_ub || names.size() > 1) fix += fmt::format(" in {}", fmt::join(names, ", "));
  if (in_ub || fields.empty())
    fix += ", as in InitBuffer(queue, 2, bytes), and no barrier between the stages";
  if (!fields.empty()) fix += fmt::format(", {}with {}", in_ub ? "and " : "", fields);
  if (in_ub && UsedBytes(launch, Memory::kUb) * 2 > launch.chip->BytesOf(Memory::kUb))
    fix += "; UB may then need smaller tiles";
  return {"single-buffer", "this copy has one buffer, so copying and computing take turns", fix,
          doubling.line, subject.Price(doubling.launch)};
}

}  // namespace

std::optional<Advice> TryOverlapping(const Subject& subject) {
  const Subject::Culprit waits = BlameScalarWaits(subject);
  const bool may_load_late = subject.Gains(subject.outcome.cycles - waits.total);
  if (std::optional<Doubling> doubling = DoubleBuffer(subject.launch)) {
    Advice advice = AdviseDoubling(subject, *doubling);
    if (!may_load_late) return advice;
    const double early = subject.Price(Prefetch(std::move(doubling->launch)));
    if (early * kWorthwhile > advice.cycles) return advice;
    advice.fix += fmt::format("; and {}", kLoadEarly);
    advice.cycles = early;
    return advice;
  }
  if (!may_load_late) return std::nullopt;
  return Advice{"late-load",
                "the scalar unit waits for a result here, so the next tile's loads start late",
                fmt::format("{}, in queues of depth 2", kLoadEarly), waits.line,
                subject.Price(Prefetch(subject.launch))};
}

std::optional<Advice> TryAligning(const Subject& subject) {
  const Subject::Culprit culprit =
      subject.Blame([](const Action&, const ActionTimes& times) { return times.straddled_bytes; });
  if (culprit.total == 0) return std::nullopt;
  return Advice{"misaligned-bursts",
                "bursts straddle 512-byte lines of GM, which costs extra requests",
                "make block offsets, tile lengths and row pitches multiples of 512 bytes",
                culprit.line, subject.Try(subject.launch, {true}).cycles};
}

std::optional<Advice> TryBypassingL2(const Subject& subject) {
  if (subject.outcome.traffic.hbm_written_bytes == 0) return std::nullopt;
  const std::optional<ReadOnce> inputs = FindReadOnce(subject.launch);
  if (!inputs) return std::nullopt;
  ReplayOptions options;
  options.bypassed = &inputs->allocations;
  return Advice{"l2-bypass", "inputs that are read once push results out of L2",
                "call SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE) on those inputs", inputs->line,
                subject.Try(subject.launch, options).cycles};
}

}  // namespace ascsim::timing
