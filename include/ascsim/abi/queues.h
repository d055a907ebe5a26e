// The tables behind a core's queues, and the common case of the calls that a kernel makes for every
// tile. Where nothing watches, that case runs in the kernel's own code.
#pragma once

#include <cstdint>

#include "ascsim/abi/buffers.h"

namespace ascsim {

inline constexpr uint32_t kMaxBuffersPerArena = 64;

// Ids and leases hold a slot in their low bits and a serial above, so that stale ones show. No
// queue has slot 0.
inline constexpr uint32_t kQueueTableSlots = 256;

// Both are a power of two in size, which makes the calls shorter.
struct alignas(128) BufferSlot {
  static constexpr uint32_t kAway = uint32_t{1} << 30;  // No tensor's lease has only this bit.

  Address begin = 0;
  uint32_t bytes = 0;
  uint32_t lease = 0;       // 0 while nobody holds it.
  uint32_t ticket = kAway;  // Its last lease, plus kAway while it is free or enqueued.
  QueueId queue = 0;
  uint8_t event = 0;  // A bit for the id of the flag that its next holder waits for, if any.
  uint8_t event_route = 0;
  uint8_t successor = 0;      // The slot of its queue's next buffer.
  bool was_enqueued = false;  // Under this lease.
  ArenaId arena = 0;          // 0 for an unused slot.
  Site allocated = kNoSite;
  Site freed = kNoSite;
  Site declared = kNoSite;
  int32_t user_tag = 0;
  Memory memory = Memory::kUb;

  Address end() const { return begin + bytes; }
  bool IsEnqueued() const { return lease != 0 && ticket != lease; }
  [[gnu::always_inline]] bool IsUsableWith(QueueId id, uint32_t given) const {
    return ticket == given && queue == id;
  }
  [[gnu::always_inline]] void Vacate() {
    lease = 0;
    ticket |= kAway;
  }
};

struct alignas(256) QueueSlot {
  QueueId id = 0;    // 0 for an unused slot.
  uint8_t next = 0;  // The slot of the buffer whose turn it is.
  uint8_t depth = 0;
  uint8_t waiting = 0;
  uint8_t oldest = 0;
  uint8_t ring[kMaxBuffersPerArena] = {};
  uint8_t buffers[kMaxBuffersPerArena] = {};
  uint8_t buffer_count = 0;
  Memory memory = Memory::kUb;
  Route route{};
  ArenaId arena = 0;

  // The slots of the enqueued buffers, from the oldest on.
  [[gnu::always_inline]] uint8_t& Waiting(uint32_t index) {
    return ring[(oldest + index) % kMaxBuffersPerArena];
  }
};

// Each Try function changes nothing unless all is as usual. A lease with the id 0 stands for false.
struct QueueTables {
  QueueTables() { queues[0].id = UINT32_MAX; }  // So that it is not the slot of the id 0.

  [[gnu::always_inline]] QueueSlot& QueueAt(QueueId id) { return queues[id % kQueueTableSlots]; }
  [[gnu::always_inline]] BufferSlot& BufferAt(uint32_t lease) {
    return buffers[lease % kQueueTableSlots];
  }

  // Takes the lowest free id. A route from a pipe to itself needs no event.
  [[gnu::always_inline]] bool TryReserveEvent(BufferSlot& buffer, Route route) {
    if (route.from != route.to) {
      uint8_t& taken = taken_event_ids[route.Index()];
      const uint32_t before = taken;
      if (before == UINT8_MAX) return false;
      taken = static_cast<uint8_t>(before | (before + 1));
      buffer.event = static_cast<uint8_t>(taken ^ before);
    }
    buffer.event_route = static_cast<uint8_t>(route.Index());
    return true;
  }
  [[gnu::always_inline]] void ReleaseEvent(BufferSlot& buffer, uint32_t route) {
    taken_event_ids[route] &= ~buffer.event;
    buffer.event = 0;
  }
  // `back` is the queue's route, reversed.
  [[gnu::always_inline]] Lease HandOut(QueueSlot& queue, BufferSlot& buffer, Route back,
                                       Site site) {
    // Leases come round, so that a kernel which takes a tensor in every turn of an endless loop
    // does get back to the same state.
    const uint32_t lease = static_cast<uint16_t>(buffer.ticket + kQueueTableSlots) | 1U << 16;
    queue.next = buffer.successor;
    buffer.lease = buffer.ticket = lease;
    buffer.was_enqueued = false;
    buffer.allocated.file = site.file;
    buffer.allocated.line = site.line;
    ReleaseEvent(buffer, back.Index());
    return {buffer.begin, buffer.bytes, lease};
  }
  [[gnu::always_inline]] Lease TakeOldest(QueueSlot& queue, BufferSlot& buffer, Route route) {
    --queue.waiting;
    ++queue.oldest;
    ReleaseEvent(buffer, route.Index());
    const uint32_t lease = buffer.ticket = buffer.lease;
    if (lease == 0) __builtin_unreachable();
    return {buffer.begin, buffer.bytes, lease};
  }

