#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "timing/advice/buffers.h"
#include "timing/advice/rewrites.h"

namespace ascsim::timing {
namespace {

using Kind = Action::Kind;

// For each operand of an action, its buffer, or kNoBuffer if one pipe has that to itself.
using OperandBuffers = std::array<size_t, kTrackedOperands>;
constexpr size_t kNoBuffer = SIZE_MAX;

std::vector<OperandBuffers> FindSharedBuffers(const RecordedLaunch& launch, const BufferMap& map) {
  std::vector<uint32_t> users(map.extents().size());
  bool has_unit_flags = false;
  for (const Action& action : launch.actions) {
    has_unit_flags |= (action.flag & Action::kUnitFlag) != 0;
    for (const LocalOperand& operand : action.operands) {
      if (const auto buffer = map.Find(operand)) users[*buffer] |= 1U << IndexOf(action.unit);
    }
  }
  std::vector<OperandBuffers> shared(launch.actions.size());
  for (size_t index = 0; index < shared.size(); ++index) {
    for (int i = 0; i < kTrackedOperands; ++i) {
      const LocalOperand& operand = launch.actions[index].operands[i];
      const auto buffer = map.Find(operand);
      // Unit flags order L0C more finely than this could.
      const bool counts = buffer && users[*buffer] != 1U << IndexOf(Unit::kVector) &&
                          !(has_unit_flags && operand.In(Memory::kL0C));
      shared[index][i] = counts ? *buffer : kNoBuffer;
    }
  }
  return shared;
}

struct SingleBuffers {
  std::vector<bool> is_single;
  std::set<Memory> memories;
  uint32_t first_line = 0;
};

SingleBuffers FindSingleBuffers(const RecordedLaunch& launch, const BufferMap& map,
                                const std::vector<OperandBuffers>& shared) {
  // UB is the kernel's to divide anew, with smaller tiles. In the others a twin must fit.
  std::array<bool, kMemoryCount> has_room{};
  has_room[IndexOf(Memory::kUb)] = true;
  for (const Memory memory : {Memory::kL1, Memory::kL0A, Memory::kL0B, Memory::kL0C})
    has_room[IndexOf(memory)] = 2 * map.BytesIn(memory) <= launch.chip->BytesOf(memory);
  if (UsesMatmul(launch)) {  // It doubles both of these or neither.
    bool& a = has_room[IndexOf(Memory::kL0A)];
    bool& b = has_room[IndexOf(Memory::kL0B)];
    a = b = a && b;
  }
  SingleBuffers found{std::vector<bool>(map.extents().size()), {}, 0};
  for (const std::vector<Step>& steps : launch.cores) {
    std::map<Stream, size_t> previous;
    std::vector<Unit> last_user(map.extents().size());
    for (const Step& step : steps) {
      const Action& action = launch.actions[step.action];
      if (action.kind == Kind::kBeginBlock) previous.clear();
      if (!action.IsInstruction()) continue;
      const size_t buffer = shared[step.action][action.kind == Kind::kStore ? 1 : 0];
      if (action.unit != Unit::kVector && buffer != kNoBuffer) {
        const Memory memory = MemoryOf(map.extents()[buffer].begin);
        const Stream stream = action.Copies() ? map.StreamOf(step) : IndexOf(memory);
        const auto [known, is_new] = previous.try_emplace(stream, buffer);
        if (std::exchange(known->second, buffer) == buffer && !is_new &&
            last_user[buffer] != action.unit && has_room[IndexOf(memory)]) {
          if (found.memories.empty()) found.first_line = action.line;
          found.is_single[buffer] = true;
          found.memories.insert(memory);
        }
      }
      for (const size_t used : shared[step.action]) {
        if (used != kNoBuffer) last_user[used] = action.unit;
      }
    }
  }
  return found;
}

// Rewrites one core's steps.
class Rescheduler {
 public:
  Rescheduler(const RecordedLaunch& launch, const std::vector<OperandBuffers>& shared,
              const std::vector<bool>& doubled)
      : launch_(launch), shared_(shared), doubled_(doubled) {}

  // The actions that follow each other unit come after the launch's own.
  std::vector<Step> Run(const std::vector<Step>& steps) && {
    for (const Step& step : steps) {
      const Action& action = launch_.actions[step.action];
      if (action.kind == Kind::kBeginBlock) buffers_.assign(doubled_.size(), {});
      if (action.IsInstruction()) Order(action, shared_[step.action]);
      steps_.push_back(step);
      for (int unit = 0; unit < kUnitCount; ++unit) {
        if ((step.wakes >> unit & 1) != 0) followed_[unit][IndexOf(action.unit)] = steps_.size();
      }
    }
    return std::move(steps_);
  }

