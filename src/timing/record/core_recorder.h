// Turns what one core does in a launch into steps.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "machine/core.h"
#include "machine/visibility/auto_sync.h"
#include "timing/record/recording.h"

namespace ascsim::timing {

// Gives GM addresses that do not depend on where the host put an allocation.
class DeviceAddresses {
 public:
  void Add(const Allocation& allocation);
  void Remove(const Allocation& allocation) { placed_.erase(allocation.begin); }
  // Nothing for an address outside device memory.
  std::optional<uint64_t> Find(Address address) const;

 private:
  std::map<Address, Range> placed_;
  uint64_t next_ = 0;
};

// Indexes here are the core's own, until the recorder merges the cores.
struct CoreRecord {
  std::vector<Step> steps;
  std::vector<Action> actions;
  std::vector<Site> sites;  // Of each action.
  std::vector<Channel> channels;
  bool completed = true;
  bool idle = true;  // Its tasks made no call that takes time.
};

class CoreRecorder {
 public:
  CoreRecorder(const Core& core, const DeviceAddresses& addresses);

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
  // Scalar accesses of one line that are not yet a step.
  struct Tally {
    Site site;
    uint64_t count;
  };
  using Key = std::vector<uint64_t>;
  struct KeyHash {
    size_t operator()(const Key& key) const;
  };

  void OnInstruction(const Instruction& instruction, const Footprint& footprint, Work work);
  void OnScalar(const ScalarEvent& event);
  void OnLook(const Look& look);
  void OnSync(const SyncEvent& event);

  template <typename Fill>
  void Emit(Site site, uint64_t value, Fill fill);
  void EmitEvent(Action::Kind kind, Unit unit, Site site, uint64_t value = 0,
                 Unit peer = Unit::kScalar, uint16_t flag = 0, bool from_queue = false);
  void EmitTallies();
  void DescribeOperands(const Instruction& instruction, const Footprint& footprint, Action& action);
  void Follow(Pipe pipe, uint32_t sequence, Site site);
  bool StandsAlone(size_t first_step) const;
  void Drain(Pipe pipe, Site site);
  uint64_t IndexOfChannel(Channel channel);

  const Core& core_;
  Address ub_begin_;
  const DeviceAddresses& addresses_;
  CoreRecord record_;
  Key key_;
  std::unordered_map<Key, uint32_t, KeyHash> known_;
  std::vector<Tally> tallies_;
  // The steps of each pipe's latest instructions, by sequence number, as a ring.
  std::array<std::array<size_t, AutoSync::kDepth>, kUnitCount> steps_of_work_{};
  std::optional<Turn> turn_;
};

}  // namespace ascsim::timing
