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
  // A ticket is the buffer's last lease. While the kernel may not use the buffer, it also has one
  // of these states, and the route of the flag that the next holder waits for.
  static constexpr uint32_t kFree = uint32_t{1} << 30;
  static constexpr uint32_t kEnqueued = uint32_t{1} << 29;
  static constexpr uint32_t kFirstRoute = uint32_t{1} << 17;
  static constexpr uint32_t Away(uint32_t state, Route route) {
    return state + route.Index() * kFirstRoute;
  }

  Address begin = 0;
  uint32_t bytes = 0;
  uint32_t ticket = kFree;
  QueueId queue = 0;
  uint8_t event = 0;          // A bit for the id of that flag, if there is one.
  uint8_t successor = 0;      // The slot of its queue's next buffer.
  bool was_enqueued = false;  // Under this lease. It is kept only while the core is observed.
  Memory memory = Memory::kUb;
  ArenaId arena = 0;  // 0 for an unused slot.
  int32_t user_tag = 0;
  Site allocated = kNoSite;
  Site freed = kNoSite;
  Site declared = kNoSite;

  Address end() const { return begin + bytes; }
  bool IsFree() const { return (ticket & kFree) != 0; }
  bool IsEnqueued() const { return (ticket & kEnqueued) != 0; }
  bool IsLeasedTo(uint32_t lease) const { return ticket % kFirstRoute == lease && !IsFree(); }
  int EventRoute() const { return static_cast<int>(ticket % kEnqueued / kFirstRoute); }
  [[gnu::always_inline]] bool IsUsableWith(QueueId id, uint32_t lease) const {
    return __builtin_expect(ticket == lease && queue == id, 1);
  }
  void Vacate() { ticket = ticket % kFirstRoute + kFree; }
};

struct alignas(256) QueueSlot {
  QueueId id = 0;        // 0 for an unused slot.
  uint8_t next = 0;      // The slot of the buffer whose turn it is.
  uint8_t enqueued = 0;  // These two count calls, and come round.
  uint8_t dequeued = 0;
  uint8_t depth = 0;
  uint8_t ring[kMaxBuffersPerArena] = {};
  uint8_t buffers[kMaxBuffersPerArena] = {};
  uint8_t buffer_count = 0;
  Memory memory = Memory::kUb;
  Route route{};
  ArenaId arena = 0;

  [[gnu::always_inline]] uint8_t waiting() const { return enqueued - dequeued; }
  // The slots of the enqueued buffers, from the oldest on.
  [[gnu::always_inline]] uint8_t& Waiting(uint32_t index) {
    return ring[(dequeued + index) % kMaxBuffersPerArena];
  }
};

// Each Try function changes nothing unless all is as usual. A lease with the id 0 stands for false.
// Without the hints, compilers take each of their tests to fail, and move the rest out of the way.
struct QueueTables {
  QueueTables() { queues[0].id = UINT32_MAX; }  // So that it is not the slot of the id 0.

  [[gnu::always_inline]] QueueSlot& QueueAt(QueueId id) { return queues[id % kQueueTableSlots]; }
  [[gnu::always_inline]] BufferSlot& BufferAt(uint32_t lease) {
    return buffers[lease % kQueueTableSlots];
  }

  // Takes the lowest free id. A route from a pipe to itself needs no event.
  [[gnu::always_inline]] bool TryReserveEvent(BufferSlot& buffer, Route route) {
    if (route.from == route.to) return true;
    uint8_t& unused = free_event_ids[route.Index()];
    const uint8_t before = unused;
    const uint8_t lowest = before & -before;
    if (__builtin_expect(lowest == 0, 0)) return false;
    unused = before ^ lowest;
    buffer.event = lowest;
    return true;
  }
  [[gnu::always_inline]] void ReleaseEvent(BufferSlot& buffer, int route) {
    free_event_ids[route] |= buffer.event;
    buffer.event = 0;
  }
  // `back` is the queue's route, reversed.
  [[gnu::always_inline]] Lease HandOut(QueueSlot& queue, BufferSlot& buffer, Route back,
                                       Site site) {
    // Leases come round, so that a kernel which takes a tensor in every turn of an endless loop
    // does get back to the same state.
    const uint32_t lease = static_cast<uint16_t>(buffer.ticket + kQueueTableSlots) | 1U << 16;
    queue.next = buffer.successor;
    buffer.ticket = lease;
    buffer.allocated.file = site.file;
    buffer.allocated.line = site.line;
    ReleaseEvent(buffer, back.Index());
    return {buffer.begin, buffer.bytes, lease};
  }
  [[gnu::always_inline]] Lease TakeOldest(QueueSlot& queue, BufferSlot& buffer, Route route,
                                          uint32_t lease) {
    if (lease == 0) __builtin_unreachable();
    ++queue.dequeued;
    buffer.ticket = lease;
    ReleaseEvent(buffer, route.Index());
    return {buffer.begin, buffer.bytes, lease};
  }