 private:
  // For each unit, a step's position plus 1, or 0 for none.
  using Positions = std::array<size_t, kUnitCount>;
  struct Buffer {
    Positions written{};
    Positions used{};
    Positions twin_used{};
  };

  void Follow(int unit, const Positions& producers) {
    for (int peer = 0; peer < kUnitCount; ++peer) {
      if (peer == unit || producers[peer] <= followed_[unit][peer]) continue;
      followed_[unit][peer] = producers[peer];
      steps_[producers[peer] - 1].wakes |= 1U << unit;
      steps_.push_back(
          {static_cast<uint32_t>(launch_.actions.size() + unit * kUnitCount + peer), 0, 0, 0});
    }
  }

  void Order(const Action& action, const OperandBuffers& operands) {
    const int unit = IndexOf(action.unit);
    // The first product of a tile only writes its sums, and the others add to them.
    const auto is_read = [&](size_t buffer) {
      for (int i = 0; i < kTrackedOperands; ++i) {
        if (operands[i] == buffer && action.operands[i].reads) return true;
      }
      return false;
    };
    for (int i = 0; i < kTrackedOperands; ++i) {
      if (operands[i] == kNoBuffer) continue;
      Buffer& buffer = buffers_[operands[i]];
      if (!action.operands[i].writes) {
        Follow(unit, buffer.written);
        continue;
      }
      const bool handed_on =
          *std::max_element(buffer.used.begin(), buffer.used.end()) > buffer.used[unit];
      if (doubled_[operands[i]] && handed_on && !is_read(operands[i])) {
        std::swap(buffer.used, buffer.twin_used);
        buffer.written = {};
      }
      Follow(unit, buffer.used);
    }
    for (int i = 0; i < kTrackedOperands; ++i) {
      if (operands[i] == kNoBuffer) continue;
      buffers_[operands[i]].used[unit] = steps_.size() + 1;
      if (action.operands[i].writes) buffers_[operands[i]].written[unit] = steps_.size() + 1;
    }
  }

  const RecordedLaunch& launch_;
  const std::vector<OperandBuffers>& shared_;
  const std::vector<bool>& doubled_;
  std::vector<Buffer> buffers_;
  std::array<Positions, kUnitCount> followed_{};
  std::vector<Step> steps_;
};

// Marks the full barriers that an element access, another core or the end of a block depends on.
std::vector<bool> FindNeededBarriers(const RecordedLaunch& launch) {
  std::vector<bool> needed(launch.actions.size());
  for (const std::vector<Step>& steps : launch.cores) {
    const Step* barrier = nullptr;  // The last one, until an instruction follows it.
    for (const Step& step : steps) {
      const Action& action = launch.actions[step.action];
      if (action.kind == Kind::kDrainAll) barrier = &step;
      if (action.IsInstruction()) barrier = nullptr;
      if (barrier != nullptr && (action.AccessesElements() || action.kind == Kind::kSignal ||
                                 action.kind == Kind::kBeginBlock || &step == &steps.back()))
        needed[barrier->action] = true;
    }
  }
  return needed;
}

}  // namespace

std::optional<Doubling> DoubleBuffer(const RecordedLaunch& launch) {
  const BufferMap map(launch);
  const std::vector<OperandBuffers> shared = FindSharedBuffers(launch, map);
  const SingleBuffers single = FindSingleBuffers(launch, map, shared);
  if (single.memories.empty()) return std::nullopt;
  Doubling doubling{{launch, single.first_line}, {single.memories.begin(), single.memories.end()}};
  RecordedLaunch& changed = doubling.launch;
  for (int pair = 0; pair < kUnitCount * kUnitCount; ++pair) {
    Action follow;
    follow.kind = Kind::kFollow;
    follow.unit = static_cast<Unit>(pair / kUnitCount);
    follow.peer = static_cast<Unit>(pair % kUnitCount);
    changed.Add(follow);
  }
  for (std::vector<Step>& steps : changed.cores)
    steps = Rescheduler(launch, shared, single.is_single).Run(steps);

  // The kernel's own flags and barriers keep their cost, and lose their effect.
  const std::vector<bool> needed = FindNeededBarriers(launch);
  for (uint32_t i = 0; i < launch.actions.size(); ++i) {
    Action& action = changed.actions[i];
    const bool between_pipes = (action.kind == Kind::kSet || action.kind == Kind::kWait) &&
                               action.unit != Unit::kScalar && action.peer != Unit::kScalar &&
                               (action.flag & Action::kUnitFlag) == 0;
    if (!between_pipes && (action.kind != Kind::kDrainAll || needed[i])) continue;
    action.kind = Kind::kIdle;
  }
  return doubling;
}

}  // namespace ascsim::timing
