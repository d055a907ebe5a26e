// Which reads of GM are polls. A poll is meant to run while another core writes its flag, so the
// two are no race. Nothing in a kernel says that a read is one, so this is an inference:
//
//   A loop is a polling loop if it ends as soon as another core's store reaches one of its reads.
//   Either its turns all touch the same GM, or the task never comes back to that read.
//
// The machine withholds a store until the reader has looked several times, so a real poll always
// shows such a loop. It has no say in what a kernel computes, or in what a flag orders.
#pragma once

#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

#include "machine/visibility/flag_reader.h"

namespace ascsim {

// The reads of a launch's polling loops. Once a line of source or of GM has been polled, every look
// from it or at it counts, since a flag that has come already ends a loop in its first turn.
class Polls {
 public:
  void Add(Site site, Address address);
  void Add(const Polls& other);
  bool Cover(Site site, Address address) const;

 private:
  std::set<Address> lines_;
  std::set<std::pair<const char*, int>> sites_;
};

// Finds one task's polling loops.
class PollFinder {
 public:
  void OnLook(const Look& look) {
    if (look.overdue || !overdue_.empty()) NoteOverdue(look);
    if (look.turns >= kTurnsBeforeArrival - 1) NoteRepeated(look);
  }
  const Polls& Finish(bool completed);

 private:
  struct Read {
    Site site;
    Address address;
  };
  // A look that has been made in several like turns.
  struct Repeated {
    Read read;
    uint64_t time = 0;  // Of its last turn.
    uint32_t turns = 0;
    // Set when a store has reached it: the reads of that turn, which are polls if the loop ends
    // now.
    std::vector<Read> loop;
    uint32_t arrived_in_turn = 0;
  };

  void EndLoop(Repeated& repeated);
  void NoteOverdue(const Look& look);
  void NoteRepeated(const Look& look);

  std::unordered_map<uint64_t, Repeated> repeated_;                  // By Look::key.
  std::unordered_map<uint64_t, std::pair<Read, uint32_t>> overdue_;  // With the looks since.
  uint64_t time_ = 0;
  Polls polls_;
};

}  // namespace ascsim
