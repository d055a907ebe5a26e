// Chooses how a chain runs: in strips at first, and as generated code once it has proved common.
#pragma once

#include "exec/forward/chain/generated_loop.h"
#include "exec/simd/lookahead.h"

namespace ascsim {

// A tick is about as long as one of the kernel's calls. These many lanes take as long.
inline constexpr uint32_t kHeavyLanesPerTick = 64;
inline constexpr uint32_t kLightLanesPerTick = 256;

struct KnownChain;

// A chain, with its code if it has any. Code belongs to the process, so that every thread gains.
class ReadyChain {
 public:
  explicit ReadyChain(Chain chain);

  const Chain& chain() const { return chain_; }
  uint32_t TicksOf(uint64_t parts) const {
    return static_cast<uint32_t>(parts * lanes_per_part_ >> tick_shift_);
  }
  // The parts that take about so long, as many as a run may end at.
  uint32_t PartsIn(uint32_t ticks) const {
    return chain_.rows == 1 ? ticks << tick_shift_ : (ticks << tick_shift_) / lanes_per_part_ + 1;
  }

  // Comes before each run of the whole chain, and gives it code once that pays.
  void CountRun() {
    if (undecided_ != nullptr) Count();
  }
  // A stream must start at a multiple of 64 bytes, unless it is shorter than a vector.
  [[gnu::always_inline]] void Run(const ChainValues& values, uint64_t first, uint64_t end) const {
    const uint64_t whole = (end - first) & whole_vectors_;
    if (whole != 0) {
      const auto [ahead, step] =
          walks_ ? Lookahead::Share{}
                 : lookahead.Claim(whole * lanes_per_part_ >> turn_shift_, AddressOf(this));
      loop_(values, first, first + whole, ahead, step);
    }
    if (first + whole != end) RunStrips(chain_, values, first + whole, end);
  }

 private:
  void Count();

  Chain chain_;
  GeneratedLoop loop_ = nullptr;
  uint64_t whole_vectors_ = 0;  // A mask for a number of parts; 0 while there is no code.
  KnownChain* undecided_;
  uint32_t lanes_per_part_;
  uint8_t tick_shift_;
  uint8_t turn_shift_ = 0;  // From lanes to the turns that Lookahead counts.
  bool walks_;
};

// For tests. Returns how many loops have been generated so far.
enum class Generation : uint8_t { kWhenItPays, kAtOnce, kNever };
uint64_t GenerateLoops(Generation when);

// A ReadyChain is good for as long as these stay the same.
struct ChainSettings {
  LoopTarget target;
  Generation generation;

  bool operator==(const ChainSettings& other) const {
    return target == other.target && generation == other.generation;
  }
};
ChainSettings CurrentChainSettings();

}  // namespace ascsim
