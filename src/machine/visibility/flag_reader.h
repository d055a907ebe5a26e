// Decides which of the other cores' small stores one task's reads see.
//
// A store that nothing orders before a read may reach it late on the chip, and here it does: the
// read gets the older bytes. So a kernel that waits for the store has to show it, by looking again.
// Stores then arrive a few at a time, oldest first, so that a loop which waits for too few ends
// early. Every store arrives in the end, and a store that is ordered before a read is always seen.
#pragma once

#include <set>
#include <unordered_map>
#include <vector>

#include "machine/observer.h"
#include "machine/visibility/flag_board.h"
#include "machine/visibility/pipe_order.h"

namespace ascsim {

// How many like turns a loop makes before stores begin to arrive. The first time that a line of
// source waits, it takes more than a short counted loop has, so that one of those does not end like
// a poll.
inline constexpr uint32_t kTurnsBeforeFirstArrival = 16;
inline constexpr uint32_t kTurnsBeforeArrival = 3;

class FlagReader {
 public:
  FlagReader(const FlagBoard& board, Task task) : board_(board), task_(task) {}

  // Fills in what the look meets. Stores up to the serial `due` are not withheld.
  void Decide(const std::vector<Span>& spans, const PipeOrder& order, Pipe pipe, uint64_t due,
              Look& look) {
    withheld_.clear();
    arriving_.clear();
    if (board_.serial() != 0) Weigh(spans, order, pipe, due, look);
  }
  // These act on the last decision. Later bytes in `older` win.
  void Deliver(PipeOrder& order) {
    if (!arriving_.empty()) order.Receive(ClockOf(arriving_), task_);
    if (settled_.identity() != nullptr) order.Receive(std::exchange(settled_, {}), task_);
  }
  bool withholds() const { return !withheld_.empty(); }
  void ListWithheld(std::vector<OlderByte>& older) const;

 private:
  struct Unseen {
    Address line;
    uint64_t bytes;
    const FlagBoard::Store* store;
  };

  void Weigh(const std::vector<Span>& spans, const PipeOrder& order, Pipe pipe, uint64_t due,
             Look& look);
  void Scan(Address address, const FlagBoard::Line& line, uint64_t bytes, const PipeOrder& order,
            Pipe pipe);

  const FlagBoard& board_;
  Task task_;
  std::unordered_map<uint64_t, uint32_t> misses_;  // By Look::key, since its last arrival.
  std::set<std::pair<const char*, int>> waited_;   // Sites that have had an arrival in a loop.
  std::vector<Unseen> withheld_;
  std::vector<const FlagBoard::Store*> arriving_;
  RemoteClock settled_;
};

}  // namespace ascsim
