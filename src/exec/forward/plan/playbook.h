// The plans that a thread has made, by ledger and call. Planning takes microseconds, but a loop
// needs it only for its first few turns. After those, each call is the one that was expected.
#pragma once

#include <memory>
#include <unordered_map>

#include "exec/forward/plan/planner.h"

namespace ascsim {

class Playbook {
 public:
  using Page = std::pair<const Ledger, std::vector<Ledger::Load>>;

  // One call in one state. The members that each call needs come first.
  struct alignas(64) Move {
    CallKey call;
    Move* next;     // The one that followed it last time.
    Move* other;    // The one before that.
    bool idle;      // Afterwards.
    bool works;     // Its plan has anything to run.
    bool prepares;  // Its plan has jobs, or waits for the background.
    CallPlan plan;
    const Page* after;
  };

  // The calling thread's. It is emptied if chains would now run differently.
  static const std::shared_ptr<Playbook>& OfThisThread();

  Playbook() { Clear(); }
  Playbook(const Playbook&) = delete;
  Playbook& operator=(const Playbook&) = delete;

  // Stands for the move before a task's first. It does nothing.
  Move& start() { return start_; }
  // Null if the call is new there.
  Move* Find(const Move& last, const CallKey& call);
  Move& Add(const Move& last, const CallKey& call);

  // A kernel that never repeats itself would spend most of its time on plans. So they are
  // rationed, and earned by calls. Tests that choose how chains run have no limit.
  bool HasCredit() const {
    return credit_ >= kCallsPerPlan || settings_.generation != Generation::kWhenItPays;
  }
  void Earn(uint64_t calls) {
    credit_ = std::min(credit_ + static_cast<int64_t>(calls), kMostCredit);
  }

  uint64_t plans_made() const { return plans_made_; }
  bool IsFull() const { return moves_.size() >= kMostMoves; }
  // Every move but the start ends.
  void Clear();

  // Where plans leave the sums of each four floats, with the room that FoldRepeats needs after
  // them.
  static constexpr uint64_t kMostSummedLanes = 16384;
  alignas(64) std::array<float, kMostSummedLanes / 4 + 128> sums{};

 private:
  static constexpr size_t kMostMoves = 8192;
  static constexpr int64_t kCallsPerPlan = 128;
  static constexpr int64_t kMostCredit = 1024 * kCallsPerPlan;

  struct Key {
    const Page* page;
    CallKey call;

    bool operator==(const Key& other) const {
      return page == other.page && call.Equals(other.call);
    }
    struct Hash {
      size_t operator()(const Key& key) const;
    };
  };

  Move start_{};
  std::unordered_map<Ledger, std::vector<Ledger::Load>, Ledger::Hash> pages_;
  std::unordered_map<Key, Move, Key::Hash> moves_;
  uint64_t plans_made_ = 0;
  int64_t credit_ = kMostCredit;
  ChainSettings settings_ = CurrentChainSettings();
};

}  // namespace ascsim
