// L2 and HBM, which all cores share. Each serves pieces of copies in the order that they arrive.
#pragma once

#include "timing/model/l2_cache.h"
#include "timing/model/line_holds.h"
#include "timing/model/parameters.h"
#include "timing/model/prices.h"

namespace ascsim::timing {

// A copy in progress. Times are in cycles.
struct Transfer {
  const Action* action = nullptr;
  const PortPrice* port = nullptr;
  bool bypasses_l2 = false;
  uint64_t address = 0;
  double next = 0;  // When its next piece, or the pipe's next copy, can start.
  uint32_t burst = 0;
  uint64_t offset = 0;  // Within the burst.
  double arrival = 0;   // When all pieces so far are complete.
  uint64_t straddled_bytes = 0;

  bool Done() const { return burst == action->bursts; }
};

struct Traffic {
  uint64_t loaded_bytes = 0;
  uint64_t stored_bytes = 0;
  uint64_t hit_bytes = 0;  // In whole sectors, as the next three.
  uint64_t missed_bytes = 0;
  uint64_t hbm_written_bytes = 0;
  double hbm_cycles = 0;
  double l2_cycles = 0;
};

class MemorySystem {
 public:
  // With `aligned`, every burst is priced as if it started on a line.
  MemorySystem(const Parameters& parameters, L2Cache& l2, bool aligned);

  // Moves the next piece. Calls must come in order of `transfer.next`.
  void Serve(Transfer& transfer, uint32_t core);
  const Traffic& traffic() const { return traffic_; }

 private:
  struct Piece {
    uint64_t rounded_bytes = 0;    // Its bursts, rounded up to sectors.
    uint64_t sector_bytes = 0;     // The sectors that they touch.
    uint64_t shifted_sectors = 0;  // Those of bursts that reach into one more than they need.
    double charged_bytes = 0;
    L2Cache::Effect effect;
  };

  void Gather(Transfer& transfer, Piece& piece);
  void TakeBursts(Transfer& transfer, uint64_t bytes, uint32_t count, Piece& piece);
  template <typename HoldUntil>
  void TakeLines(uint32_t core, HoldUntil hold_until);
  double TakeTurns(uint32_t core, double served);
  double ContendedShare(uint32_t core, double now);
  double LoadedLatency(double now, double hbm_cycles);

  const Parameters& parameters_;
  L2Cache& l2_;
  bool aligned_;
  double l2_latency_, hbm_latency_, loaded_latency_;
  double l2_cycles_per_byte_, read_cycles_per_byte_, write_cycles_per_byte_;
  double l2_free_ = 0;
  double hbm_free_ = 0;
  double recent_work_ = 0;
  double recent_at_ = 0;
  LineHolds holds_;
  std::vector<Range> taken_;  // What the current piece needs to itself.
  Traffic traffic_;
};

}  // namespace ascsim::timing
