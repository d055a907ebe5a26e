// Chooses when and how chains run: like ones together, in strips at first, and as generated code
// once they have proved common.
#pragma once

#include <array>

#include "exec/forward/chain.h"

namespace ascsim {

class ChainRunner {
 public:
  // The chain to fill in before Run or RunLater.
  Chain& next() { return chains_[next_]; }
  void Run() {
    CatchUp();
    RunNow(next(), nullptr);
  }
  // For a chain that only streams to GM. Those of a tile loop wait to run back to back, because
  // memory is slow to get going again after each pause.
  void RunLater();
  // Call it before anything else touches memory.
  void CatchUp() {
    if (waiting_ != 0) RunWaiting();
  }

 private:
  struct Known;

  bool Join(const Chain& chain);
  void RunWaiting();
  // `advances` tells where the following chain's addresses are, if that is known.
  void RunNow(const Chain& chain, const uint64_t* advances);
  // Null once the process has met too many different chains.
  Known* Find(const Chain& chain);

  Chain chains_[2] = {};  // The other one waits,
  int next_ = 0;
  uint64_t waiting_ = 0;                       // this many times,
  uint64_t advances_[Chain::kMostSteps] = {};  // each with its addresses this much further on.
  // By hash. They belong to the process, so that every core gains from one core's code.
  std::array<Known*, 32> recent_{};
};

// For tests. Returns how many loops have been generated so far.
enum class Generation : uint8_t { kWhenItPays, kAtOnce, kNever };
uint64_t GenerateLoops(Generation when);

}  // namespace ascsim