  [[gnu::always_inline]] Lease TryAllocate(QueueId id, Route back, Site site) {
    QueueSlot& queue = QueueAt(id);
    BufferSlot& buffer = buffers[queue.next];
    if (__builtin_expect(queue.id != id || !buffer.IsFree(), 0)) return {};
    return HandOut(queue, buffer, back, site);
  }
  [[gnu::always_inline]] bool TryEnqueue(QueueId id, uint32_t lease, Route route) {
    QueueSlot& queue = QueueAt(id);
    BufferSlot& buffer = BufferAt(lease);
    const uint8_t place = queue.enqueued;
    if (!buffer.IsUsableWith(id, lease) || __builtin_expect(queue.waiting() == queue.depth, 0) ||
        !TryReserveEvent(buffer, route))
      return false;
    queue.enqueued = place + 1;
    queue.ring[place % kMaxBuffersPerArena] = static_cast<uint8_t>(lease);
    buffer.ticket = lease + BufferSlot::Away(BufferSlot::kEnqueued, route);
    return true;
  }
  [[gnu::always_inline]] Lease TryDequeue(QueueId id, Route route) {
    QueueSlot& queue = QueueAt(id);
    BufferSlot& buffer = buffers[queue.Waiting(0)];
    const uint32_t lease = buffer.ticket - BufferSlot::Away(BufferSlot::kEnqueued, route);
    if (__builtin_expect(
            queue.id != id || queue.enqueued == queue.dequeued || lease >= BufferSlot::kFirstRoute,
            0))
      return {};
    return TakeOldest(queue, buffer, route, lease);
  }
  [[gnu::always_inline]] bool TryFree(QueueId id, uint32_t lease, Route back, Site site) {
    BufferSlot& buffer = BufferAt(lease);
    if (!buffer.IsUsableWith(id, lease) || !TryReserveEvent(buffer, back)) return false;
    buffer.ticket = lease + BufferSlot::Away(BufferSlot::kFree, back);
    buffer.freed.file = site.file;
    buffer.freed.line = site.line;
    return true;
  }

  BufferSlot buffers[kQueueTableSlots];
  QueueSlot queues[kQueueTableSlots];
  // For each route, a bit for each id that is not reserved.
  uint8_t free_event_ids[kRouteCount] = {};
};

// Code with hooks shares one copy of each of these, which has none.
#define ASCSIM_UNHOOKED __attribute__((no_sanitize("thread"))) inline
template <Pipe from, Pipe to>
ASCSIM_UNHOOKED Lease AllocateInline(QueueId queue, Site site) {
  QueueTables* const tables = core_state.queues;
  const Lease lease = __builtin_expect(tables != nullptr, 1)
                          ? tables->TryAllocate(queue, {to, from}, site)
                          : Lease{};
  return __builtin_expect(lease.id != 0, 1) ? lease : AllocateTensor(queue, {site.file, site.line});
}
template <Pipe from, Pipe to>
ASCSIM_UNHOOKED void EnqueueInline(QueueId queue, uint32_t lease, Site site) {
  QueueTables* const tables = core_state.queues;
  if (__builtin_expect(tables == nullptr || !tables->TryEnqueue(queue, lease, {from, to}), 0))
    Enqueue(queue, lease, {from, to}, {site.file, site.line});
}
template <Pipe from, Pipe to>
ASCSIM_UNHOOKED Lease DequeueInline(QueueId queue, Site site) {
  QueueTables* const tables = core_state.queues;
  const Lease lease =
      __builtin_expect(tables != nullptr, 1) ? tables->TryDequeue(queue, {from, to}) : Lease{};
  return __builtin_expect(lease.id != 0, 1)
             ? lease
             : Dequeue(queue, 0, false, {from, to}, {site.file, site.line});
}
template <Pipe from, Pipe to>
ASCSIM_UNHOOKED void FreeInline(QueueId queue, uint32_t lease, Site site) {
  QueueTables* const tables = core_state.queues;
  if (__builtin_expect(tables == nullptr || !tables->TryFree(queue, lease, {to, from}, site), 0))
    FreeTensor(queue, lease, {site.file, site.line});
}
#undef ASCSIM_UNHOOKED

ASCSIM_GUARD_SIZES(Queues, BufferSlot, QueueSlot, QueueTables);

}  // namespace ascsim
