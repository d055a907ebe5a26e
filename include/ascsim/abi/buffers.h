// The runtime's entry points for TPipe, its pools, and their queues and buffers.
#pragma once

#include <cstdint>

#include "ascsim/abi/guard.h"
#include "ascsim/isa/core_state.h"
#include "ascsim/isa/instruction.h"

namespace ascsim {

// Handles that the runtime gives out. 0 is an object that was never initialised.
using ArenaId = uint32_t;  // Local memory that buffers are cut from: a TPipe or a pool.
using QueueId = uint32_t;

ASCSIM_EXPORT ArenaId OpenPipe(void* pipe, Site site);
ASCSIM_EXPORT void ClosePipe(ArenaId arena, bool drain, Site site);
ASCSIM_EXPORT void* CurrentPipe();
// Takes back every buffer of the arena. Those of a pool stay usable until it hands out new ones.
ASCSIM_EXPORT void ResetArena(ArenaId arena, Site site);

// A part of another arena.
struct Pool {
  uint32_t max_buffers = 0;
  Memory memory = Memory::kUb;
  ArenaId arena = 0;
  uint32_t offset = 0;  // In its memory.
};
// With `shared`, the pool lies over that one and takes no room of its own.
ASCSIM_EXPORT void CutPool(ArenaId parent, Pool& pool, uint64_t bytes, const Pool* shared,
                           Site site);

// A buffer's offset is one of its memory, or this for the arena's next free byte.
inline constexpr uint64_t kNextFree = UINT64_MAX;
ASCSIM_EXPORT View CutBuffer(ArenaId arena, uint64_t offset, uint64_t bytes, Site site,
                             Memory memory = Memory::kUb);
// What no buffer has taken yet. It stays free.
ASCSIM_EXPORT View UnusedMemory(Site site);
ASCSIM_EXPORT int32_t& UserTag(const View& tensor, Site site);
[[noreturn]] ASCSIM_EXPORT void RefuseCubeMemory(Site site);

// A queue's events follow from its route; one from a pipe to itself has none.
ASCSIM_EXPORT QueueId MakeQueue(ArenaId arena, Route route, int32_t depth, Site site,
                                Memory memory = Memory::kUb);
ASCSIM_EXPORT void AddQueueBuffers(QueueId queue, uint32_t count, uint64_t offset, uint64_t bytes,
                                   Site site);

// A buffer that a queue has handed out. Small enough to be returned in registers.
struct Lease {
  Address begin;
  uint32_t bytes;
  uint32_t id;
};
ASCSIM_EXPORT Lease AllocateTensor(QueueId queue, Site site);
ASCSIM_EXPORT void Enqueue(QueueId queue, uint32_t lease, Route route, Site site);
// With `in_place`, `lease` names the one to take; otherwise it is the oldest.
ASCSIM_EXPORT Lease Dequeue(QueueId queue, uint32_t lease, bool in_place, Route route, Site site);
ASCSIM_EXPORT void FreeTensor(QueueId queue, uint32_t lease, Site site);
ASCSIM_EXPORT void FreeQueueEvents(QueueId queue, Site site);

struct QueueStatus {
  int32_t enqueued;
  int32_t idle_buffers;
};
ASCSIM_EXPORT QueueStatus InspectQueue(QueueId queue, Site site);

ASCSIM_GUARD_LAYOUTS(Buffers, Pool, Lease, QueueStatus);

}  // namespace ascsim
