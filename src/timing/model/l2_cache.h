// What L2 holds. It lasts from launch to launch.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "timing/model/stripes.h"
#include "timing/record/recording.h"

namespace ascsim::timing {

// Write-back, and made of parts that each take some of all addresses. Within a part, the line that
// came first leaves first. The parts have room for unequal shares, so a working set that outgrows
// L2 loses its hits gradually.
class L2Cache {
 public:
  explicit L2Cache(uint64_t bytes = 0) : capacity_(bytes / kLineBytes) {}

  // The parts can use from `least_share` to all of their room. Only the first call counts.
  void Divide(double least_share);

  // Accesses add to it.
  struct Effect {
    uint64_t missed_sectors = 0;
    uint64_t missed_lines = 0;          // Those that lack any of their sectors.
    uint64_t written_back_sectors = 0;  // To make room.
  };

  // Accesses the bytes, and keeps them.
  [[gnu::always_inline]] void Fill(uint64_t address, uint64_t bytes, bool writes, Effect& effect) {
    ForEachStripe(address, bytes, [&](uint64_t index, Sectors sectors) {
      Stripe& stripe = stripes_[index];
      if (writes) stripe.dirty |= sectors;
      if ((sectors & ~stripe.held) != 0) Admit(index, stripe, sectors, effect);
    });
  }

  // The same, keeping nothing. A read still finds what is there, and a write makes that stale.
  void Pass(uint64_t address, uint64_t bytes, bool writes, Effect& effect);

  // Brings it to the state that the record's launch starts from.
  void Prepare(const Record& record, bool cold);
  // Whether that launch's kernel has run before, and left its code behind.
  bool holds_code() const { return holds_code_; }

 private:
  static constexpr int kPartBits = 5;
  static constexpr size_t kParts = size_t{1} << kPartBits;

  struct Stripe {
    Sectors held;
    Sectors dirty;
    Sectors resident;  // The lines that take up room, even if they hold nothing any more.

    void Drop(Sectors sectors) {
      held &= ~sectors;
      dirty &= ~sectors;
    }
  };
  // Lines of one stripe that came together, and leave together.
  struct Arrival {
    uint64_t stripe;
    Sectors lines;
  };
  struct Part {
    uint64_t room = 0;
    uint64_t held = 0;
    std::vector<Arrival> arrivals;
    size_t oldest = 0;  // Those before it have left.
  };

  void Admit(uint64_t index, Stripe& stripe, Sectors sectors, Effect& effect);
  void MakeRoom(Part& part, Effect& effect);

  uint64_t capacity_;
  StripeTable<Stripe> stripes_;
  std::array<Part, kParts> parts_;
  std::vector<size_t> kernels_;  // The hashes of their names, sorted.
  bool holds_code_ = false;
};

}  // namespace ascsim::timing
