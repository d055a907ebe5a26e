// Races between the pipes of one core, exact to the byte.
#pragma once

#include <array>

#include "check/interval_map.h"
#include "machine/core.h"
#include "machine/visibility/clocks.h"

namespace ascsim {

// One piece of work's use of some memory.
struct PipeAccess {
  Site site = kNoSite;
  uint32_t sequence = 0;  // 0 for none.
  Pipe pipe = Pipe::kS;
  Use use = Use::kRead;
  Role role = Role::kData;
  bool raw = false;  // It is made through a raw pointer.
};

// A race between a core's own flag and its look at that flag, unless the look proves to be a poll.
struct RaceUnlessPolled {
  Finding finding;
  Site look;
  Address address;
};

// For each byte of one memory, the last write and each pipe's last read since.
class PipeShadow {
 public:
  PipeShadow(const Core& core, Memory memory) : core_(core), memory_(memory) {}

  // Reports earlier accesses that conflict with this one and are not in `before`.
  void Check(Address begin, Address end, const PipeAccess& access, const PipeClock& before,
             const Moment& moment);
  // Whether Check would find anything.
  bool MayRace(Address begin, Address end, const PipeAccess& access, const PipeClock& before) const;
  void Record(Address begin, Address end, const PipeAccess& access);
  // A raw load has returned before S issues anything that could overwrite its bytes.
  bool Keeps(const PipeAccess& access) const {
    return Writes(access.use) || !access.raw || !core_.auto_sync();
  }
  bool OrderedWithoutFlags(Pipe earlier, Pipe later) const {
    return earlier == later && (later == Pipe::kS || (later == Pipe::kV && core_.auto_sync()));
  }

  std::vector<RaceUnlessPolled> undecided;

 private:
  // No memory is read by more pipes than this.
  static constexpr size_t kMaxReaders = 4;

  struct Cell {
    PipeAccess write;
    std::array<PipeAccess, kMaxReaders> reads;
  };

  template <typename Visit>
  void ForEachRace(Address begin, Address end, const PipeAccess& access, const PipeClock& before,
                   Visit visit) const;
  void Report(Address begin, Address end, const PipeAccess& earlier, const PipeAccess& later,
              const Moment& moment);

  const Core& core_;
  Memory memory_;
  std::vector<Pipe> readers_;  // The pipe of each of a cell's reads.
  IntervalMap<Cell> cells_;
  // So that a race counts once for an instruction, in however many pieces the bytes lie.
  uint64_t reported_step_ = 0;
  int reported_line_ = 0;
};

inline const char* VerbOf(Use use) {
  if (use == Use::kAtomic) return "atomically updates";
  return Writes(use) ? "writes" : "reads";
}

}  // namespace ascsim
