// The queue calls of Buffers. They lower to the same set and wait events as on the chip.
#include <fmt/core.h>

#include "machine/buffers.h"
#include "machine/core.h"

namespace ascsim {

void Buffers::FailMisuse(Site site, const char* message, const char* fix) {
  throw Fault{{Rule::kQueueMisuse, message, fix, {core_.Here(site, Pipe::kS, "")}}};
}

inline Buffers::Queue& Buffers::QueueOf(QueueId id, Site site) {
  Queue& queue = queues_[id % kSlots];
  if (id == 0 || queue.id != id) {
    FailMisuse(site, "this queue has no buffers",
               "call InitBuffer for it first, and again after its TPipe or pool is reset");
  }
  return queue;
}

QueueId Buffers::MakeQueue(ArenaId arena, Route route, int32_t depth, Site site) {
  ArenaToCut(arena, site);
  uint32_t slot = 0;
  while (slot + 1 < kSlots && queues_[slot].id != 0) ++slot;
  Queue& queue = queues_[slot];
  queue.id = NextHandle(slot);
  queue.arena = arena;
  queue.route = route;
  // Depth 0 selects the in-place calls, which keep no order and so have no limit.
  queue.depth =
      static_cast<uint8_t>(depth <= 0 ? kMaxPerArena : std::min<uint32_t>(depth, kMaxPerArena));
  queue.buffer_count = queue.next = queue.waiting = 0;
  queue_slots_ = std::max(queue_slots_, slot + 1);
  return queue.id;
}

void Buffers::AddQueueBuffers(QueueId id, uint32_t count, uint64_t offset, uint64_t bytes,
                              Site site) {
  ArenaToCut(QueueOf(id, site).arena, site);
  Queue& queue = QueueOf(id, site);  // Again, since that drops the queues of a pool that was reset.
  if (count == 0) {
    FailMisuse(site, "InitBuffer gives this queue no buffers", "pass 1, or 2 for double buffering");
  }
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t slot = Cut(queue.arena, offset, bytes, site);
    buffers_[slot].queue = id;
    queue.buffers[queue.buffer_count++] = static_cast<uint8_t>(slot);
  }
}

inline void Buffers::SetBufferEvent(Buffer& buffer, Route route, Site site) {
  if (route.from == route.to) return;
  const int id = core_.flags.LowestFreeId(route);
  if (id >= core_.event_ids()) {
    FailMisuse(site, "the queues of this position have used up the chip's event ids",
               "every buffer holds an id: use fewer, or call FreeAllEvent on queues that are done");
  }
  core_.flags.Reserve(route, id);
  core_.Set(route, id, true, site);
  buffer.event = static_cast<int8_t>(id);
  buffer.event_route = route;
}

void Buffers::WaitBufferEvent(Buffer& buffer, Site site) {
  if (buffer.event == kNoEvent) return;
  core_.Wait(buffer.event_route, buffer.event, true, site);
  core_.flags.Release(buffer.event_route, buffer.event);
  buffer.event = kNoEvent;
}

inline Buffers::Buffer& Buffers::HeldBuffer(const Queue& queue, const View& tensor, bool freeing,
                                            Site site) {
  Buffer& buffer = BufferOf(tensor.lease);
  if (tensor.lease == 0 || buffer.lease != tensor.lease || buffer.queue != queue.id ||
      buffer.enqueued) {
    FailNotHeld(queue, tensor, freeing, site);
  }
  return buffer;
}

void Buffers::FailNotHeld(const Queue& queue, const View& tensor, bool freeing, Site site) {
  const Buffer& buffer = BufferOf(tensor.lease);
  if (tensor.lease == 0 || buffer.queue != queue.id) {
    FailMisuse(site, "this tensor does not belong to this queue",
               "hand a tensor only to the queue whose AllocTensor gave it");
  }
  if (buffer.lease == tensor.lease) {
    FailMisuse(site, "this tensor is still in the queue", "DeQue it first");
  }
  throw Fault{{freeing ? Rule::kDoubleFree : Rule::kUseAfterFree,
               freeing ? "a tensor is freed twice" : "a tensor is enqueued after it was freed",
               "call FreeTensor once for each AllocTensor, after the tensor's last use",
               {core_.Here(site, Pipe::kS, freeing ? "frees it again" : "enqueues it"),
                core_.Here(buffer.freed, Pipe::kS,
                           "frees " + Describe(buffer.begin, buffer.end - buffer.begin))}}};
}

