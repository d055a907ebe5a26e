// How the checker and the time model see a run. They get footprints and synchronisation events,
// never operations by name, so a new instruction needs no code in either.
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

struct SyncEvent {
  enum class Kind : uint8_t {
    kSet,         // route, id
    kWait,        // route, id
    kDrain,       // route.from is the pipe, or Pipe::kAll
    kSignal,      // channel; route.from is the pipe whose completed work it publishes
    kAwait,       // channel; id is the number of signals that it waited for
    kFlushCache,  // channel.scope is an address in the line, or 0 for every line
  };
  Kind kind;
  Route route;
  int32_t id;
  Site site;
  Channel channel{};
  bool from_queue = false;  // Made by a queue call rather than by hand.
};

// Watches one block. Each call comes just before the thing happens, in program order. Blocks run on
// several threads at once, except while Core::InOrder runs its work: then nothing else does.
// Signals, cache flushes, uncached accesses and ordered footprints always come that way.
class BlockObserver {
 public:
  virtual ~BlockObserver() = default;
  virtual void OnInstruction(const Instruction& instruction, const Footprint& footprint) = 0;
  virtual void OnScalar(const ScalarAccess& access) = 0;
  virtual void OnSync(const SyncEvent& event) = 0;
  // `completed` is false if a fault or a deadlock ended the block.
  virtual void OnEnd(bool completed) = 0;
};

inline constexpr uint32_t kNoStream = 0;
inline constexpr uint32_t kAllStreams = UINT32_MAX;

struct HostEvent {
  enum class Kind : uint8_t {
    kAllocate,          // allocation
    kFree,              // allocation, still live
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
};

// Watches a process. All calls but Watch come one at a time.
class Observer {
 public:
  virtual ~Observer() = default;
  // A copy or set is announced before it is made, and again through AfterHost.
  virtual void OnHost(const HostEvent& event, std::vector<Finding>& findings) = 0;
  virtual void AfterHost(const HostEvent& /*event*/) {}
  virtual void BeginLaunch(const Launch& launch) = 0;
  // Called on the core's thread, as a block starts.
  virtual std::unique_ptr<BlockObserver> Watch(Core& core) = 0;
  // `findings` holds the blocks' own, and may be added to or thinned out.
  virtual void EndLaunch(const Launch& launch, std::vector<Finding>& findings) = 0;
  virtual void OnExit() {}
};

}  // namespace ascsim
