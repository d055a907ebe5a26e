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

std::optional<ReadOnce> FindReadOnce(const RecordedLaunch& launch) {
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
  ReadOnce found{std::vector<bool>(UINT16_MAX + 1)};
  uint64_t largest = 0;
  for (const auto& [allocation, reading] : readings) {
    found.allocations[allocation] = reading.IsOnce();
    if (!reading.IsOnce() || reading.bytes <= largest) continue;
    largest = reading.bytes;
    found.line = reading.line;
  }
  if (largest == 0) return std::nullopt;
  return found;
}

}  // namespace ascsim::timing
