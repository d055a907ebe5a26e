// Chooses how a chain runs: in strips at first, and as generated code once it has proved common.
#pragma once

#include <array>

#include "exec/forward/generated_loop.h"

namespace ascsim {

struct KnownChain;

// A chain, with its code if it has any.
struct ReadyChain {
  // A stream must start at a multiple of 64 bytes, unless it is shorter than a vector.
  void Run(uint64_t first, uint64_t end) const;

  Chain chain{};
  GeneratedLoop loop = nullptr;
  uint32_t vector_lanes = 0;
  uint32_t turn_lanes = 0;      // As Lookahead counts turns.
  KnownChain* known = nullptr;  // The next chain in this place is mostly the same.
};

class LoopFinder {
 public:
  // Counts one more run of the chain, and gives it code if that pays.
  void Prepare(ReadyChain& ready);

 private:
  // Null once the process has met too many different chains.
  KnownChain* Find(const Chain& chain, LoopTarget target, KnownChain* last);

  // By hash. They belong to the process, so that every core gains from one core's code.
  std::array<KnownChain*, 256> recent_{};
};

// For tests. Returns how many loops have been generated so far.
enum class Generation : uint8_t { kWhenItPays, kAtOnce, kNever };
uint64_t GenerateLoops(Generation when);

}  // namespace ascsim
