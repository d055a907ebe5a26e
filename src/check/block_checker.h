// Hands what one block does to the checks that care.
#pragma once

#include <optional>

#include "check/races/global_tracker.h"
#include "check/races/pipe_races.h"
#include "check/unwritten/taint_tracker.h"

namespace ascsim {

class BlockChecker final : public BlockObserver {
 public:
  BlockChecker(Core& core, LaunchTraffic& traffic, GlobalTaint& taint)
      : core_(core), ub_(core, Memory::kUb), global_(core, order_, traffic), taint_(core, taint) {}

  void OnInstruction(const Instruction& instruction, const Footprint& footprint) override;
  void OnScalar(const ScalarAccess& access) override;
  void OnSync(const SyncEvent& event) override;
  void OnEnd(bool completed) override;

 private:
  // A reference to UB from operator(), and what it held when it was handed out.
  struct Reference {
    ScalarAccess access;
    Moment moment;
    uint64_t value;
  };

  void CheckScalar(const ScalarAccess& access, const Moment& moment);
  // Decides whether the last reference was stored through.
  void SettleReference();

  Core& core_;
  PipeOrder order_;
  PipeShadow ub_;
  GlobalTracker global_;
  TaintTracker taint_;
  std::optional<Reference> reference_;
};

}  // namespace ascsim
