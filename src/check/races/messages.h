// Flags in GM. A core that polls a flag and sees a store learns of the work that came before it.
//
// One look cannot tell a poll from a racing read of data. So the first looks at a store that
// nothing orders are shown the older value, as they may be on the chip. A poll looks again; a race
// does not. Stores then arrive a few at a time, so that a poll which asks for too little ends too
// early.
#pragma once

#include <array>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "check/order/pipe_order.h"
#include "check/races/pipe_races.h"
#include "machine/core.h"

namespace ascsim {

inline constexpr uint64_t kLineBytes = 64;
constexpr Address LineOf(Address address) { return address / kLineBytes * kLineBytes; }

// The bytes of a line that lie in [begin, end), one bit each.
constexpr uint64_t LineMask(Address line, Address begin, Address end) {
  const uint64_t first = begin > line ? begin - line : 0;
  const uint64_t last = std::min(end - line, kLineBytes);
  return (last == kLineBytes ? ~uint64_t{0} : (uint64_t{1} << last) - 1) >> first << first;
}

// Some bytes of a line, and what they held before they were stored to.
struct Overwritten {
  uint64_t mask = 0;
  std::array<uint8_t, kLineBytes> old{};

  // Call it before the store.
  void Add(Address line, uint64_t bytes);
};

// A launch's messages. Only IsPoll is for use outside Core::InOrder.
class MessageBoard {
 public:
  struct Message {
    Overwritten bytes;
    int32_t block;
    PipeAccess work;
    int64_t sender;
    uint32_t number;
    RemoteClock clock;
    uint64_t serial = 0;  // Its place among all of the launch's.
    bool merged = false;  // It also stands for older ones, from any block.
  };

  // One block's earlier looks.
  struct Reader {
    struct Look {
      uint64_t work;
      uint32_t repeats;  // Looks since that work, after the first.
      uint32_t denials;  // Looks in a row that were no polls, and were shown older bytes.
    };
    std::unordered_map<Address, Look> looks;
    uint64_t work = 0;  // Counts what a polling loop would not do.
  };

  void Post(Address line, Message message);
  // Has the core see older bytes, or has `order` learn from the stores that it sees. A load through
  // a reference cannot be shown other bytes, so it is `trusted` to be a poll.
  void Look(Core& core, Address begin, Address end, Site site, Pipe pipe, bool trusted,
            Reader& reader, PipeOrder& order);
  // Whether a read at this address or line of source belongs to a polling loop.
  bool IsPoll(Address address, Site site) const;

 private:
  struct Unseen {
    Address line;
    uint64_t mask;
    const Message* message;
  };

  // The stores to these bytes that nothing orders before the look, oldest first.
  void ListUnseen(const Core& core, Address begin, Address end, Pipe pipe, bool polls,
                  PipeOrder& order);

  uint64_t posted_ = 0;
  std::vector<Unseen> unseen_;
  std::unordered_map<Address, std::vector<Message>> by_line_;
  std::set<Address> polled_lines_;
  std::set<std::pair<const char*, int>> polling_sites_;
};

// Makes the core's current load see these older bytes, where `wanted` has their bits.
void ShowOlder(Core& core, Address line, const Overwritten& bytes, uint64_t wanted);

}  // namespace ascsim
