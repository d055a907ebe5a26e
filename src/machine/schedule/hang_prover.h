// Proves that the running cores of a launch will go round in a circle forever.
//
// What a launch does next depends only on the cores' stacks and saved registers, their local state,
// GM and the kernel's global variables. If all of that is the same after two different rounds, the
// rounds between them repeat without end. A bounded loop keeps its counter in one of those places,
// so it can never look like that.
//
// Comparing is slow, so it is done in probes: short runs of short rounds, which come ever more
// rarely. The constants decide how soon a hang is proved, and never whether a kernel is called one.
#pragma once

#include <cstdint>
#include <unordered_set>
#include <vector>

#include "machine/core.h"

namespace ascsim {

class HangProver {
 public:
  void Reset();
  // While true, cores pause often, and keep their stacks fit to be compared.
  bool probing() const { return probe_rounds_left_ != 0; }
  // Call it after each round, with the cores that are not waiting. True once a hang is proved.
  bool AfterRound(const std::vector<Core*>& running, const Runner::Activity& activity);

 private:
  bool HasRepeated(const std::vector<Core*>& running);

  uint32_t probes_ = 0;
  uint64_t suspicion_ = 0;
  uint64_t probe_rounds_left_ = 0;
  // Each level is looked at only when the one before has repeated, since it costs far more.
  std::unordered_set<uint64_t> stacks_;
  uint64_t repeated_stacks_ = 0;
  std::unordered_set<uint64_t> local_states_;
  std::unordered_set<uint64_t> whole_states_;
};

}  // namespace ascsim
