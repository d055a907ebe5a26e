// Races between the pipes of one core, exact to the byte.
#pragma once

#include <array>

#include "check/interval_map.h"
#include "check/order/pipe_order.h"
#include "machine/core.h"

namespace ascsim {

// One piece of work's use of some memory.
struct PipeAccess {
  Site site = kNoSite;
  uint32_t sequence = 0;  // 0 for none.
  Pipe pipe = Pipe::kS;
  Use use = Use::kRead;
  bool flag = false;  // It sends a flag in GM, or polls one. Those two are meant to overlap.
};

// For each byte, the last write and each pipe's last read since.
class PipeShadow {
 public:
  PipeShadow(Core& core, Memory memory)
      : core_(core), memory_(memory), auto_sync_(core.launch().kernel.auto_sync) {}

  // Reports earlier accesses that conflict with this one and are not in `before`.
  void Check(Address begin, Address end, const PipeAccess& access, const PipeClock& before,
             const Moment& moment);
  void Record(Address begin, Address end, const PipeAccess& access);
  // Under automatic synchronisation a scalar access cannot race: it waits for what it depends on.
  void AwaitDependencies(Address begin, Address end, Use use, PipeOrder& order) const;

 private:
  static constexpr std::array<Pipe, 4> kVectorCorePipes = {Pipe::kS, Pipe::kV, Pipe::kMte2,
                                                           Pipe::kMte3};

  struct Cell {
    PipeAccess write;
    std::array<PipeAccess, kVectorCorePipes.size()> reads;
  };

  template <typename Visit>
  void ForEachConflict(Address begin, Address end, Use use, Visit visit) const;
  bool OrderedWithoutFlags(Pipe earlier, Pipe later) const;
  void Report(Address begin, Address end, const PipeAccess& earlier, const PipeAccess& later,
              const Moment& moment);

  Core& core_;
  Memory memory_;
  bool auto_sync_;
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
