// The queue calls that a kernel makes for every tile. They lower to the same set and wait events as
// on the chip, and are inline because small tiles spend most of their time here.
#pragma once

#include "machine/core.h"
#include "machine/queues/buffers.h"

namespace ascsim {

[[gnu::always_inline]] inline Buffers::Queue& Buffers::QueueOf(QueueId id, Site site) {
  Queue& queue = queues_[id % kSlots];
  if (id == 0 || queue.id != id) {
    FailMisuse(site, "this queue has no buffers",
               "call InitBuffer for it first, and again after its TPipe or pool is reset");
  }
  return queue;
}

template <bool kMayBeObserved>
[[gnu::always_inline]] inline void Buffers::SetBufferEvent(Buffer& buffer, Route route, Site site) {
  if (route.from == route.to) return;
  const int id = core_.flags.LowestFreeId(route);
  if (id >= core_.flags.ids()) {
    FailMisuse(site, "the queues of this position have used up the chip's event ids",
               "every buffer holds an id: use fewer, or call FreeAllEvent on queues that are done");
  }
  core_.flags.Reserve(route, id);
  buffer.event = static_cast<int8_t>(id);
  buffer.event_route = route;
  // A queue always pairs its own flags, so only observers care about them.
  if (kMayBeObserved && core_.observed()) core_.flags.Set(route, id, true, site);
}

template <bool kMayBeObserved>
[[gnu::always_inline]] inline void Buffers::WaitBufferEvent(Buffer& buffer, Site site) {
  if (buffer.event == kNoEvent) return;
  const int8_t id = std::exchange(buffer.event, kNoEvent);
  core_.flags.Release(buffer.event_route, id);
  if (kMayBeObserved && core_.observed()) core_.flags.Wait(buffer.event_route, id, true, site);
}

[[gnu::always_inline]] inline Buffers::Buffer& Buffers::HeldBuffer(const Queue& queue,
                                                                   uint32_t lease, bool freeing,
                                                                   Site site) {
  Buffer& buffer = BufferOf(lease);
  if (lease == 0 || buffer.lease != lease || buffer.queue != queue.id || buffer.enqueued) {
    FailNotHeld(queue, lease, freeing, site);
  }
  return buffer;
}

template <bool kMayBeObserved>
[[gnu::always_inline]] inline Lease Buffers::Allocate(QueueId id, Site site) {
  Queue& queue = QueueOf(id, site);
  for (int tries = 0; tries < queue.buffer_count; ++tries) {
    const uint32_t slot = queue.buffers[queue.next];
    queue.next = queue.next + 1 == queue.buffer_count ? 0 : queue.next + 1;
    Buffer& buffer = buffers_[slot];
    if (buffer.lease != 0) continue;
    buffer.lease = NextLease(slot);
    buffer.allocated = site;
    WaitBufferEvent<kMayBeObserved>(buffer, site);
    return {buffer.begin, static_cast<uint32_t>(buffer.end - buffer.begin), buffer.lease};
  }
  FailNoBuffer(queue, site);
}

template <bool kMayBeObserved>
[[gnu::always_inline]] inline void Buffers::Enqueue(QueueId id, uint32_t lease, Route route,
                                                    Site site) {
  Queue& queue = QueueOf(id, site);
  Buffer& buffer = HeldBuffer(queue, lease, false, site);
  if (queue.waiting == queue.depth) {
    FailMisuse(site, "EnQue on a full queue",
               "raise the queue's depth, its last template argument, or DeQue first");
  }
  queue.fifo[queue.waiting++] = static_cast<uint8_t>(lease % kSlots);
  buffer.enqueued = true;
  buffer.enqueued_lease = lease;
  SetBufferEvent<kMayBeObserved>(buffer, route, site);
}

template <bool kMayBeObserved>
[[gnu::always_inline]] inline Lease Buffers::Dequeue(QueueId id, uint32_t lease, bool in_place,
                                                     Route route, Site site) {
  Queue& queue = QueueOf(id, site);
  int position = 0;
  while (in_place && position < queue.waiting && queue.fifo[position] != lease % kSlots) ++position;
  if (position == queue.waiting) {
    FailMisuse(site,
               position == 0 ? "DeQue on an empty queue" : "DeQue of a tensor that is not enqueued",
               "every DeQue needs an earlier EnQue on the same queue");
  }
  Buffer& buffer = buffers_[queue.fifo[position]];
  for (--queue.waiting; position < queue.waiting; ++position)
    queue.fifo[position] = queue.fifo[position + 1];
  buffer.enqueued = false;
  if (buffer.event != kNoEvent &&
      (buffer.event_route.from != route.from || buffer.event_route.to != route.to))
    FailOtherRoute(buffer, route, site);
  WaitBufferEvent<kMayBeObserved>(buffer, site);
  return {buffer.begin, static_cast<uint32_t>(buffer.end - buffer.begin), buffer.lease};
}

template <bool kMayBeObserved>
[[gnu::always_inline]] inline void Buffers::Free(QueueId id, uint32_t lease, Site site) {
  const Queue& queue = QueueOf(id, site);
  Buffer& buffer = HeldBuffer(queue, lease, true, site);
  buffer.lease = 0;
  buffer.freed = site;
  SetBufferEvent<kMayBeObserved>(buffer, queue.route.Reversed(), site);
}

}  // namespace ascsim
