// The entry points of ascsim/abi/buffers.h.
#include "ascsim/abi/buffers.h"
#include "engine/on_core.h"
#include "machine/flag_calls.h"

namespace ascsim {
namespace {

template <auto kMethod, typename... Arguments>
[[gnu::always_inline]] inline auto OnBuffers(Arguments... arguments) {
  return OnCore([=](Engine& engine) { return (engine.buffers.*kMethod)(arguments...); });
}
// For what follows a short way, whose frame it would swell.
template <auto kMethod, typename... Arguments>
[[gnu::noinline]] auto OnBuffersApart(Arguments... arguments) {
  return OnBuffers<kMethod>(arguments...);
}

// An observed core comes here for every tile. Its usual case is that of abi/queues.h, and then the
// flag. `event` is the flag's bit.
template <SyncEvent::Kind kKind>
[[gnu::always_inline]] inline void PassFlag(Engine& observed, Route route, uint32_t event,
                                            Site site) {
  lookahead.Burst(Lookahead::kTurnsOfQueueCall);
  if (event == 0) return;
  CatchFaults(
      observed, [=](Engine & engine) __attribute__((always_inline)) {
        kKind == SyncEvent::Kind::kSet ? engine.flags.Set(route, __builtin_ctz(event), true, site)
                                       : engine.flags.Wait(route, __builtin_ctz(event), true, site);
      });
}

}  // namespace

ArenaId OpenPipe(void* pipe, Site site) { return OnBuffers<&Buffers::OpenPipe>(pipe, site); }
void ClosePipe(ArenaId arena, bool drain, Site site) {
  OnBuffers<&Buffers::ClosePipe>(arena, drain, site);
}
void* CurrentPipe() { return OnBuffers<&Buffers::current_pipe>(); }
void ResetArena(ArenaId arena, Site site) { OnBuffers<&Buffers::ResetArena>(arena, site); }
void CutPool(ArenaId parent, Pool& pool, uint64_t bytes, const Pool* shared, Site site) {
  OnBuffers<&Buffers::CutPool>(parent, std::ref(pool), bytes, shared, site);
}
View CutBuffer(ArenaId arena, uint64_t offset, uint64_t bytes, Site site, Memory memory) {
  return OnBuffers<&Buffers::CutBuffer>(arena, memory, offset, bytes, site);
}
View UnusedMemory(Site site) { return OnBuffers<&Buffers::UnusedMemory>(site, Memory::kUb); }
int32_t& UserTag(const View& tensor, Site site) {
  return *OnBuffers<&Buffers::FindUserTag>(tensor, site);
}

void RefuseCubeMemory(Site site) {
  OnCore([&](Engine& engine) {
    throw Fault{{Rule::kBadParameter,
                 "ascsim: a LocalTensor at this position is not supported yet on this chip",
                 "tensors are at VECIN, VECOUT or VECCALC, or in the cube's memories on dav-2201",
                 {engine.Here(site, Pipe::kS, "makes the tensor")}}};
  });
  __builtin_unreachable();
}

QueueId MakeQueue(ArenaId arena, Route route, int32_t depth, Site site, Memory memory) {
  return OnBuffers<&Buffers::MakeQueue>(arena, memory, route, depth, site);
}
void AddQueueBuffers(QueueId queue, uint32_t count, uint64_t offset, uint64_t bytes, Site site) {
  OnBuffers<&Buffers::AddQueueBuffers>(queue, count, offset, bytes, site);
}
Lease AllocateTensor(QueueId queue, Site site) {
  if (Engine* const engine = ObservedCore()) {
    QueueTables& tables = engine->buffers.tables;
    const QueueSlot& slot = tables.QueueAt(queue);
    BufferSlot& buffer = tables.buffers[slot.next];
    const uint32_t event = buffer.event;
    const Route back = slot.route.Reversed();
    if (const Lease lease = tables.TryAllocate(queue, back, site); ASCSIM_LIKELY(lease.id != 0)) {
      buffer.was_enqueued = false;
      return PassFlag<SyncEvent::Kind::kWait>(*engine, back, event, site), lease;
    }
  }
  return OnBuffersApart<&Buffers::Allocate>(queue, site);
}
void Enqueue(QueueId queue, uint32_t lease, Route route, Site site) {
  Engine* const engine = ObservedCore();
  if (engine == nullptr || !ASCSIM_LIKELY(engine->buffers.tables.TryEnqueue(queue, lease, route)))
    return OnBuffersApart<&Buffers::Enqueue>(queue, lease, route, site);
  BufferSlot& buffer = engine->buffers.tables.BufferAt(lease);
  buffer.was_enqueued = true;
  PassFlag<SyncEvent::Kind::kSet>(*engine, route, buffer.event, site);
}
Lease Dequeue(QueueId queue, uint32_t lease, bool in_place, Route route, Site site) {
  if (Engine* const engine = ObservedCore(); engine != nullptr && !in_place) {
    QueueTables& tables = engine->buffers.tables;
    const uint32_t event = tables.buffers[tables.QueueAt(queue).Waiting(0)].event;
    if (const Lease oldest = tables.TryDequeue(queue, route); ASCSIM_LIKELY(oldest.id != 0))
      return PassFlag<SyncEvent::Kind::kWait>(*engine, route, event, site), oldest;
  }
  return OnBuffersApart<&Buffers::Dequeue>(queue, lease, in_place, route, site);
}
void FreeTensor(QueueId queue, uint32_t lease, Site site) {
  if (Engine* const engine = ObservedCore()) {
    QueueTables& tables = engine->buffers.tables;
    const Route back = tables.QueueAt(queue).route.Reversed();
    if (ASCSIM_LIKELY(tables.TryFree(queue, lease, back, site)))
      return PassFlag<SyncEvent::Kind::kSet>(*engine, back, tables.BufferAt(lease).event, site);
  }
  OnBuffersApart<&Buffers::Free>(queue, lease, site);
}
void FreeQueueEvents(QueueId queue, Site site) { OnBuffers<&Buffers::FreeEvents>(queue, site); }
QueueStatus InspectQueue(QueueId queue, Site site) {
  return OnBuffers<&Buffers::Inspect>(queue, site);
}

}  // namespace ascsim
