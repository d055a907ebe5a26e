// Overlaps the host's memory traffic with its arithmetic, as double buffering does on the chip.
//
// Loads that walk through GM tell which tile comes next, and the lane kernels prefetch a little of
// it on each turn of their loops. It is only a hint, so the cores of a thread can share it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "ascsim/isa/core_state.h"
#include "ascsim/isa/instruction.h"

namespace ascsim {

// On AMD's processors, prefetching slows a loop that is already at the memory limit by a fifth.
inline const bool kPrefetchingHelpsStreams = [] {
#if defined(__x86_64__)
  __builtin_cpu_init();
  return __builtin_cpu_is("amd") == 0;
#else
  return true;
#endif
}();

// A turn is the time in which a light loop does two vectors, or a heavy one a single vector.
class Lookahead {
 public:
  // What the checker takes over a queue's call, and over an instruction.
  static constexpr uint64_t kTurnsOfQueueCall = 16;
  static constexpr uint64_t kTurnsOfInstruction = 32;

  // Prefetch at `first`, and `step` bytes further on each turn.
  struct Share {
    Address first;
    uint64_t step;

    template <int kTurns>
    [[gnu::always_inline]] void Prefetch() {
      __builtin_prefetch(reinterpret_cast<const void*>(std::exchange(first, first + step)), 0, 2);
      if constexpr (kTurns > 1) Prefetch<kTurns - 1>();
    }
  };

  void NoteLoad(Address first, uint64_t bytes) {
    if (bytes < kSmallestTileBytes) return;
    const Address next = first + bytes;
    loaded_ += bytes;
    for (Stream& stream : streams_) {
      if (stream.tile != first) continue;
      // Asking faster than memory answers only stalls, so spread it over most of a tile's work.
      const uint64_t step = (loaded_ - stream.loaded) * 5 / 4 / (turns_ - stream.turns + 1) + 1;
      stream = {next, next, next + bytes, std::min(step, kLineBytes), loaded_, turns_};
      return;
    }
    streams_[newest_++ % kStreams] = {next, 0, 0, 0, loaded_, turns_};
  }

  // For a loop of `turns` turns. If nothing is due, it stays at `otherwise`.
  Share Claim(uint64_t turns, Address otherwise) {
    turns_ += turns;
    for (Stream& stream : streams_) {
      if (stream.fetched >= stream.end) continue;
      return {std::exchange(stream.fetched, stream.fetched + turns * stream.step), stream.step};
    }
    return {otherwise, 0};
  }

  // Keeps memory busy while the runtime keeps its books, which no loop can do.
  void Burst(uint64_t turns) {
    const auto [first, step] = Claim(turns, 0);
    for (Address at = first, end = first + turns * step; at < end; at += kLineBytes)
      __builtin_prefetch(reinterpret_cast<const void*>(at), 0, 2);
  }

 private:
  static constexpr uint64_t kLineBytes = 64;
  static constexpr uint64_t kSmallestTileBytes = 1024;
  static constexpr unsigned kStreams = 4;

  struct Stream {
    Address tile;  // Where the next load should start.
    Address fetched;
    Address end;
    uint64_t step;
    uint64_t loaded;  // This and `turns` are the totals at its last load.
    uint64_t turns;
  };
  Stream streams_[kStreams];
  unsigned newest_;
  uint64_t loaded_;
  uint64_t turns_;
};

inline ASCSIM_THREAD_LOCAL Lookahead lookahead;

}  // namespace ascsim
