// A chain that streams to GM, a slice at a time, between the work that follows it. The host's
// memory is then busy while the processor is, much as MTE3 works beside the other pipes.
#pragma once

#include "exec/forward/byte_range.h"
#include "exec/forward/chain/chain_runner.h"

namespace ascsim {

class BackgroundStore {
 public:
  // To be filled in, and then begun, while nothing is under way.
  ChainValues& values() { return values_; }
  void Begin(const ReadyChain& ready);
  [[gnu::always_inline]] void Advance(uint64_t ticks) {
    if ((now_ += ticks) >= due_) RunSlices();
  }
  // Runs another chain in full, in pieces between the slices.
  void RunBeside(const ReadyChain& other, const ChainValues& values);
  void Finish() {
    if (due_ != kNever) RunRest();
  }
  // Comes before anything else reads the GM.
  void FinishBefore(const ByteRange& range) {
    if (written_.Overlaps(range)) RunRest();
  }

 private:
  static constexpr uint64_t kNever = UINT64_MAX;

  void RunSlices();
  void RunRest();

  uint64_t now_ = 0;
  uint64_t due_ = kNever;
  ByteRange written_{};  // Empty while it is idle.
  const ReadyChain* ready_ = nullptr;
  uint64_t done_ = 0;  // Parts.
  uint64_t slice_parts_ = 0;
  uint64_t ticks_per_slice_ = 0;
  uint64_t begun_at_ = 0;
  ChainValues values_{};
  Address last_read_[Chain::kMostSteps] = {};
};

}  // namespace ascsim
