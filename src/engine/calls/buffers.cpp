// The entry points of ascsim/abi/buffers.h.
#include "ascsim/abi/buffers.h"
#include "engine/on_core.h"

namespace ascsim {
namespace {

template <typename Method, typename... Arguments>
auto OnBuffers(Method method, Arguments&&... arguments) {
  return OnCore([&](Engine& engine) { return (engine.buffers.*method)(arguments...); });
}

// For the calls that come here for every tile, if the core is observed.
template <typename Call>
auto InTileLoop(Call call) {
  lookahead.Burst();
  return OnCore([call](Engine& engine) { return call(engine.buffers); });
}

}  // namespace

ArenaId OpenPipe(void* pipe, Site site) { return OnBuffers(&Buffers::OpenPipe, pipe, site); }
void ClosePipe(ArenaId arena, bool drain, Site site) {
  OnBuffers(&Buffers::ClosePipe, arena, drain, site);
}
void* CurrentPipe() { return OnBuffers(&Buffers::current_pipe); }
void ResetArena(ArenaId arena, Site site) { OnBuffers(&Buffers::ResetArena, arena, site); }
void CutPool(ArenaId parent, Pool& pool, uint64_t bytes, const Pool* shared, Site site) {
  OnBuffers(&Buffers::CutPool, parent, pool, bytes, shared, site);
}
View CutBuffer(ArenaId arena, uint64_t offset, uint64_t bytes, Site site, Memory memory) {
  return OnBuffers(&Buffers::CutBuffer, arena, memory, offset, bytes, site);
}
View UnusedMemory(Site site) { return OnBuffers(&Buffers::UnusedMemory, site, Memory::kUb); }
int32_t& UserTag(const View& tensor, Site site) {
  return *OnBuffers(&Buffers::FindUserTag, tensor, site);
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
  return OnBuffers(&Buffers::MakeQueue, arena, memory, route, depth, site);
}
void AddQueueBuffers(QueueId queue, uint32_t count, uint64_t offset, uint64_t bytes, Site site) {
  OnBuffers(&Buffers::AddQueueBuffers, queue, count, offset, bytes, site);
}
Lease AllocateTensor(QueueId queue, Site site) {
  return InTileLoop([=](Buffers& buffers) { return buffers.Allocate(queue, site); });
}
void Enqueue(QueueId queue, uint32_t lease, Route route, Site site) {
  InTileLoop([=](Buffers& buffers) { buffers.Enqueue(queue, lease, route, site); });
}
Lease Dequeue(QueueId queue, uint32_t lease, bool in_place, Route route, Site site) {
  return InTileLoop(
      [=](Buffers& buffers) { return buffers.Dequeue(queue, lease, in_place, route, site); });
}
void FreeTensor(QueueId queue, uint32_t lease, Site site) {
  InTileLoop([=](Buffers& buffers) { buffers.Free(queue, lease, site); });
}
void FreeQueueEvents(QueueId queue, Site site) { OnBuffers(&Buffers::FreeEvents, queue, site); }
QueueStatus InspectQueue(QueueId queue, Site site) {
  return OnBuffers(&Buffers::Inspect, queue, site);
}

}  // namespace ascsim
