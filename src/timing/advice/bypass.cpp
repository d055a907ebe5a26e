#include <algorithm>
#include <map>

#include "timing/advice/rewrites.h"

namespace ascsim::timing {
namespace {

// What a launch's cached loads take from one allocation.
struct Reading {
  uint64_t begin = UINT64_MAX;
  uint64_t end = 0;
  uint64_t bytes = 0;
  uint32_t line = 0;

  bool IsOnce() const { return bytes != 0 && bytes <= end - begin; }
};

bool IsCachedLoad(const Action& action) {
  return action.unit == Unit::kLoad && action.Copies() && !action.bypasses_l2;
}

}  // namespace

std::optional<Rewrite> BypassL2(const RecordedLaunch& launch) {
  std::map<uint16_t, Reading> readings;
  for (const std::vector<Step>& steps : launch.cores) {
    for (const Step& step : steps) {
      const Action& load = launch.actions[step.action];
      if (!IsCachedLoad(load)) continue;
      Reading& reading = readings[step.allocation];
      reading.begin = std::min(reading.begin, step.value);
      reading.end =
          std::max(reading.end, step.value + (load.bursts - 1) * load.stride + load.burst_bytes);
      reading.bytes += load.Bytes();
      reading.line = load.line;
    }
  }
  Reading largest;
  for (const auto& [allocation, reading] : readings) {
    if (reading.IsOnce() && reading.bytes > largest.bytes) largest = reading;
  }
  if (!largest.IsOnce()) return std::nullopt;

  // One action can load from several allocations, so each gets a twin that bypasses.
  Rewrite rewrite{launch, largest.line};
  std::vector<uint32_t> twins(launch.actions.size(), kNoAction);
  for (size_t i = 0; i < twins.size(); ++i) {
    Action twin = launch.actions[i];
    if (!IsCachedLoad(twin)) continue;
    twin.bypasses_l2 = true;
    twins[i] = rewrite.launch.Add(twin);
  }
  for (std::vector<Step>& steps : rewrite.launch.cores) {
    for (Step& step : steps) {
      if (twins[step.action] != kNoAction && readings[step.allocation].IsOnce())
        step.action = twins[step.action];
    }
  }
  return rewrite;
}

}  // namespace ascsim::timing
