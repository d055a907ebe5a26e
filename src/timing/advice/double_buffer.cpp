#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "timing/advice/rewrites.h"

namespace ascsim::timing {
namespace {

using Kind = Action::Kind;

uint32_t UbStartOf(const Action& copy) { return copy.ub[copy.kind == Kind::kLoad ? 0 : 1]; }

// For each unit, a step's position plus 1, or 0 for none.
using Positions = std::array<size_t, kUnitCount>;

// A stretch of UB that copies fill or empty.
struct Buffer {
  uint32_t end = 0;
  bool doubled = false;
  Positions written{};
  Positions used{};
  Positions twin_used{};
};
using Buffers = std::map<uint32_t, Buffer>;

Buffer* Find(Buffers& buffers, uint32_t offset) {
  const auto after = buffers.upper_bound(offset);
  if (after == buffers.begin() || offset >= std::prev(after)->second.end) return nullptr;
  return &std::prev(after)->second;
}

Buffers FindBuffers(const RecordedLaunch& launch) {
  std::set<std::pair<uint32_t, uint32_t>> ranges;
  for (const Action& action : launch.actions) {
    if (action.Copies()) ranges.emplace(UbStartOf(action), action.ub_end);
  }
  Buffers buffers;
  for (const auto& [begin, end] : ranges) {
    Buffer* overlapped = Find(buffers, begin);
    Buffer& buffer = overlapped != nullptr ? *overlapped : buffers[begin];
    buffer.end = std::max(buffer.end, end);
  }
  return buffers;
}

// Marks the buffers that a line of the source goes back to at once, and gives the first such line.
std::optional<uint32_t> MarkSingleBuffers(const RecordedLaunch& launch, Buffers& buffers) {
  std::optional<uint32_t> first;
  for (const std::vector<Step>& steps : launch.cores) {
    std::map<std::pair<uint32_t, Unit>, Buffer*> previous;
    for (const Step& step : steps) {
      const Action& action = launch.actions[step.action];
      if (action.kind == Kind::kBeginBlock) previous.clear();
      Buffer* buffer = action.Copies() ? Find(buffers, UbStartOf(action)) : nullptr;
      if (buffer == nullptr) continue;
      if (std::exchange(previous[{action.line, action.unit}], buffer) != buffer) continue;
      buffer->doubled = true;
      if (!first) first = action.line;
    }
  }
  return first;
}

// Rewrites one core's steps.
class Rescheduler {
 public:
  Rescheduler(const RecordedLaunch& launch, uint32_t first_follow, const Buffers& buffers)
      : launch_(launch), first_follow_(first_follow), unused_(buffers) {}

  std::vector<Step> Run(const std::vector<Step>& steps) && {
    for (const Step& step : steps) {
      const Action& action = launch_.actions[step.action];
      if (action.kind == Kind::kBeginBlock) buffers_ = unused_;
      if (action.Copies() || action.kind == Kind::kCompute) Order(action);
      steps_.push_back(step);
      for (int unit = 0; unit < kUnitCount; ++unit) {
        if ((step.wakes >> unit & 1) != 0) followed_[unit][IndexOf(action.unit)] = steps_.size();
      }
    }
    return std::move(steps_);
  }

 private:
  void Follow(int unit, const Positions& producers) {
    for (int peer = 0; peer < kUnitCount; ++peer) {
      if (peer == unit || producers[peer] <= followed_[unit][peer]) continue;
      followed_[unit][peer] = producers[peer];
      steps_[producers[peer] - 1].wakes |= 1U << unit;
      steps_.push_back({first_follow_ + unit * kUnitCount + peer, 0, 0});
    }
  }

  void Order(const Action& action) {
    const int unit = IndexOf(action.unit);
    Buffer* operands[kTrackedOperands] = {};
    for (int i = 0; i < kTrackedOperands; ++i) {
      if (((action.ub_reads | action.ub_writes) >> i & 1) != 0)
        operands[i] = Find(buffers_, action.ub[i]);
    }
    const auto is_read = [&](const Buffer* buffer) {
      for (int i = 0; i < kTrackedOperands; ++i) {
        if (operands[i] == buffer && (action.ub_reads >> i & 1) != 0) return true;
      }
      return false;
    };
    for (int i = 0; i < kTrackedOperands; ++i) {
      Buffer* buffer = operands[i];
      if (buffer == nullptr) continue;
      if ((action.ub_writes >> i & 1) == 0) {
        Follow(unit, buffer->written);
        continue;
      }
      const bool handed_on =
          *std::max_element(buffer->used.begin(), buffer->used.end()) > buffer->used[unit];
      if (buffer->doubled && handed_on && !is_read(buffer)) {
        std::swap(buffer->used, buffer->twin_used);
        buffer->written = {};
      }
      Follow(unit, buffer->used);
    }
    for (int i = 0; i < kTrackedOperands; ++i) {
      if (operands[i] == nullptr) continue;
      operands[i]->used[unit] = steps_.size() + 1;
      if ((action.ub_writes >> i & 1) != 0) operands[i]->written[unit] = steps_.size() + 1;
    }
  }

  const RecordedLaunch& launch_;
  uint32_t first_follow_;
  const Buffers& unused_;
  Buffers buffers_;
  std::array<Positions, kUnitCount> followed_{};
  std::vector<Step> steps_;
};

}  // namespace

std::optional<Rewrite> DoubleBuffer(const RecordedLaunch& launch) {
  Buffers buffers = FindBuffers(launch);
  const std::optional<uint32_t> line = MarkSingleBuffers(launch, buffers);
  if (!line) return std::nullopt;
  Rewrite rewrite{launch, *line};
  RecordedLaunch& changed = rewrite.launch;
  const auto first_follow = static_cast<uint32_t>(changed.actions.size());
  for (int pair = 0; pair < kUnitCount * kUnitCount; ++pair) {
    Action follow;
    follow.kind = Kind::kFollow;
    follow.unit = static_cast<Unit>(pair / kUnitCount);
    follow.peer = static_cast<Unit>(pair % kUnitCount);
    changed.Add(follow);
  }
  for (std::vector<Step>& steps : changed.cores)
    steps = Rescheduler(launch, first_follow, buffers).Run(steps);

  // The kernel's own flags and barriers keep their cost, and lose their effect. A scalar loop may
  // depend on a barrier, and the end of a block always does.
  const auto uses = [&](Kind kind) {
    return std::any_of(launch.actions.begin(), launch.actions.end(),
                       [&](const Action& action) { return action.kind == kind; });
  };
  const bool keep_barriers = uses(Kind::kScalar) || uses(Kind::kSignal);
  const uint32_t block_end = launch.cores.front().back().action;
  for (uint32_t i = 0; i < first_follow; ++i) {
    Action& action = changed.actions[i];
    const bool between_pipes = (action.kind == Kind::kSet || action.kind == Kind::kWait) &&
                               action.unit != Unit::kScalar && action.peer != Unit::kScalar;
    if (between_pipes || (action.kind == Kind::kDrainAll && i != block_end && !keep_barriers))
      action.kind = Kind::kIdle;
  }
  return rewrite;
}

}  // namespace ascsim::timing