void Buffers::ReportFreed(const View& tensor, Pipe pipe, Site site) {
  const Site freed = BufferOf(tensor.lease).freed;
  core_.Report(Rule::kUseAfterFree, site, freed, [&](Finding& finding) {
    finding.message = "a tensor is used after FreeTensor, when its buffer may already be refilled";
    finding.fix = "move FreeTensor after the tensor's last use";
    finding.places = {
        core_.Here(site, pipe, "uses " + Describe(tensor.begin, tensor.end - tensor.begin)),
        core_.Here(freed, Pipe::kS, "frees it")};
  });
}

void Buffers::FailNoBuffer(const Queue& queue, Site site) {
  Finding finding{Rule::kDeadlock,
                  fmt::format("AllocTensor waits forever: all {} buffers of its queue are taken",
                              queue.buffer_count),
                  "call FreeTensor before the next AllocTensor, or give the queue more buffers",
                  {core_.Here(site, Pipe::kS, "waits for a free buffer")}};
  const Buffer& holder = buffers_[queue.buffers[queue.next]];
  finding.places.push_back(
      core_.Here(holder.allocated, Pipe::kS,
                 "still holds " + Describe(holder.begin, holder.end - holder.begin)));
  throw Fault{std::move(finding)};
}

void Buffers::Allocate(QueueId id, View& tensor, Site site) {
  Queue& queue = QueueOf(id, site);
  for (int tries = 0; tries < queue.buffer_count; ++tries) {
    const uint32_t slot = queue.buffers[queue.next];
    queue.next = queue.next + 1 == queue.buffer_count ? 0 : queue.next + 1;
    Buffer& buffer = buffers_[slot];
    if (buffer.lease != 0) continue;
    WaitBufferEvent(buffer, site);
    buffer.lease = NextHandle(slot);
    buffer.allocated = site;
    tensor = {buffer.begin, buffer.begin, buffer.end, buffer.lease, Memory::kUb, false, false};
    return;
  }
  FailNoBuffer(queue, site);
}

void Buffers::Enqueue(QueueId id, const View& tensor, Route route, Site site) {
  Queue& queue = QueueOf(id, site);
  Buffer& buffer = HeldBuffer(queue, tensor, false, site);
  if (queue.waiting == queue.depth) {
    FailMisuse(site, "EnQue on a full queue",
               "raise the queue's depth, its last template argument, or DeQue first");
  }
  queue.fifo[queue.waiting++] = static_cast<uint8_t>(tensor.lease % kSlots);
  buffer.enqueued = true;
  SetBufferEvent(buffer, route, site);
}

void Buffers::Dequeue(QueueId id, View& tensor, bool in_place, Site site) {
  Queue& queue = QueueOf(id, site);
  int position = 0;
  while (in_place && position < queue.waiting && queue.fifo[position] != tensor.lease % kSlots)
    ++position;
  if (position == queue.waiting) {
    FailMisuse(site,
               position == 0 ? "DeQue on an empty queue" : "DeQue of a tensor that is not enqueued",
               "every DeQue needs an earlier EnQue on the same queue");
  }
  Buffer& buffer = buffers_[queue.fifo[position]];
  for (--queue.waiting; position < queue.waiting; ++position)
    queue.fifo[position] = queue.fifo[position + 1];
  buffer.enqueued = false;
  WaitBufferEvent(buffer, site);
  tensor = {buffer.begin, buffer.begin, buffer.end, buffer.lease, Memory::kUb, false, false};
}

void Buffers::Free(QueueId id, const View& tensor, Site site) {
  const Queue& queue = QueueOf(id, site);
  Buffer& buffer = HeldBuffer(queue, tensor, true, site);
  buffer.lease = 0;
  buffer.freed = site;
  SetBufferEvent(buffer, queue.route.Reversed(), site);
}

void Buffers::FreeEvents(QueueId id, Site site) {
  const Queue& queue = QueueOf(id, site);
  for (int i = 0; i < queue.buffer_count; ++i) {
    Buffer& buffer = buffers_[queue.buffers[i]];
    if (buffer.lease == 0) WaitBufferEvent(buffer, site);
  }
}

QueueStatus Buffers::Inspect(QueueId id, Site site) {
  const Queue& queue = QueueOf(id, site);
  QueueStatus status{queue.waiting, 0};
  for (int i = 0; i < queue.buffer_count; ++i) {
    if (buffers_[queue.buffers[i]].lease == 0) ++status.idle_buffers;
  }
  return status;
}

}  // namespace ascsim
