// The state of one core during a replay.
#pragma once

#include <array>
#include <vector>

#include "timing/model/memory_system.h"
#include "timing/model/timeline.h"

namespace ascsim::timing {

// A moment, in cycles. It remembers how much of the longest chain of work that leads to it has a
// guessed cost.
struct Time {
  double at = 0;
  double guessed = 0;

  Time After(double cycles, Guess guess = Guess::kNone) const {
    return {at + cycles, guess == Guess::kNone ? guessed : guessed + cycles};
  }
  bool operator<(const Time& other) const { return at < other.at; }
};

// When something completed, and what.
struct Completion {
  Time time;
  uint32_t action = kNoAction;

  bool operator<(const Completion& other) const { return time < other.time; }
};

class Flag {
 public:
  bool raised() const { return taken_ < sets_.size(); }
  void Raise(const Completion& set) { sets_.push_back(set); }
  Completion Lower() {
    const Completion set = sets_[taken_++];
    if (!raised()) Clear();
    return set;
  }
  void Clear() {
    sets_.clear();
    taken_ = 0;
  }

 private:
  std::vector<Completion> sets_;
  size_t taken_ = 0;
};

// How far the scalar unit can run ahead of a pipe. The guide gives this figure for MTE1 and M.
inline constexpr uint32_t kQueueDepth = 32;

struct PipeState {
  struct Slot {
    const Step* step = nullptr;
    Time time;  // When the step was issued; once it has run, when the slot came free.
  };

  uint64_t head = 0;
  uint64_t tail = 0;
  bool transferring = false;
  Time ready;          // When it can start its next step.
  Time begun;          // When its last instruction started.
  Completion done;     // The end of all its work so far.
  double covered = 0;  // The end of its last slice.
  Transfer transfer;
  std::array<Slot, kQueueDepth> queue;
};

struct TimedCore {
  uint32_t index = 0;
  const Step* begin = nullptr;
  const Step* next = nullptr;
  const Step* end = nullptr;
  const Step* end_of_work = nullptr;  // Only waits and flags follow.
  double share_per_step = 0;
  bool has_queues = false;
  uint32_t runnable = 0;  // A bit for each pipe that may be able to go on.
  std::array<PipeState, kUnitCount> pipes;
  std::vector<Flag> flags;
  std::vector<bool> fetched;  // For each piece of code.

  double Progress() const { return static_cast<double>(next - begin) * share_per_step; }
  PipeState& operator[](Unit unit) { return pipes[IndexOf(unit)]; }
};

}  // namespace ascsim::timing
