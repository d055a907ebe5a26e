// Vector clocks: how much of each pipe's work is known to be complete.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "ascsim/isa/pipes.h"

namespace ascsim {

// Seeing a flag that a copy wrote proves that copy complete, but no other copy of its pipe. So a
// block's messages to each line count as the work of one more block, on a pipe of their own.
inline constexpr Pipe kMessages = Pipe::kAll;
constexpr int64_t SenderOf(int32_t block, uint64_t address) {
  return static_cast<int64_t>(address / 64 << 17) | block;
}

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
  RemoteClock(int64_t block, const PipeClock& clock);

  const PipeClock& Of(int64_t block) const;
  bool Knows(int64_t block, Pipe pipe, uint32_t sequence) const {
    return Of(block)[pipe] >= sequence;
  }
  RemoteClock Joined(const RemoteClock& other) const;
  bool IsSame(const RemoteClock& other) const { return entries_ == other.entries_; }

 private:
  struct Entry {
    int64_t block;
    PipeClock clock;
  };

  std::shared_ptr<const std::vector<Entry>> entries_;  // By block.
};

}  // namespace ascsim
