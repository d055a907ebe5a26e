// A loop becomes one vector instruction for each operator in its body. One that stores nothing ends
// in a reduction, which the scalar unit then waits for.
#include <algorithm>
#include <map>

#include "ascsim/isa/instruction.h"
#include "timing/advice/rewrites.h"

namespace ascsim::timing {
namespace {

using Kind = Action::Kind;

// Fewer turns are bookkeeping, not a loop over data.
constexpr uint64_t kLeastTurns = 32;
// The test, the increment and the branch.
constexpr uint64_t kOperationsOfATurn = 3;
constexpr uint64_t kFloatsPerRepeat = kRepeatBytes / sizeof(float);
constexpr uint64_t kReductionCycles = 7;

class Vectoriser {
 public:
  explicit Vectoriser(const RecordedLaunch& launch) : launch_(launch), changed_(launch) {
    Action follow;
    follow.kind = Kind::kFollow;
    follow.peer = Unit::kVector;
    follow_ = changed_.Add(follow);
    Action barrier;
    barrier.kind = Kind::kDrain;
    barrier.unit = Unit::kVector;
    barrier_ = changed_.Add(barrier);
  }

  RecordedLaunch Run() && {
    for (size_t core = 0; core < launch_.vector_cores; ++core) {
      steps_.clear();
      for (const Step& step : launch_.cores[core]) Take(step);
      changed_.cores[core] = steps_;
    }
    return std::move(changed_);
  }

 private:
  const Action& ActionOf(const Step& step) const { return changed_.actions[step.action]; }

  void Take(const Step& step) {
    const Action& action = ActionOf(step);
    if (action.Transfers() && !action.Copies()) return;
    if (action.kind == Kind::kFollow && action.peer != Unit::kVector) {
      // The vector unit has its own flags for what copies bring and take.
      CancelWakeUp(action.peer);
    } else if (action.kind == Kind::kScalar || action.kind == Kind::kFollow) {
      const auto same = std::find_if(pending_.begin(), pending_.end(), [&](const Step& other) {
        return other.action == step.action && action.kind == Kind::kScalar;
      });
      same == pending_.end() ? pending_.push_back(step) : void(same->value += step.value);
    } else {
      Flush();
      steps_.push_back(step);
    }
  }

  // Takes back the last wake-up that a pipe has sent to the scalar unit.
  void CancelWakeUp(Unit unit) {
    const auto sender = std::find_if(steps_.rbegin(), steps_.rend(), [&](const Step& step) {
      return step.wakes != 0 && step.action < follow_ && ActionOf(step).unit == unit;
    });
    if (sender != steps_.rend()) sender->wakes = 0;
  }

  // Each loop's steps start with its arithmetic.
  void Flush() {
    for (auto first = pending_.begin(); first != pending_.end();) {
      const auto end = std::find_if(first + 1, pending_.end(), [&](const Step& step) {
        return ActionOf(step).kind == Kind::kScalar && !ActionOf(step).AccessesElements();
      });
      if (!ReplaceLoop({first, end})) steps_.insert(steps_.end(), first, end);
      first = end;
    }
    pending_.clear();
  }

  bool ReplaceLoop(const std::vector<Step>& loop) {
    uint64_t turns = 0;
    uint64_t operations = 0;
    uint64_t stores = 0;
    for (const Step& step : loop) {
      const Action& action = ActionOf(step);
      if (action.kind != Kind::kScalar) continue;
      if (action.AccessesElements()) turns = std::max(turns, step.value);
      if (action.job == ScalarJob::kStore) stores = std::max(stores, step.value);
      if (action.job == ScalarJob::kElementArithmetic) operations += step.value;
    }
    if (turns < kLeastTurns) return false;
    const bool reduces = stores < kLeastTurns;
    if (!reduces) turns = stores;
    // The loop's waits for the vector unit go, and so must what wakes them.
    for (const Step& step : loop) {
      if (ActionOf(step).kind == Kind::kFollow) CancelWakeUp(Unit::kVector);
    }
    const uint64_t instructions =
        std::max(operations / turns, kOperationsOfATurn + 1) - kOperationsOfATurn;
    for (uint64_t i = 1; i <= instructions; ++i) {
      if (i != 1) steps_.push_back({barrier_, 0, 0, 0});
      steps_.push_back({Instruction(turns, reduces && i == instructions), 0, 0, 0});
    }
    if (!reduces) return true;
    steps_.back().wakes = 1U << IndexOf(Unit::kScalar);
    steps_.push_back({follow_, 0, 0, 0});
    return true;
  }

  uint32_t Instruction(uint64_t elements, bool reduces) {
    const auto [known, is_new] = made_.try_emplace({elements, reduces}, changed_.actions.size());
    if (is_new) {
      Action action;
      action.kind = Kind::kCompute;
      action.unit = Unit::kVector;
      action.reductions = reduces ? 1 : 0;
      action.cycles =
          RoundUp(elements, kFloatsPerRepeat) / kFloatsPerRepeat * (reduces ? kReductionCycles : 1);
      changed_.Add(action);
    }
    return known->second;
  }

  const RecordedLaunch& launch_;
  RecordedLaunch changed_;
  uint32_t follow_ = 0;
  uint32_t barrier_ = 0;
  std::map<std::pair<uint64_t, bool>, uint32_t> made_;
  std::vector<Step> steps_;
  std::vector<Step> pending_;  // The scalar work since the last call, added up.
};

}  // namespace

RecordedLaunch Vectorise(const RecordedLaunch& launch) { return Vectoriser(launch).Run(); }

}  // namespace ascsim::timing
