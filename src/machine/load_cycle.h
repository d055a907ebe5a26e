// Notices a core that loads the same few addresses round and round, as a polling loop does.
#pragma once

#include <cstdint>
#include <utility>

#include "ascsim/isa/instruction.h"

namespace ascsim {

class LoadCycle {
 public:
  // How many times in a row the same addresses have come round.
  uint32_t laps() const { return laps_; }
  void Break() { laps_ = 0; }

  void Add(Address address) {
    sum_ += address;
    if (address != start_ && --left_ != 0) return;
    laps_ = address == start_ && sum_ == last_sum_ ? laps_ + 1 : 0;
    last_sum_ = std::exchange(sum_, 0);
    start_ = address;
    left_ = kLongestLap;
  }

 private:
  static constexpr uint32_t kLongestLap = 64;

  Address start_ = 0;
  uint64_t sum_ = 0;
  uint64_t last_sum_ = 0;
  uint32_t left_ = 1;
  uint32_t laps_ = 0;
};

}  // namespace ascsim
