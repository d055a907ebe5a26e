// What a task did to GM. Races there are judged afterwards, so thread timing cannot affect them.
#pragma once

#include <optional>
#include <vector>

#include "check/races/sweeps.h"

namespace ascsim {

class GlobalLog {
 public:
  explicit GlobalLog(const Core& core) : core_(core) {}

  void Add(GlobalAccess&& access) {
    if (!sweeps_ || access.work.pipe == Pipe::kS || !sweeps_->Add(access)) List(std::move(access));
  }
  // The task has sent a flag or a signal.
  void NoteTold() { told_step_ = core_.moment().step; }
  // Reports races between the task's own pipes, and gives what other tasks could race with.
  std::vector<GlobalAccess> Finish();

  std::vector<RaceUnlessPolled> undecided;

 private:
  static constexpr size_t kFirstRoom = 64;
  static constexpr size_t kFirstLimit = 8192;

  // Changes to the long form, in which each access has an entry.
  void ListSweeps();
  void List(GlobalAccess&& access);
  void CheckPipes();
  // So that a loop over the same data needs memory for that data, and not for its turns.
  void DropRepeats();

  const Core& core_;
  std::optional<Sweeps> sweeps_{std::in_place};  // The whole log, for as long as it fits.
  std::vector<GlobalAccess> accesses_;
  size_t checked_ = 0;  // How many of them CheckPipes has judged.
  uint64_t told_step_ = 0;
  size_t limit_ = kFirstLimit;
};

}  // namespace ascsim
