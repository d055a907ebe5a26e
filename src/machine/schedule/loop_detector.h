// Notices a core that goes round a loop whose turns all touch the same GM, as a polling loop does.
//
// Nothing that a kernel computes and no verdict on a hang depends on this. It only tells the
// scheduler when another core had better run, and the model of stale values when to show a store.
#pragma once

#include <array>
#include <cstdint>

#include "ascsim/isa/instruction.h"
#include "machine/state_hash.h"

namespace ascsim {

class LoopDetector {
 public:
  struct Repeat {
    // A turn is what the core did to GM between two reads with the same key. This counts the latest
    // turns that are all alike: it is 0 for a first read, and mostly 1 for a second.
    uint32_t turns;
    bool since_resumed;  // The last turn passed with no pause, so no other core's flag has come.
  };

  // These name an access without host addresses, which would make schedules differ from run to run.
  static uint64_t PlaceOf(const View& view) {
    return (view.address - view.begin) +
           (uint64_t{view.lease} % (1U << (kLineShift - kAllocationShift)) << kAllocationShift);
  }
  static uint64_t KeyOf(uint64_t place, Site site) {
    return place + (static_cast<uint64_t>(site.line) << kLineShift);
  }
  static uint64_t KeyOf(const View& view, Site site) { return KeyOf(PlaceOf(view), site); }

  void BeginTask() {
    task_began_ = time_;
    furthest_ = {};
  }
  void Resume() { resumed_ = time_; }

  // Until the task repeats a read, there is no turn to add to.
  bool IsQuiet() const { return time_ == task_began_; }
  void NoteOther(uint64_t key) {
    if (!IsQuiet()) sum_ += Scramble(key);
  }

  // Most reads walk forwards through their allocation, and a first read is not worth keeping.
  // False, with nothing noted, for any other.
  bool TryNoteFirstRead(uint64_t place) {
    uint64_t& furthest = FurthestOf(place);
    if (place <= furthest) return false;
    furthest = place;
    return true;
  }
  Repeat NoteRead(uint64_t key) {
    NoteOther(key);
    const uint64_t place = key % (uint64_t{1} << kLineShift);
    return TryNoteFirstRead(place) ? Repeat{0, false} : NoteAgain(key, place == FurthestOf(place));
  }

 private:
  uint64_t& FurthestOf(uint64_t place) {
    return furthest_[(place >> kAllocationShift) % furthest_.size()];
  }
  // With `surely`, its address has been read before, even if the table does not have it.
  [[gnu::noinline]] Repeat NoteAgain(uint64_t key, bool surely) {
    auto& [first, second] = sets_[key % kSets];
    const auto holds = [&](const Entry& entry) {
      return entry.key == key && entry.time > task_began_;
    };
    Entry* entry = holds(first) ? &first : holds(second) ? &second : nullptr;
    if (entry == nullptr) {
      (first.time < second.time ? first : second) = {key, ++time_, sum_, 0, surely ? 1U : 0U};
      return {surely ? 1U : 0U, false};
    }
    const auto turn = static_cast<uint32_t>(sum_ - entry->sum);
    const Repeat repeat{turn == entry->turn || entry->turn == 0 ? entry->turns + 1 : 1,
                        entry->time > resumed_};
    *entry = {key, ++time_, sum_, turn, repeat.turns};
    return repeat;
  }

  static constexpr int kAllocationShift = 36;
  static constexpr int kLineShift = 50;
  static constexpr uint64_t kSets = 251;  // Prime, so that evenly spaced flags get one each.

  struct Entry {
    uint64_t key;
    uint64_t time;  // Of its last read.
    uint64_t sum;   // At that time.
    uint32_t turn;  // What the sum grew by in the turn before, or 0 if that is unknown.
    uint32_t turns;
  };

  uint64_t sum_ = 0;
  uint64_t time_ = 0;
  uint64_t task_began_ = 0;
  uint64_t resumed_ = 0;
  std::array<uint64_t, 8> furthest_{};
  alignas(64) std::array<std::array<Entry, 2>, kSets> sets_{};
};

}  // namespace ascsim
