// Overlaps the host's memory traffic with its arithmetic, as double buffering does on the chip.
//
// Loads that walk through GM tell which tile comes next, and the lane kernels prefetch a little of
// it on each turn of their loops. It is only a hint, so the cores of a thread can share it.
#pragma once

#include <cstdint>

#include "ascsim/isa/core_state.h"
#include "ascsim/isa/instruction.h"

namespace ascsim {

class Lookahead {
 public:
  static constexpr uint64_t kLineBytes = 64;

  void NoteLoad(Address first, uint64_t bytes) {
    if (bytes < kSmallestTileBytes) return;
    const Address next = first + bytes;
    for (Stream& stream : streams_) {
      if (stream.tile != first) continue;
      stream = {next, next, next + bytes};
      return;
    }
    streams_[newest_++ % kStreams] = {next, 0, 0};
  }

  // Where to prefetch `lines` lines from, or `otherwise` if nothing is due.
  Address Claim(uint64_t lines, Address otherwise) {
    for (Stream& stream : streams_) {
      if (stream.fetched >= stream.end) continue;
      stream.fetched += lines * kLineBytes;
      return stream.fetched - lines * kLineBytes;
    }
    return otherwise;
  }

 private:
  static constexpr uint64_t kSmallestTileBytes = 1024;
  static constexpr unsigned kStreams = 4;

  struct Stream {
    Address tile;  // Where the next load should start.
    Address fetched;
    Address end;
  };
  Stream streams_[kStreams];
  unsigned newest_;
};

inline ASCSIM_THREAD_LOCAL Lookahead lookahead;

}  // namespace ascsim
