// The small stores of a launch, any of which may be a flag. Each keeps the bytes that it replaced,
// and what was complete when it was made: a core that sees the store learns of that work.
#pragma once

#include <map>
#include <vector>

#include "machine/visibility/clocks.h"
#include "machine/visibility/lines.h"

namespace ascsim {

// It changes only in Runner::InOrder.
class FlagBoard {
 public:
  struct Store {
    OlderBytes older;
    Task task;
    Pipe pipe;
    bool atomic;
    uint32_t sequence;
    Address first_line;  // A store that straddles two lines has an entry in each.
    PipeClock complete;
    RemoteClock remote;
    uint64_t serial = 0;  // Its place among all of the launch's, from 1.
  };

  struct Line {
    std::vector<Store> stores;  // Oldest first.
    // Stores too old to be kept. A read of their bytes always sees them.
    uint64_t settled_bytes = 0;
    std::vector<RemoteClock> settled;  // In parts of falling size, so that few joins are large.
  };

  void Post(Address line, Store store);
  void Clear();

  uint64_t serial() const { return serial_; }  // Of the latest store.
  const std::map<Address, Line>& lines() const { return lines_; }

 private:
  uint64_t serial_ = 0;
  std::map<Address, Line> lines_;
  std::map<Address, Line>::iterator latest_;
};

// All that a core learns by seeing these stores.
RemoteClock ClockOf(const std::vector<const FlagBoard::Store*>& stores);

}  // namespace ascsim
