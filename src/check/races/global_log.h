// What a task did to GM. Races there are judged afterwards, so thread timing cannot affect them.
#pragma once

#include <vector>

#include "check/races/pipe_races.h"
#include "check/races/stored_values.h"

namespace ascsim {

struct GlobalAccess {
  enum class Kind : uint8_t {
    kPlain,
    kStaleRead,  // From a cache line that was filled before the task last synchronised.
    kWriteBack,  // A dirty cache line, which rewrites even the bytes that the task left alone.
  };

  Span span;
  PipeAccess work;
  Kind kind;
  bool clears;  // It stores integer zeros, as every core may do to prepare a barrier's workspace.
  uint32_t allocation;
  Moment moment;
  // What was complete before it. For a cached access, that is before its line was filled.
  PipeClock before;
  RemoteClock remote;
  StoredValue value{};
};

class GlobalLog {
 public:
  explicit GlobalLog(const Core& core) : core_(core) { accesses_.reserve(kFirstRoom); }

  void Add(GlobalAccess&& access);
  // The task has sent a flag or a signal.
  void NoteTold() { told_step_ = core_.moment().step; }
  // Reports races between the task's own pipes, and gives what other tasks could race with.
  std::vector<GlobalAccess> Finish();

  std::vector<RaceUnlessPolled> undecided;

 private:
  static constexpr size_t kFirstRoom = 64;
  static constexpr size_t kFirstLimit = 8192;

  void CheckPipes();
  // So that a loop over the same data needs memory for that data, and not for its turns.
  void DropRepeats();

  const Core& core_;
  std::vector<GlobalAccess> accesses_;
  size_t checked_ = 0;  // How many of them CheckPipes has judged.
  uint64_t told_step_ = 0;
  size_t limit_ = kFirstLimit;
};

}  // namespace ascsim
