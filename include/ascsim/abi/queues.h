// The tables behind a core's queues, and the common case of the calls that a kernel makes for every
// tile. Where nothing watches, that case runs in the kernel's own code.
#pragma once

#include <cstdint>

#include "ascsim/abi/buffers.h"

namespace ascsim {

inline constexpr uint32_t kMaxBuffersPerArena = 64;

// Both are a power of two in size, which makes the calls shorter.
struct alignas(128) BufferSlot {
  Address begin = 0;
  uint32_t bytes = 0;
  uint32_t lease = 0;  // 0 while nobody holds it.
  QueueId queue = 0;
  uint8_t event = 0;  // A bit for the id of the flag that its next holder waits for, if any.
  uint8_t event_route = 0;
  bool enqueued = false;
  bool was_enqueued = false;  // Under this lease.
  Site allocated = kNoSite;
  Site freed = kNoSite;
  Site declared = kNoSite;
  ArenaId arena = 0;  // 0 for an unused slot.
  int32_t user_tag = 0;
  // Leases come round, so that a kernel which takes a tensor in every turn of an endless loop does
  // get back to the same state.
  uint8_t lease_serial = 0;
  Memory memory = Memory::kUb;

  Address end() const { return begin + bytes; }
  [[gnu::always_inline]] bool AwaitsOther(Route route) const {
    return event != 0 && event_route != route.Index();
  }
};

struct alignas(256) QueueSlot {
  QueueId id = 0;  // 0 for an unused slot.
  ArenaId arena = 0;
  Memory memory = Memory::kUb;
  Route route{};
  uint8_t depth = 0;
  uint8_t buffer_count = 0;
  uint8_t next = 0;  // Buffers are handed out in turn.
  uint8_t waiting = 0;
  uint8_t oldest = 0;
  uint8_t buffers[kMaxBuffersPerArena] = {};
  uint8_t ring[kMaxBuffersPerArena] = {};

  [[gnu::always_inline]] void Advance() { next = next + 1 == buffer_count ? 0 : next + 1; }
  // The slots of the enqueued buffers, from the oldest on.
  [[gnu::always_inline]] uint8_t& Waiting(uint32_t index) {
    return ring[(oldest + index) % kMaxBuffersPerArena];
  }
};

// Each Try function changes nothing unless all is as usual. A lease with the id 0 stands for false.
struct QueueTables {
  // Ids and leases hold a slot in their low bits and a serial above, so that stale ones show. No
  // queue has slot 0.
  static constexpr uint32_t kSlots = 256;

  [[gnu::always_inline]] bool Holds(QueueId id, uint32_t lease) const {
    const BufferSlot& buffer = buffers[lease % kSlots];
    return buffer.lease == lease && lease != 0 && buffer.queue == id && !buffer.enqueued;
  }
  // Takes the lowest free id. A route from a pipe to itself needs no event.
  [[gnu::always_inline]] bool TryReserveEvent(BufferSlot& buffer, Route route) {
    if (route.from == route.to) return true;
    uint8_t& taken = taken_event_ids[route.Index()];
    const auto lowest = static_cast<uint8_t>(~taken & (taken + 1));
    if (lowest == 0) return false;
    taken |= lowest;
    buffer.event = lowest;
    buffer.event_route = static_cast<uint8_t>(route.Index());
    return true;
  }
  [[gnu::always_inline]] void ReleaseEvent(BufferSlot& buffer) {
    taken_event_ids[buffer.event_route] &= ~buffer.event;
    buffer.event = 0;
  }

  [[gnu::always_inline]] Lease TryAllocate(QueueId id, Site site) {
    QueueSlot& queue = queues[id % kSlots];
    const uint32_t slot = queue.buffers[queue.next];
    BufferSlot& buffer = buffers[slot];
    if (queue.id != id || queue.buffer_count == 0 || buffer.lease != 0) return {};
    queue.Advance();
    const uint32_t lease = (kSlots + ++buffer.lease_serial) * kSlots + slot;
    buffer.lease = lease;
    buffer.was_enqueued = false;
    buffer.allocated = site;
    ReleaseEvent(buffer);
    return {buffer.begin, buffer.bytes, lease};
  }
  [[gnu::always_inline]] bool TryEnqueue(QueueId id, uint32_t lease, Route route) {
    QueueSlot& queue = queues[id % kSlots];
    BufferSlot& buffer = buffers[lease % kSlots];
    if (!Holds(id, lease) || queue.waiting == queue.depth || !TryReserveEvent(buffer, route))
      return false;
    queue.Waiting(queue.waiting++) = static_cast<uint8_t>(lease % kSlots);
    buffer.enqueued = buffer.was_enqueued = true;
    return true;
  }
  [[gnu::always_inline]] Lease TryDequeue(QueueId id, Route route) {
    QueueSlot& queue = queues[id % kSlots];
    BufferSlot& buffer = buffers[queue.Waiting(0)];
    if (queue.id != id || queue.waiting == 0 || buffer.AwaitsOther(route)) return {};
    --queue.waiting;
    ++queue.oldest;
    buffer.enqueued = false;
    ReleaseEvent(buffer);
    return {buffer.begin, buffer.bytes, buffer.lease};
  }
  // `back` is the queue's route, reversed.
  [[gnu::always_inline]] bool TryFree(QueueId id, uint32_t lease, Route back, Site site) {
    BufferSlot& buffer = buffers[lease % kSlots];
    if (!Holds(id, lease) || !TryReserveEvent(buffer, back)) return false;
    buffer.lease = 0;
    buffer.freed = site;
    return true;
  }

  // For each route, a bit for each id that is reserved, or that the chip does not have.
  uint8_t taken_event_ids[kRouteCount] = {};
  BufferSlot buffers[kSlots];
  QueueSlot queues[kSlots];
};

// Code with hooks shares one copy of each of these, which has none.
#define ASCSIM_UNHOOKED __attribute__((no_sanitize("thread"))) inline
ASCSIM_UNHOOKED Lease AllocateInline(QueueId queue, Site site) {
  QueueTables* const tables = core_state.queues;
  const Lease lease = tables != nullptr ? tables->TryAllocate(queue, site) : Lease{};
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
