// A chain that streams to GM, a slice at each of the calls that follow it. The host's memory then
// works while the runtime keeps its books, much as MTE3 works beside the other pipes.
#pragma once

#include "exec/forward/byte_range.h"
#include "exec/forward/chain_runner.h"

namespace ascsim {

class BackgroundStore {
 public:
  bool busy() const { return next_step_ != kIdle; }

  // To be filled in, and then begun, while nothing is under way. Steps are the core's count of
  // calls.
  ReadyChain& next() { return ready_; }
  void Begin(uint64_t step);
  void Advance(uint64_t step) {
    if (step >= next_step_) RunSlice(step);
  }
  void Finish() {
    if (busy()) RunRest();
  }
  // Comes before anything else touches the bytes.
  void FinishBefore(const ByteRange& range, bool writes) {
    for (int i = writes ? 0 : first_written_; i < range_count_; ++i) {
      if (ranges_[i].Overlaps(range)) return RunRest();
    }
  }
  void FinishBefore(const Chain& other);

 private:
  static constexpr uint64_t kIdle = UINT64_MAX;

  void RunSlice(uint64_t step);
  void RunRest();

  uint64_t next_step_ = kIdle;
  int range_count_ = 0;  // 0 while it is idle.
  int first_written_ = 0;
  uint64_t done_ = 0;  // Lanes.
  uint64_t slice_lanes_ = 0;
  uint64_t steps_per_slice_ = 0;
  uint64_t begun_at_ = 0;
  ByteRange ranges_[Chain::kMostSteps] = {};  // What it reads, and then what it writes.
  ReadyChain ready_;
};

}  // namespace ascsim