  [[gnu::always_inline]] Lease TryAllocate(QueueId id, Route back, Site site) {
    QueueSlot& queue = QueueAt(id);
    BufferSlot& buffer = buffers[queue.next];
    if (queue.id != id || buffer.lease != 0) return {};
    return HandOut(queue, buffer, back, site);
  }
  [[gnu::always_inline]] bool TryEnqueue(QueueId id, uint32_t lease, Route route) {
    QueueSlot& queue = QueueAt(id);
    BufferSlot& buffer = BufferAt(lease);
    const uint32_t waiting = queue.waiting;
    if (!buffer.IsUsableWith(id, lease) || waiting == queue.depth ||
        !TryReserveEvent(buffer, route))
      return false;
    queue.Waiting(waiting) = static_cast<uint8_t>(lease);
    ++queue.waiting;
    buffer.ticket |= BufferSlot::kAway;
    buffer.was_enqueued = true;
    return true;
  }
  [[gnu::always_inline]] Lease TryDequeue(QueueId id, Route route) {
    QueueSlot& queue = QueueAt(id);
    BufferSlot& buffer = buffers[queue.Waiting(0)];
    if (queue.id != id || queue.waiting == 0 || buffer.event_route != route.Index()) return {};
    return TakeOldest(queue, buffer, route);
  }
  [[gnu::always_inline]] bool TryFree(QueueId id, uint32_t lease, Route back, Site site) {
    BufferSlot& buffer = BufferAt(lease);
    if (!buffer.IsUsableWith(id, lease) || !TryReserveEvent(buffer, back)) return false;
    buffer.Vacate();
    buffer.freed.file = site.file;
    buffer.freed.line = site.line;
    return true;
  }

  BufferSlot buffers[kQueueTableSlots];
  QueueSlot queues[kQueueTableSlots];
  // For each route, a bit for each id that is reserved, or that the chip does not have.
  uint8_t taken_event_ids[kRouteCount] = {};
};

// Code with hooks shares one copy of each of these, which has none.
#define ASCSIM_UNHOOKED __attribute__((no_sanitize("thread"))) inline
template <Pipe from, Pipe to>
ASCSIM_UNHOOKED Lease AllocateInline(QueueId queue, Site site) {
  QueueTables* const tables = core_state.queues;
  const Lease lease = tables != nullptr ? tables->TryAllocate(queue, {to, from}, site) : Lease{};
  return __builtin_expect(lease.id != 0, 1) ? lease : AllocateTensor(queue, site);
}
template <Pipe from, Pipe to>
ASCSIM_UNHOOKED void EnqueueInline(QueueId queue, uint32_t lease, Site site) {
  QueueTables* const tables = core_state.queues;
  if (__builtin_expect(tables == nullptr || !tables->TryEnqueue(queue, lease, {from, to}), 0))
    Enqueue(queue, lease, {from, to}, site);
}
template <Pipe from, Pipe to>
ASCSIM_UNHOOKED Lease DequeueInline(QueueId queue, Site site) {
  QueueTables* const tables = core_state.queues;
  const Lease lease = tables != nullptr ? tables->TryDequeue(queue, {from, to}) : Lease{};
  return __builtin_expect(lease.id != 0, 1) ? lease : Dequeue(queue, 0, false, {from, to}, site);
}
template <Pipe from, Pipe to>
ASCSIM_UNHOOKED void FreeInline(QueueId queue, uint32_t lease, Site site) {
  QueueTables* const tables = core_state.queues;
  if (__builtin_expect(tables == nullptr || !tables->TryFree(queue, lease, {to, from}, site), 0))
    FreeTensor(queue, lease, site);
}
#undef ASCSIM_UNHOOKED

ASCSIM_GUARD_SIZES(Queues, BufferSlot, QueueSlot, QueueTables);

}  // namespace ascsim
