// Hands what one task does to the checks that care.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "check/races/global_tracker.h"
#include "check/races/local_shadow.h"
#include "check/unwritten/taint_tracker.h"

namespace ascsim {

class TaskChecker final : public TaskObserver {
 public:
  TaskChecker(const Core& core, LaunchTraffic& traffic, GlobalTaint& taint)
      : core_(core), global_(core, traffic), taint_(core, taint) {}

  void OnInstruction(const Instruction& instruction, const Footprint& footprint,
                     Work work) override;
  void OnScalar(const ScalarEvent& event) override;
  void OnSettled(const ScalarEvent& event) override;
  uint64_t BeginStreak(const ScalarEvent& event) override;
  void EndStreak(const CacheLine& line) override;
  void OnWriteBack(const CacheLine& line, Work work, bool at_end) override;
  void OnLook(const Look& look) override { global_.OnLook(look); }
  bool WantsFlagsBetweenPipes() const override { return false; }
  void OnSync(const SyncEvent& event) override;
  void OnEnd(bool completed) override {
    taint_.Publish();
    global_.End(completed);
  }

 private:
  // An instruction with an identity has been found to be sound in UB.
  struct Verdict {
    uint64_t identity = UINT64_MAX;
    uint64_t generation = 0;
    std::array<LocalShadow::Note*, 3> notes{};
    std::array<Use, 3> uses{};
    uint8_t count = 0;  // Of different operands in UB.
  };

  // Verdicts hold while this stays the same.
  uint64_t Generation() const;
  void JudgeAgain(const Verdict& verdict, const Instruction& instruction,
                  const Footprint& footprint, Work work);
  void Judge(const Instruction& instruction, const Footprint& footprint, Work work);
  // Null for a memory that needs none.
  LocalShadow* ShadowOf(Memory memory);
  void LogGlobalSpan(const Instruction& instruction, const Span& span, Work work);

  const Core& core_;
  std::array<std::unique_ptr<LocalShadow>, kMemoryCount> shadows_;  // Of the local memories.
  GlobalTracker global_;
  TaintTracker taint_;
  std::vector<Verdict> verdicts_;
  const uint64_t first_step_ = core_.moment().step;
};

}  // namespace ascsim
