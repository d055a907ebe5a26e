// One core of any kind: the parts that hold its state, and the tasks that it runs on them.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "machine/cube_state.h"
#include "machine/debugger.h"
#include "machine/event_flags.h"
#include "machine/finding_log.h"
#include "machine/launch.h"
#include "machine/memory/local_memories.h"
#include "machine/observer.h"
#include "machine/queues/buffers.h"
#include "machine/schedule/channels.h"
#include "machine/schedule/runner.h"
#include "machine/stale_state.h"

namespace ascsim {

class Visibility;
struct SharedState;

class Core {
 public:
  explicit Core(const Chip& chip);
  virtual ~Core();

  // The core that this thread is running, if any.
  static Core* Current() { return current_; }

  // Makes this the launch's core number `index`. Its tasks run as the runner is resumed.
  void Start(const Launch& launch, uint32_t index, SharedState& shared);

  const Launch& launch() const { return *launch_; }
  SharedState& shared() const { return *shared_; }
  uint32_t index() const { return index_; }
  Task task() const { return runner.moment().task; }
  const Moment& moment() const { return runner.moment(); }
  const CoreParts& parts() const { return parts_; }
  bool checking() const { return checking_; }
  // Whether the compiler orders scalar accesses with the other pipes, and vector instructions with
  // each other.
  bool auto_sync() const { return auto_sync_; }
  bool observed() const { return visibility_ != nullptr; }
  // These exist only while the core is observed.
  Visibility& visibility() { return *visibility_; }
  const Visibility& visibility() const { return *visibility_; }

  // Begins one of the kernel's calls. The core may pause here.
  void Step(Site site) {
    if (observed()) Settle();
    runner.Step(site);
  }
  void Announce(const SyncEvent& event) {
    if (observed()) AnnounceToObservers(event);
  }
  // A barrier on one pipe, or on all.
  void Drain(Pipe pipe, Site site) {
    if (pipe == Pipe::kAll || parts_.Has(pipe))
      Announce({SyncEvent::Kind::kDrain, {pipe, pipe}, 0, site});
  }
  // Makes every effect of the task so far visible to raw pointers and to other cores.
  virtual void Publish() = 0;

  // Findings. `fill` runs only for the first of its rule and sites; later ones are counted.
  template <typename Fill>
  void Report(Rule rule, Site site, Site other, Fill fill) const {
    if (Finding* finding = findings.AddOrCount(rule, site, other, moment())) {
      fill(*finding);
      TellDebugger(*finding);
    }
  }
  void ReportRange(const char* name, int64_t value, int64_t low, int64_t high, Site site) const;
  void ReportParameter(const char* message, Site site) const;
  Place Here(Site site, Pipe pipe, std::string note) const {
    return {site, task(), pipe, std::move(note)};
  }
  // "bytes 0..511 of ...", in whichever memory the view names.
  std::string Describe(const View& view, Address first, uint64_t bytes) const;

  // Adds all that decides what the core does next, apart from its stack and GM.
  void AddTo(StateHash& hash) const;

  Runner runner{*this};
  Registers registers;
  ModeUses mode_uses;
  CubeState cube;
  LocalMemories memories;
  Buffers buffers{*this};
  EventFlags flags;
  ChannelRounds rounds;
  mutable FindingLog findings;  // The one part that observers add to.

 protected:
  virtual void BeginTask() = 0;
  virtual void EndTask() = 0;

 private:
  friend class Runner;

  void RunTasks();
  void StartTask(Task task);
  void FinishTask();
  void Settle();
  void AnnounceToObservers(const SyncEvent& event);

  // Exported for the debugger.
  ASCSIM_EXPORT static ASCSIM_THREAD_LOCAL Core* current_ __asm__("ascsim_current_core");

  std::unique_ptr<Visibility> visibility_;
  const Launch* launch_ = nullptr;
  SharedState* shared_ = nullptr;
  uint32_t index_ = 0;
  CoreParts parts_;
  bool checking_ = false;
  bool auto_sync_ = false;
};

}  // namespace ascsim
