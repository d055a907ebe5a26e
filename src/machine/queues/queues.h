// The common case of the queue calls that a kernel makes for every tile. Each Try function changes
// nothing unless all is as usual, and cannot fault. So it needs no stack frame, where nothing
// watches.
#pragma once

#include "machine/core.h"
#include "machine/queues/buffers.h"

namespace ascsim {

[[gnu::always_inline]] inline bool Buffers::Holds(QueueId id, uint32_t lease) {
  const Buffer& buffer = BufferOf(lease);
  return lease != 0 && buffer.lease == lease && buffer.queue == id && !buffer.enqueued;
}

// A route from a pipe to itself needs no event.
[[gnu::always_inline]] inline bool Buffers::TryReserveEvent(Buffer& buffer, Route route) {
  if (route.from == route.to) return true;
  const int id = core_.flags.LowestFreeId(route);
  if (id >= core_.flags.ids()) return false;
  core_.flags.Reserve(route, id);
  buffer.event = static_cast<int8_t>(id);
  buffer.event_route = route;
  return true;
}

[[gnu::always_inline]] inline void Buffers::ReleaseEvent(Buffer& buffer) {
  if (buffer.event != kNoEvent)
    core_.flags.Release(buffer.event_route, std::exchange(buffer.event, kNoEvent));
}

[[gnu::always_inline]] inline Lease Buffers::TryAllocate(QueueId id, Site site) {
  Queue& queue = queues_[id % kSlots];
  const uint32_t slot = queue.buffers[queue.next];
  Buffer& buffer = buffers_[slot];
  if (id == 0 || queue.id != id || queue.buffer_count == 0 || buffer.lease != 0) return {};
  queue.Advance();
  buffer.lease = NextLease(slot);
  buffer.allocated = site;
  ReleaseEvent(buffer);
  return buffer.AsLease();
}

[[gnu::always_inline]] inline bool Buffers::TryEnqueue(QueueId id, uint32_t lease, Route route) {
  Queue& queue = queues_[id % kSlots];
  Buffer& buffer = BufferOf(lease);
  if (queue.id != id || !Holds(id, lease) || queue.waiting == queue.depth ||
      !TryReserveEvent(buffer, route))
    return false;
  queue.fifo[queue.waiting++] = static_cast<uint8_t>(lease % kSlots);
  buffer.enqueued = true;
  buffer.enqueued_lease = lease;
  return true;
}

[[gnu::always_inline]] inline Lease Buffers::TryDequeue(QueueId id, Route route) {
  Queue& queue = queues_[id % kSlots];
  Buffer& buffer = buffers_[queue.fifo[0]];
  if (id == 0 || queue.id != id || queue.waiting == 0 || buffer.AwaitsOther(route)) return {};
  if (--queue.waiting != 0) {
    // A fixed length needs no call.
    uint8_t rest[kMaxPerArena - 1];
    __builtin_memcpy(rest, queue.fifo + 1, sizeof(rest));
    __builtin_memcpy(queue.fifo, rest, sizeof(rest));
  }
  buffer.enqueued = false;
  ReleaseEvent(buffer);
  return buffer.AsLease();
}

[[gnu::always_inline]] inline bool Buffers::TryFree(QueueId id, uint32_t lease, Site site) {
  const Queue& queue = queues_[id % kSlots];
  Buffer& buffer = BufferOf(lease);
  if (queue.id != id || !Holds(id, lease) || !TryReserveEvent(buffer, queue.route.Reversed()))
    return false;
  buffer.lease = 0;
  buffer.freed = site;
  return true;
}

}  // namespace ascsim
