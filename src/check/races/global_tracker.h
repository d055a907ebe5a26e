// Logs one task's use of GM, through copies and through its data cache.
#pragma once

#include <mutex>
#include <set>
#include <vector>

#include "check/polls/polls.h"
#include "check/races/cached_reads.h"
#include "check/races/global_log.h"
#include "machine/visibility/data_cache.h"

namespace ascsim {

// What the tasks of a launch hand in as they end.
struct LaunchTraffic {
  std::mutex mutex;
  std::vector<std::vector<GlobalAccess>> logs;
  std::vector<ReadGroup> reads;
  std::vector<RaceUnlessPolled> undecided;
  Polls polls;
};

class GlobalTracker {
 public:
  GlobalTracker(const Core& core, LaunchTraffic& traffic)
      : core_(core), traffic_(traffic), log_(core) {}

  void OnUncached(const Span& span, const View& view, const PipeAccess& work, bool clears,
                  StoredValue value);
  void OnFill(const CacheLine& line) {
    if (line.slot == notes_.size()) notes_.emplace_back();
    notes_[line.slot].logged = 0;
  }
  // For a load or a store.
  void OnCached(const ScalarEvent& event);
  // For a load that could begin a streak: the bytes that the streak may read, or 0.
  uint64_t BeginReads(const ScalarEvent& event);
  void EndReads(const CacheLine& line) {
    LineNotes& notes = notes_[line.slot];
    const uint64_t bytes = line.streak.read & ~notes.logged;
    if (bytes == 0) return;
    notes.logged |= bytes;
    notes.group->Add(line.address, bytes);
  }
  void OnWriteBack(const CacheLine& line, Work work);
  void OnLook(const Look& look) { polls_.OnLook(look); }
  // The task sends a flag or a signal.
  void OnTell();
  void End(bool completed);

 private:
  struct LineNotes {
    uint64_t logged;  // The bytes whose read is in the log already,
    uint64_t epoch;   // while this holds.
    LineSet* group;   // Where the reads of its streak belong.
  };

  // Whether the read needs its place among the task's own copies, since it could race with them.
  bool IsInOrder(const ScalarEvent& read) const;
  // The bytes of the line whose reads would add nothing to the log.
  uint64_t KnownBytes(const ScalarEvent& read, bool in_order);
  GlobalAccess::Kind KindOfRead(const CacheLine& line) const;

  const Core& core_;
  LaunchTraffic& traffic_;
  GlobalLog log_;
  PollFinder polls_;
  CachedReads reads_;
  uint64_t tells_ = 0;
  std::set<uint32_t> copied_to_;  // Allocations.
  uint32_t last_copied_to_ = 0;
  std::vector<LineNotes> notes_;  // By CacheLine::slot.
};

}  // namespace ascsim
