// One vector core: its UB, registers and flags, and the fiber on which it runs its blocks.
#pragma once

#include <algorithm>
#include <csetjmp>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "machine/finding.h"
#include "machine/flags.h"
#include "machine/launch.h"
#include "machine/observer.h"
#include "machine/queues/buffers.h"
#include "machine/schedule/fiber.h"

namespace ascsim {

inline bool operator<(const Channel& a, const Channel& b) {
  return std::tie(a.scope, a.index) < std::tie(b.scope, b.index);
}

// A signal that the processor raised inside a kernel's own code.
struct Trap {
  int signal = 0;
  Address address = 0;
  Address instruction = 0;
};

// How much of the scheduler's patience a fruitless look uses up. A whole round uses at least
// kRound, so that a few cores get as long as one, and many do not take many times as long.
enum class PollWeight : uint8_t {
  kFlush = 0,  // It may belong to raw stores, which are not seen.
  kLoad = 1,
  kRound = 8,
  kCachedLoads = kRound,  // A sample that stands for a thousand.
};

class Core {
 public:
  // A NaN in every floating type, so that a result which depends on it cannot look right.
  static constexpr uint8_t kUnwrittenByte = 0xFF;

  struct OlderByte {
    Address address;
    uint8_t value;
  };

  explicit Core(uint32_t ub_bytes);
  virtual ~Core();

  // The core that this thread is running, if any.
  static Core* Current() { return current_; }

  const Launch& launch() const { return *launch_; }
  uint32_t index() const { return index_; }
  int32_t block() const { return moment_.block; }
  const Moment& moment() const { return moment_; }
  bool checking() const { return checking_; }
  bool observed() const { return !observers_.empty(); }
  int event_ids() const { return event_ids_; }
  void CountStep() { ++moment_.step; }

  template <typename Call>
  void Notify(Call call) {
    for (const auto& observer : observers_) call(*observer);
  }

  // Memory. UB holds a fixed pattern when a block first touches it, whatever ran before.
  Address ub_begin() const { return ub_.begin(); }
  uint32_t ub_bytes() const { return ub_bytes_; }
  bool ub_exposed() const { return ub_exposed_; }  // The block has a raw pointer to UB.
  View LocalView(uint64_t offset, uint64_t bytes);
  View RegisterView(uint32_t offset, uint32_t bytes);
  // "bytes 0..511 of ...", in whichever memory the view names.
  std::string Describe(const View& view, Address first, uint64_t bytes) const;

  // Synchronisation within the core.
  void Set(Route route, int id, bool from_queue, Site site);
  void Wait(Route route, int id, bool from_queue, Site site);
  void Drain(Pipe pipe, Site site) {
    if (observed()) NotifySync({SyncEvent::Kind::kDrain, {pipe, pipe}, 0, site});
  }
  void NotifySync(const SyncEvent& event);

  // Synchronisation between cores. InOrder pauses the core and has the scheduler run `work`, which
  // must not throw, while every core stands still.
  template <typename Work>
  void InOrder(const Work& work) {
    request_.work = [](const void* closure) { (*static_cast<const Work*>(closure))(); };
    request_.closure = &work;
    Pause();
  }
  uint32_t Signal(Channel channel, Pipe pipe, Site site);
  void Await(Channel channel, uint32_t signals, const char* what, Site site);
  uint32_t NextRound(Channel channel) { return rounds_[channel]++; }
  // A look at GM that may belong to a polling loop. True if it saw nothing new.
  bool NotePoll(Address address, uint64_t bytes, PollWeight weight, Site site);
  // A polling loop stores to the same few places, if at all.
  void NoteStore(Address address) { Remember(address); }
  void NoteProgress() { request_.progressed = true; }

  // Findings. `fill` runs only for the first of its rule and sites; later ones are counted.
  template <typename Fill>
  void Report(Rule rule, Site site, Site other, Fill fill) {
    if (Finding* finding = Tally(rule, site, other)) fill(*finding);
  }
  void ReportRange(const char* name, int64_t value, int64_t low, int64_t high, Site site);
  void ReportParameter(const char* message, Site site);
  Place Here(Site site, Pipe pipe, std::string note) const {
    return {site, block(), pipe, std::move(note)};
  }
  void Record(Finding finding);
  // Leaves the kernel without unwinding it: device code owns nothing that needs releasing.
  [[noreturn]] void Abandon();
  [[noreturn]] void Abandon(const Trap& trap);

  Registers registers;
  Flags flags;
  Buffers buffers{*this};
  std::string output;  // What the block has printed.
  // An observer may have the current load of GM see these in place of what memory holds. Later
  // entries win.
  std::vector<OlderByte> older_bytes;

 protected:
  virtual void BeginBlock() = 0;
  // Makes every effect of the block so far visible to other cores.
  virtual void Publish() = 0;
  virtual void EndBlock() = 0;

  bool ub_exposed_ = false;

 private:
  friend class Scheduler;

  // What a paused core asks of the scheduler.
  struct Request {
    void (*work)(const void*) = nullptr;
    const void* closure = nullptr;
    const Channel* signalled = nullptr;
    const Channel* awaited = nullptr;
    uint32_t signals = 0;
    const char* what = "";
    Site site = kNoSite;
    PollWeight poll_weight = PollWeight::kFlush;
    bool progressed = false;
    bool cancelled = false;
  };

  struct Tallied {
    Rule rule;
    Site site;
    Site other;
    size_t index;
  };

  struct Printed {
    int32_t block;
    std::string text;
  };

  void Start(const Launch& launch, uint32_t index);
  bool Resume();
  void Pause();
  void RunBlocks();
  bool RunBody();
  void FinishBlock(bool completed);
  // False if it was among the recent ones. Anything else is progress.
  bool Remember(uint64_t hash);
  Finding* Tally(Rule rule, Site site, Site other);
  void WarnOfSystemId(Route route, int id, Site site);
  void ReportSetTwice(Route route, int id, Site site);
  [[noreturn]] void FailWait(Route route, int id, bool from_queue, Site site);

  static ASCSIM_THREAD_LOCAL Core* current_;

  std::vector<std::unique_ptr<BlockObserver>> observers_;
  Moment moment_;
  bool checking_ = false;
  int event_ids_ = 0;
  const Launch* launch_ = nullptr;
  uint32_t index_ = 0;
  uint32_t ub_bytes_;
  uint64_t ub_prepared_ = 0;
  Mapping ub_;
  alignas(kBlockBytes) uint8_t register_file_[kRegisterFileBytes] = {};
  Fiber fiber_;
  CoreState state_{};
  Request request_;
  std::jmp_buf exit_{};
  Trap trap_;
  bool faulted_ = false;
  std::map<Channel, uint32_t> rounds_;
  std::vector<uint64_t> polls_;  // Hashes of what recent polls saw.
  std::vector<Finding> findings_;
  std::vector<Tallied> tallied_;
  std::vector<Printed> printed_;
};

std::string EventName(Route route);

}  // namespace ascsim
