// Vector clocks: how much of each pipe's work is known to be complete.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "ascsim/isa/pipes.h"

namespace ascsim {

// No instruction runs on Pipe::kAll, so its entry counts the messages that a block has sent.
inline constexpr Pipe kMessages = Pipe::kAll;

struct PipeClock {
  std::array<uint32_t, kPipeCount> done{};

  uint32_t& operator[](Pipe pipe) { return done[IndexOf(pipe)]; }
  uint32_t operator[](Pipe pipe) const { return done[IndexOf(pipe)]; }
  void Join(const PipeClock& other) {
    for (int i = 0; i < kPipeCount; ++i) done[i] = std::max(done[i], other.done[i]);
  }
  bool Covers(const PipeClock& other) const {
    return std::equal(done.begin(), done.end(), other.done.begin(), std::greater_equal<>());
  }
};

// The same for other blocks. Immutable and shared, since it changes only when cores communicate.
class RemoteClock {
 public:
  RemoteClock() = default;
  RemoteClock(int32_t block, const PipeClock& clock);

  bool Knows(int32_t block, Pipe pipe, uint32_t sequence) const;
  RemoteClock Joined(const RemoteClock& other) const;
  bool IsSame(const RemoteClock& other) const { return entries_ == other.entries_; }

 private:
  struct Entry {
    int32_t block;
    PipeClock clock;
  };

  std::shared_ptr<const std::vector<Entry>> entries_;  // By block.
};

}  // namespace ascsim
