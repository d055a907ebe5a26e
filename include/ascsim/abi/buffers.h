// The runtime's entry points for TPipe, its pools, and their queues and buffers.
#pragma once

#include <cstdint>

#include "ascsim/isa/core_state.h"
#include "ascsim/isa/instruction.h"

namespace ascsim {

// Handles that the runtime gives out. 0 is an object that was never initialised.
using ArenaId = uint32_t;  // A stretch of UB that buffers are cut from: a TPipe or a pool.
using QueueId = uint32_t;

ASCSIM_EXPORT ArenaId OpenPipe(void* pipe, Site site);
ASCSIM_EXPORT void ClosePipe(ArenaId arena, bool drain, Site site);
ASCSIM_EXPORT void* CurrentPipe();
// Takes back every buffer of the arena.
ASCSIM_EXPORT void ResetArena(ArenaId arena, Site site);
ASCSIM_EXPORT View CutBuffer(ArenaId arena, uint64_t bytes, Site site);

// A queue's events follow from its route; one from a pipe to itself has none.
ASCSIM_EXPORT QueueId MakeQueue(ArenaId arena, Route route, int32_t depth, uint32_t buffers,
                                uint64_t bytes, Site site);
ASCSIM_EXPORT void AllocateTensor(QueueId queue, View& tensor, Site site);
ASCSIM_EXPORT void Enqueue(QueueId queue, const View& tensor, Route route, Site site);
// With `in_place`, `tensor` names the one to take; otherwise it is the oldest.
ASCSIM_EXPORT void Dequeue(QueueId queue, View& tensor, bool in_place, Site site);
ASCSIM_EXPORT void FreeTensor(QueueId queue, const View& tensor, Site site);
ASCSIM_EXPORT void FreeQueueEvents(QueueId queue, Site site);

struct QueueStatus {
  int32_t enqueued;
  int32_t idle_buffers;
};
ASCSIM_EXPORT QueueStatus InspectQueue(QueueId queue, Site site);

}  // namespace ascsim
