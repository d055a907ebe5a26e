// The queue calls of Buffers in full. They lower to the same set and wait events as on the chip.
#include <fmt/core.h>

#include <algorithm>

#include "machine/queues/buffer_events.h"

namespace ascsim {

void Buffers::FailMisuse(Site site, const char* message, const char* fix) {
  throw Fault{{Rule::kQueueMisuse, message, fix, {core_.Here(site, Pipe::kS, "")}}};
}

Lease Buffers::Allocate(QueueId id, Site site) {
  Queue& queue = QueueOf(id, site);
  for (int tries = 0; tries < queue.buffer_count; ++tries) {
    Buffer& buffer = tables.buffers[queue.next];
    if (buffer.IsFree()) {
      AnnounceWait(buffer, site);
      buffer.was_enqueued = false;
      return tables.HandOut(queue, buffer, queue.route.Reversed(), site);
    }
    queue.next = buffer.successor;
  }
  FailNoBuffer(queue, site);
}

void Buffers::Enqueue(QueueId id, uint32_t lease, Route route, Site site) {
  const Queue& queue = QueueOf(id, site);
  if (tables.TryEnqueue(id, lease, route)) {
    BufferOf(lease).was_enqueued = true;
    return AnnounceSet(BufferOf(lease), route, site);
  }
  if (!BufferOf(lease).IsUsableWith(id, lease)) FailNotHeld(queue, lease, false, site);
  if (queue.waiting() != queue.depth) FailNoEventId(site);
  FailMisuse(site, "EnQue on a full queue",
             "raise the queue's depth, its last template argument, or DeQue first");
}

Lease Buffers::Dequeue(QueueId id, uint32_t lease, bool in_place, Route route, Site site) {
  Queue& queue = QueueOf(id, site);
  uint32_t wanted = 0;
  while (in_place && wanted != queue.waiting() && queue.Waiting(wanted) != lease % kSlots) ++wanted;
  if (wanted == queue.waiting()) {
    FailMisuse(site,
               wanted == 0 ? "DeQue on an empty queue" : "DeQue of a tensor that is not enqueued",
               "every DeQue needs an earlier EnQue on the same queue");
  }
  Buffer& buffer = tables.buffers[queue.Waiting(wanted)];
  if (buffer.event != 0 && buffer.EventRoute() != route.Index())
    FailOtherRoute(buffer, route, site);
  for (; wanted != 0; --wanted) std::swap(queue.Waiting(wanted), queue.Waiting(wanted - 1));
  AnnounceWait(buffer, site);
  return tables.TakeOldest(queue, buffer, route, buffer.ticket % Buffer::kFirstRoute);
}

void Buffers::Free(QueueId id, uint32_t lease, Site site) {
  const Queue& queue = QueueOf(id, site);
  if (tables.TryFree(id, lease, queue.route.Reversed(), site))
    return AnnounceSet(BufferOf(lease), queue.route.Reversed(), site);
  if (!BufferOf(lease).IsUsableWith(id, lease)) FailNotHeld(queue, lease, true, site);
  FailNoEventId(site);
}

void Buffers::FailNoEventId(Site site) {
  FailMisuse(site, "the queues of this position have used up the chip's event ids",
             "every buffer holds an id: use fewer, or call FreeAllEvent on queues that are done");
}

QueueId Buffers::MakeQueue(ArenaId arena, Memory memory, Route route, int32_t depth, Site site) {
  ArenaToCut(arena, site);
  uint32_t slot = 1;
  while (slot + 1 < kSlots && tables.queues[slot].id != 0) ++slot;
  Queue& queue = tables.queues[slot];
  queue.id = NextQueueId(slot);
  queue.arena = arena;
  queue.memory = memory;
  queue.route = route;
  // Depth 0 selects the in-place calls, which keep no order and so have no limit.
  queue.depth = static_cast<uint8_t>(depth <= 0 ? kMaxBuffersPerArena
                                                : std::min<uint32_t>(depth, kMaxBuffersPerArena));
  queue.buffer_count = queue.enqueued = queue.dequeued = 0;
  queue_slots_ = std::max(queue_slots_, slot + 1);
  return queue.id;
}

void Buffers::FailNotHeld(const Queue& queue, uint32_t lease, bool freeing, Site site) {
  const Buffer& buffer = BufferOf(lease);
  if (lease == 0 || lease >= View::kSizedPart || buffer.queue != queue.id) {
    FailMisuse(site, "this tensor does not belong to this queue",
               "hand a tensor only to the queue whose AllocTensor gave it");
  }
  if (buffer.IsLeasedTo(lease)) {
    FailMisuse(site, "this tensor is still in the queue", "DeQue it first");
  }
  throw Fault{{freeing ? Rule::kDoubleFree : Rule::kUseAfterFree,
               freeing ? "a tensor is freed twice" : "a tensor is enqueued after it was freed",
               "call FreeTensor once for each AllocTensor, after the tensor's last use",
               {core_.Here(site, Pipe::kS, freeing ? "frees it again" : "enqueues it"),
                core_.Here(buffer.freed, Pipe::kS, "frees " + Describe(buffer))}}};
}

void Buffers::ReportFreed(const View& tensor, Pipe pipe, Site site) {
  const Site freed = BufferOf(tensor.lease).freed;
  core_.Report(Rule::kUseAfterFree, site, freed, [&](Finding& finding) {
    finding.message = "a tensor is used after FreeTensor, when its buffer may already be refilled";
    finding.fix = "move FreeTensor after the tensor's last use";
    finding.places = {
        core_.Here(site, pipe,
                   "uses " + Describe(tensor.memory, tensor.begin, tensor.end - tensor.begin)),
        core_.Here(freed, Pipe::kS, "frees it")};
  });
}

void Buffers::FailNoBuffer(const Queue& queue, Site site) {
  Finding finding{Rule::kDeadlock,
                  "AllocTensor waits forever: every buffer of its queue is taken",
                  "call FreeTensor before the next AllocTensor, or give the queue more buffers",
                  {core_.Here(site, Pipe::kS, "waits for a free buffer")}};
  const Buffer& holder = tables.buffers[queue.next];
  finding.places.push_back(
      core_.Here(holder.allocated, Pipe::kS, "still holds " + Describe(holder)));
  throw Fault{std::move(finding)};
}

void Buffers::FailOtherRoute(const Buffer& buffer, Route awaited, Site site) {
  throw Fault{{Rule::kDeadlock,
               fmt::format("DeQue waits forever for flag {}: EnQue has set {}", EventName(awaited),
                           EventName(Route::At(buffer.EventRoute()))),
               "give DeQue the same two positions as its EnQue",
               {core_.Here(site, awaited.to, "waits for " + Describe(buffer))}}};
}

void Buffers::FreeEvents(QueueId id, Site site) {
  const Queue& queue = QueueOf(id, site);
  for (int i = 0; i < queue.buffer_count; ++i) {
    Buffer& buffer = tables.buffers[queue.buffers[i]];
    if (buffer.IsFree()) WaitBufferEvent(buffer, site);
  }
}

QueueStatus Buffers::Inspect(QueueId id, Site site) {
  const Queue& queue = QueueOf(id, site);
  QueueStatus status{queue.waiting(), 0};
  for (int i = 0; i < queue.buffer_count; ++i) {
    if (tables.buffers[queue.buffers[i]].IsFree()) ++status.idle_buffers;
  }
  return status;
}

}  // namespace ascsim
