// How the checker and the time model see a run. They get footprints and synchronisation events,
// never operations by name, so a new instruction needs no code in either. They only read: a kernel
// does the same whichever of them watch it.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "ascsim/abi/core.h"
#include "machine/finding.h"
#include "machine/footprint.h"
#include "machine/launch.h"

namespace ascsim {

class Core;
struct CacheLine;

struct SyncEvent {
  enum class Kind : uint8_t {
    kSet,         // route, id
    kWait,        // route, id
    kDrain,       // route.from is the pipe, or Pipe::kAll
    kHandOver,    // route.to waits for the work of route.from, with no flag: unitFlag
    kAutoWait,    // S waits for the work of route.from whose sequence number is id
    kSignal,      // channel; route.from is the pipe whose completed work it publishes
    kAwait,       // channel; id is the number of signals that it waited for
    kFlushCache,  // after the write-backs that it causes
  };
  Kind kind;
  Route route;
  int32_t id;
  Site site;
  Channel channel{};
  bool from_queue = false;  // Made by a queue call rather than by hand.
};

// What an access to GM can be to other cores.
enum class Role : uint8_t {
  kData,
  kFlag,  // A store of at most one cache line, in a launch with several cores.
  kLook,  // A read that is small enough to be watching flags.
};

// A piece of work for one pipe.
struct Work {
  uint32_t sequence;  // Its number on that pipe, from 1.
  Role role = Role::kData;
};

// How a kernel makes a scalar access.
enum class Origin : uint8_t {
  kCall,       // A call of the API.
  kPointer,    // A raw pointer, which the compiler's auto-sync does not follow.
  kReference,  // A reference that an earlier call has given out.
};

struct ScalarEvent {
  const ScalarAccess& access;
  Work work;
  Moment moment;
  Origin origin = Origin::kCall;
  const void* stored = nullptr;     // The value of a store that bypasses the data cache.
  const CacheLine* line = nullptr;  // For an access through the data cache.
  bool filled = false;              // The line is new to the cache's model,
  bool fetched = false;             // or so old that the chip has had to fetch it again.
};

// What a read with Role::kLook meets. It is announced just before the read.
struct Look {
  uint64_t key;  // The same for the reads that one line of source makes of one address.
  Site site;
  Address address;
  uint32_t turns;         // See LoopDetector.
  bool withheld = false;  // It misses a store that another core has made,
  bool arrived = false;   // or is the first to see one.
  bool overdue = false;   // That came only after many misses, in turns that were not alike.
};

// Watches one task. Each call comes just before the thing happens, in program order. Tasks run on
// several threads at once.
class TaskObserver {
 public:
  virtual ~TaskObserver() = default;
  virtual void OnInstruction(const Instruction& instruction, const Footprint& footprint,
                             Work work) = 0;
  virtual void OnScalar(const ScalarEvent& event) = 0;
  // Follows an access through a reference, once it is known to have been a load or a store.
  virtual void OnSettled(const ScalarEvent& /*event*/) {}
  // A task's only observer may take accesses to one line of the data cache together, as a streak.
  // It is offered one in place of OnScalar or OnSettled, and declines by giving 0. Otherwise the
  // streak has this access, any stores and references to the line, and, if this is a read, like
  // reads of the bytes that it gives. Streaks end before the core pauses, and before the observer
  // hears of anything but other streaks, fills, evictions and scalar accesses to local memory.
  virtual uint64_t BeginStreak(const ScalarEvent& /*event*/) { return 0; }
  virtual void EndStreak(const CacheLine& /*line*/) {}
  // A dirty line leaves the data cache. With `at_end`, only because the kernel has returned.
  virtual void OnWriteBack(const CacheLine& /*line*/, Work /*work*/, bool /*at_end*/) {}
  virtual void OnLook(const Look& look) = 0;
  // Most events are flags between pipes, whose effect an observer can also read from PipeOrder.
  virtual bool WantsFlagsBetweenPipes() const { return true; }
  virtual void OnSync(const SyncEvent& /*event*/) {}
  // `completed` is false if something other than its own return ended the task.
  virtual void OnEnd(bool completed) = 0;
};

inline constexpr uint32_t kNoStream = 0;
inline constexpr uint32_t kAllStreams = UINT32_MAX;

// GM that the host's own code has used in place.
struct HostAccess {
  const Allocation* allocation;
  Span span;
  uint64_t element_bytes;
  Use use;
  bool feeds_result;  // See ASCSIM_READS_INTO_RESULT.
};

struct HostEvent {
  enum class Kind : uint8_t {
    kAllocate,          // allocation
    kFree,              // allocation, still live; with kAllStreams, after their work on it
    kWork,              // accesses, stream; announced once it is done
    kCopy,              // dst, src, bytes; stream is kNoStream if the host waits for it
    kSet,               // dst, bytes; stream likewise
    kSynchronize,       // stream, or kAllStreams
    kRecordEvent,       // event, stream
    kStreamWaitEvent,   // event, stream
    kSynchronizeEvent,  // event
  };
  Kind kind;
  Site site = kNoSite;
  uint32_t stream = kNoStream;
  uint32_t event = 0;
  const Allocation* allocation = nullptr;
  Address dst = 0;
  Address src = 0;
  uint64_t bytes = 0;
  const std::vector<HostAccess>* accesses = nullptr;
};

// Watches a process. All calls but Watch come one at a time.
class Observer {
 public:
  virtual ~Observer() = default;
  // A copy or set is announced before it is made, and again through AfterHost.
  virtual void OnHost(const HostEvent& event, std::vector<Finding>& findings) = 0;
  virtual void AfterHost(const HostEvent& /*event*/) {}
  virtual void BeginLaunch(const Launch& launch) = 0;
  // Called on the core's thread, as a task starts.
  virtual std::unique_ptr<TaskObserver> Watch(const Core& core) = 0;
  // `findings` holds the tasks' own, and may be added to or thinned out.
  virtual void EndLaunch(const Launch& launch, std::vector<Finding>& findings) = 0;
};

}  // namespace ascsim
