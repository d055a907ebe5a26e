// Runs one core's tasks on a fiber, and is that core's side of the scheduler.
#pragma once

#include <csetjmp>
#include <cstdint>
#include <string>

#include "ascsim/isa/core_state.h"
#include "machine/finding.h"
#include "machine/schedule/core_status.h"
#include "machine/schedule/fiber.h"
#include "machine/schedule/loop_detector.h"
#include "machine/schedule/traps.h"

namespace ascsim {

class Core;

// What a core waits for. It may change only while every core stands still.
class Condition {
 public:
  virtual bool Holds() const = 0;
  virtual const char* Call() const = 0;      // "SyncAll"
  virtual std::string Describe() const = 0;  // "waits in SyncAll, which 3 of 4 cores have reached"

 protected:
  ~Condition() = default;
};

// Why a core has left its tasks unfinished.
enum class Ending : uint8_t { kNone, kFault, kExit, kCancelled, kStopped, kOutOfMemory };

class Runner {
 public:
  // What a core did between two pauses.
  struct Activity {
    uint32_t calls = 0;
    bool worked = false;      // It touched GM in a way that a polling loop mostly does not.
    bool progressed = false;  // Something changed that no StateHash covers.
  };

  explicit Runner(Core& core) : core_(core) {}

  const Moment& moment() const { return moment_; }
  Ending ending() const { return ending_; }
  // The line of the core's last call, or the one on which it was stopped.
  Site site() const { return status_->site(); }

  // These are for the core, on its fiber.
  void BeginTask(Task task);
  // Runs `body`. Whatever ends it early comes back here, and has been recorded by then.
  void Attempt(void (*body)(Core&));
  void Step(Site site) {
    ++moment_.step;
    status_->SetSite(site);
    if (--core_state.read_budget < 0) Yield();
  }
  static bool StepWouldPause() { return core_state.read_budget <= 0; }
  [[gnu::always_inline]] void StepWithoutPause() {
    --core_state.read_budget;
    ++moment_.step;
  }
  [[gnu::always_inline]] void StepWithoutPause(Site site) {
    StepWithoutPause();
    status_->SetSite(site);
  }
  // Gives the other cores a turn.
  void Yield();
  // Has `work` run while every core stands still, after that of the cores with lower numbers.
  template <typename Work>
  void InOrder(const Work& work) {
    RunInOrder([](const void* closure) { (*static_cast<const Work*>(closure))(); }, &work);
  }
  // Between these two, no other core runs.
  void PauseOthers();
  void ResumeOthers();
  void WaitUntil(const Condition& condition);

  // A read of GM that could see a flag. In a loop, it lets the other cores go first. Returns the
  // number of turns, as LoopDetector counts them.
  uint32_t NoteLook(uint64_t key, Site site) {
    const LoopDetector::Repeat repeat = loops.NoteRead(key);
    if (repeat.turns < kTurnsOfALoop) {
      activity_.worked = true;
    } else {
      NoteRead(site);
      if (repeat.since_resumed) Yield();
    }
    return repeat.turns;
  }
  // Any other copy to or from GM.
  void NoteWork(uint64_t key) {
    loops.NoteOther(key);
    activity_.worked = true;
  }
  // Step, with NoteLook or NoteWork. False, with nothing done, if either might pause.
  [[gnu::always_inline]] bool TryStepWithCopy(uint64_t place, bool looks, Site site) {
    if (StepWouldPause() || (looks && !loops.TryNoteFirstRead(place))) return false;
    StepWithoutPause(site);
    NoteWork(LoopDetector::KeyOf(place, site));
    return true;
  }
  void NoteRead(Site site) { last_read_ = site; }
  void NoteProgress() { activity_.progressed = true; }
  bool alone() const { return alone_; }  // The launch has no other core.

  // These leave the kernel without unwinding it: device code owns nothing that needs releasing.
  [[noreturn]] void Abandon(Ending why);
  [[noreturn]] void Abandon(const Trap& trap);
  [[noreturn]] void Exit(int status);
  // The watchdog's signal has come. Abandons a core that makes no calls, and so never pauses.
  void OnNudge(const Trap& trap);

  // The library's frames are ascsim's own, so they do not count against the chip's stack.
  void SetInLibrary(bool inside) { in_library_ = inside; }

  // A call whose frame lies below this address must be made inside a WatchedCall.
  Address watched_below() const { return watched_below_; }
  // One whose frame lies above this is also on an unobserved vector core.
  Address plain_above() const { return plain_above_; }
  Address observed_above() const { return observed_above_; }  // Likewise, on an observed one.

  // These are for the scheduler.
  void Start(void (*run_tasks)(void* core));
  // Runs until the core pauses or ends. False once it has ended.
  bool Resume(uint32_t phase, bool probing);
  void ServeRequest(uint32_t phase);
  // What the core still waits for, if anything.
  const Condition* Blocker() {
    if (condition_ != nullptr && condition_->Holds()) condition_ = nullptr;
    return condition_;
  }
  bool wants_solo() const { return wants_solo_; }
  bool waiting() const { return condition_ != nullptr; }
  Activity TakeActivity() { return std::exchange(activity_, {}); }
  // The core will end as soon as it is resumed.
  void Cancel();
  // Adds the kernel's frames and saved registers. False if the core paused with no WatchedCall.
  bool AddStackTo(StateHash& hash) const;
  // The last read of GM since probing began, or kNoSite.
  Site last_read() const { return last_read_; }
  int exit_status() const { return exit_status_; }

  LoopDetector loops;

 private:
  friend class WatchedCall;

  static constexpr uint32_t kTurnsOfALoop = 2;

  void RunInOrder(void (*work)(const void*), const void* closure);
  void Pause();
  void SetBuiltins() const;
  void WatchStack();
  void ExplainEnding();

  Core& core_;
  Moment moment_;
  CoreStatus* status_ = nullptr;
  Address watched_below_ = 0;
  Address plain_above_ = 0;
  Address observed_above_ = 0;
  Activity activity_;
  Site last_read_ = kNoSite;
  bool alone_ = false;
  bool probing_ = false;
  bool wants_solo_ = false;
  bool cancelled_ = false;
  bool stack_reported_ = false;
  bool in_library_ = false;
  Ending ending_ = Ending::kNone;
  int exit_status_ = 0;
  CoreState state_{};

  void (*work_)(const void*) = nullptr;
  const void* closure_ = nullptr;
  const Condition* condition_ = nullptr;

  Address kernel_frames_ = 0;  // During a WatchedCall, where the kernel's part of the stack begins.
  uint32_t pauses_in_call_ = 0;
  uint64_t nudged_at_step_ = 0;
  uint32_t nudges_ = 0;

  Fiber fiber_;
  std::jmp_buf exit_{};
  Trap trap_;
};

// Surrounds a call into the runtime while the scheduler probes for a hang, or when the kernel's
// stack is deep. `frame` lies below every register that the kernel needs back.
class WatchedCall {
 public:
  WatchedCall(Runner& runner, Address frame);
  ~WatchedCall();
  WatchedCall(const WatchedCall&) = delete;
  WatchedCall& operator=(const WatchedCall&) = delete;

 private:
  Runner& runner_;
};

// Wipes what the runtime has left below the caller's frame. The kernel's later frames would
// otherwise inherit counters from it, and never look the same twice.
void WipeDeadFrames();

// Just below the caller's frame.
Address StackPosition();

}  // namespace ascsim
