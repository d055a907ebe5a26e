// Turns what one core does in a launch into steps.
#pragma once

#include <array>
#include <map>
#include <optional>

#include "machine/core.h"
#include "machine/visibility/auto_sync.h"
#include "timing/record/device_addresses.h"
#include "timing/record/scalar_tallies.h"

namespace ascsim::timing {

class CoreRecorder {
 public:
  CoreRecorder(const Core& core, const DeviceAddresses& addresses)
      : core_(core), addresses_(addresses), record_(core.task().kind) {}

  // Begins the core's next task. The observer refers to this recorder.
  std::unique_ptr<TaskObserver> Watch();
  CoreRecord& record() { return record_; }

 private:
  class TaskRecorder;

  // Where a turn of a loop began whose look missed a store.
  struct Turn {
    uint64_t key;
    size_t first_step;
  };

  void OnInstruction(const Instruction& instruction, const Footprint& footprint, Work work);
  void OnScalar(const ScalarEvent& event);
  void OnLook(const Look& look);
  void OnSync(const SyncEvent& event);
  void OnEnd(size_t first_step, bool completed);

  uint8_t NextOrdinal(const Instruction& instruction);
  bool IsStillInL1(const Step& load);
  bool JoinsLastLoad(uint32_t action, Site site);
  void EmitEvent(Action::Kind kind, Unit unit, Site site, uint64_t value = 0,
                 Unit peer = Unit::kScalar, uint16_t flag = 0, bool from_queue = false);
  void Follow(Unit unit, uint32_t sequence, Site site);
  bool StandsAlone(size_t first_step) const;
  void Drain(Pipe pipe, Site site);
  uint64_t IndexOfChannel(Channel channel);

  const Core& core_;
  const DeviceAddresses& addresses_;
  CoreRecord record_;
  ScalarTallies tallies_{record_};
  // The steps of each pipe's latest instructions, by sequence number, as a ring.
  std::array<std::array<size_t, AutoSync::kDepth>, kUnitCount> steps_of_work_{};
  std::optional<Turn> turn_;
  std::map<LocalAddress, Step> loads_of_matmul_;  // The latest to each place in L1.
  Site library_site_ =
      kNoSite;  // Of the library call that issued the last instruction, if one did.
  uint8_t ordinal_ = 0;
  // Whether a barrier on the pipe would be one that the chip executes.
  std::array<bool, kUnitCount> needs_barrier_{};
  bool checkers_barrier_ = false;
};

}  // namespace ascsim::timing
