#include "machine/queues/buffers.h"

#include <fmt/core.h>

#include "machine/queues/buffer_events.h"

namespace ascsim {
namespace {

const char* PositionName(Memory memory, Route route) {
  if (memory != Memory::kUb) return NameOf(memory);
  if (route.to == Pipe::kV) return "VECIN";
  return route.from == Pipe::kV ? "VECOUT" : "UB-to-UB";
}

// On a cube core, a TPipe holds these flags set for as long as it lives.
constexpr Route kOwnRoute{Pipe::kM, Pipe::kMte1};
template <typename Visit>
void ForEachOwnFlag(const Core& core, Visit visit) {
  for (int id = 0; core.task().kind == CoreKind::kCube && id < 3; ++id) visit(id);
}

}  // namespace

Buffers::Buffers(Core& core) : core_(core) {
  for (int index = 0; index < kMemoryCount; ++index)
    whole_.extents[index].end = core.memories.Bytes(static_cast<Memory>(index));
}

void Buffers::Clear() {
  ForgetPipe();
  system_workspace = 0;
}

void Buffers::ForgetPipe() {
  for (uint32_t slot = 0; slot < buffer_slots_; ++slot) {
    tables.buffers[slot].arena = 0;
    tables.buffers[slot].Vacate();
  }
  for (uint32_t slot = 1; slot < queue_slots_; ++slot) tables.queues[slot].id = 0;
  buffer_slots_ = queue_slots_ = 0;
  arenas_.clear();
  pipe_ = nullptr;
  pipe_arena_ = 0;
}

void Buffers::Finish(Site site) {
  if (pipe_arena_ != 0) ClosePipe(pipe_arena_, true, site);
}

ArenaId Buffers::OpenPipe(void* pipe, Site site) {
  if (pipe_arena_ != 0) {
    throw Fault{
        {Rule::kQueueMisuse,
         "a kernel may have only one TPipe at a time",
         "pass the first TPipe around by pointer, or Destroy() it first",
         {core_.Here(site, Pipe::kS, "makes a second TPipe"),
          core_.Here(ArenaOf(pipe_arena_, site).opened, Pipe::kS, "the first is still live")}}};
  }
  core_.flags.ReleaseAll();
  ForEachOwnFlag(core_, [&](int id) {
    core_.flags.Reserve(kOwnRoute, id);
    core_.flags.Set(kOwnRoute, id, true, site);
  });
  arenas_.push_back(whole_);
  arenas_.back().opened = site;
  pipe_ = pipe;
  pipe_arena_ = static_cast<ArenaId>(arenas_.size());
  return pipe_arena_;
}

void Buffers::ClosePipe(ArenaId arena, bool drain, Site site) {
  // Only observers care how the buffers of a pipe that ends come back.
  if (core_.observed() || arena != pipe_arena_) {
    for (ArenaId each = 1; each <= arenas_.size(); ++each) TakeBack(each, site);
  }
  ForEachOwnFlag(core_, [&](int id) {
    if (arena != pipe_arena_) return;
    core_.flags.Wait(kOwnRoute, id, true, site);
    core_.flags.Release(kOwnRoute, id);
  });
  if (drain) core_.Drain(Pipe::kAll, site);
  if (arena != pipe_arena_) return;
  ForgetPipe();
  core_.flags.ReleaseAll();
}

void Buffers::ResetArena(ArenaId arena, Site site) {
  TakeBack(arena, site);
  if (arena != pipe_arena_) return;
  for (uint32_t slot = 0; slot < buffer_slots_; ++slot) {
    const Buffer& buffer = tables.buffers[slot];
    const bool busy = !buffer.IsFree() || buffer.event != 0;
    if (buffer.arena != 0 && (busy || !arenas_[buffer.arena - 1].was_reset))
      TakeBack(buffer.arena, site);
  }
  ArenaToCut(arena, site);
  core_.flags.ReleaseAll();
  ForEachOwnFlag(core_, [&](int id) { core_.flags.Reserve(kOwnRoute, id); });
}

void Buffers::TakeBack(ArenaId arena, Site site) {
  Arena& state = ArenaOf(arena, site);
  for (Extent& extent : state.extents) extent.next = extent.begin;
  state.buffers = 0;
  state.was_reset = true;
  for (uint32_t slot = 0; slot < buffer_slots_; ++slot) {
    Buffer& buffer = tables.buffers[slot];
    if (buffer.arena != arena) continue;
    if (!buffer.IsFree() && core_.checking()) {
      core_.Report(Rule::kLeak, buffer.allocated, kNoSite, [&](Finding& finding) {
        finding.message = buffer.IsEnqueued() ? "a tensor is enqueued but never dequeued and freed"
                                              : "a tensor is never freed";
        finding.fix = buffer.IsEnqueued()
                          ? "DeQue and FreeTensor it; its flag would stay set for the next kernel"
                          : "call FreeTensor on it after its last use";
        finding.places = {core_.Here(buffer.allocated, Pipe::kS, "takes " + Describe(buffer))};
      });
    }
    if (buffer.event != 0) WaitBufferEvent(buffer, site);
    if (!buffer.IsFree()) buffer.freed = site;
    buffer.Vacate();
  }
  for (uint32_t slot = 0; slot < queue_slots_; ++slot) {
    Queue& queue = tables.queues[slot];
    if (queue.arena == arena) queue.dequeued = queue.enqueued;
  }
}

void Buffers::DropBuffers(ArenaId arena) {
  arenas_[arena - 1].was_reset = false;
  first_unused_ = 0;
  for (uint32_t slot = 0; slot < buffer_slots_; ++slot) {
    Buffer& buffer = tables.buffers[slot];
    if (buffer.arena != arena) continue;
    WaitBufferEvent(buffer, buffer.freed);
    buffer.arena = 0;
    buffer.Vacate();
  }
  for (uint32_t slot = 0; slot < queue_slots_; ++slot) {
    if (tables.queues[slot].arena == arena) tables.queues[slot].id = 0;
  }
}

std::vector<Place> Buffers::MapOf(ArenaId arena, Memory memory) const {
  std::vector<Place> places;
  const Address base = core_.memories.Begin(memory);
  for (const Buffer *first = tables.buffers, *last = first; first < tables.buffers + buffer_slots_;
       first = ++last) {
    if (first->arena != arena || first->memory != memory) continue;
    while (last + 1 < tables.buffers + buffer_slots_ && last[1].begin == last->end() &&
           last[1].arena == arena && IsSameLine(last[1].declared, first->declared))
      ++last;
    places.push_back(core_.Here(first->declared, Pipe::kS,
                                fmt::format("holds {}, in {} buffer{}",
                                            DescribeBytes(static_cast<int64_t>(first->begin - base),
                                                          last->end() - first->begin),
                                            last - first + 1, last == first ? "" : "s")));
  }
  return places;
}

void Buffers::FailNoRoom(ArenaId arena, Memory memory, bool placed, uint64_t first, uint64_t bytes,
                         Site site) const {
  const Arena& state = arenas_[arena - 1];
  const Extent& extent = state.extents[IndexOf(memory)];
  const uint64_t floor = placed ? 0 : extent.begin;
  const uint64_t limit = placed ? core_.memories.Bytes(memory) : extent.end;
  const std::string owner =
      placed || arena == pipe_arena_
          ? fmt::format("the {} of {}", NameOf(memory), core_.launch().chip.name)
          : fmt::format("the pool from {}", ShortName(state.opened));
  std::vector<Place> places = MapOf(arena, memory);
  places.insert(places.begin(), core_.Here(site, Pipe::kS,
                                           fmt::format("asks for {} bytes, with {} left", bytes,
                                                       limit - std::min(first, limit))));
  throw Fault{{Rule::kBufferOverflow,
               fmt::format("buffers need at least {} bytes, but {} has {}", first - floor + bytes,
                           owner, limit - floor),
               "use smaller tiles or fewer buffers; double buffering takes twice the room",
               std::move(places)}};
}

void Buffers::FailNoSlot(ArenaId arena, bool has_slot, Site site) const {
  const bool pool = arena != pipe_arena_ && has_slot;
  throw Fault{{Rule::kBufferOverflow,
               fmt::format("{} may have at most {} buffers", pool ? "this pool" : "a kernel",
                           pool ? arenas_[arena - 1].max_buffers : kMaxBuffersPerArena),
               pool ? "raise bufIDSize, the second template argument of TBufPool"
                    : "cut several tensors from one TBuf with GetWithOffset",
               {core_.Here(site, Pipe::kS, "asks for one more")}}};
}

// Gives the offset. A buffer at an offset of the user's choice takes nothing from its arena.
[[gnu::always_inline]] inline uint64_t Buffers::Reserve(ArenaId arena, Extent& extent,
                                                        Memory memory, uint64_t offset,
                                                        uint64_t bytes, Site site) {
  const bool placed = offset != kNextFree;
  const uint64_t first = placed ? offset : extent.next;
  const uint64_t limit = placed ? core_.memories.Bytes(memory) : extent.end;
  if (first > limit || bytes > limit - first) FailNoRoom(arena, memory, placed, first, bytes, site);
  if (!placed) extent.next += bytes;
  return first;
}

template <typename Take>
[[gnu::always_inline]] inline void Buffers::Cut(ArenaId arena, Arena& state, Memory memory,
                                                uint32_t count, uint64_t offset, uint64_t bytes,
                                                Site site, Take take) {
  const uint64_t alignment = InfoOf(memory).alignment;  // A power of two.
  const uint64_t rounded = (bytes + alignment - 1) & -alignment;
  const Address base = core_.memories.Map(memory);
  Extent& extent = state.extents[IndexOf(memory)];
  uint32_t slot = std::min(first_unused_, buffer_slots_);
  uint64_t first = 0;
  for (; count != 0; --count, ++slot) {
    while (slot < buffer_slots_ && tables.buffers[slot].arena != 0) ++slot;
    if (state.buffers == state.max_buffers || slot == kSlots)
      FailNoSlot(arena, slot != kSlots, site);
    first = Reserve(arena, extent, memory, offset, rounded, site);
    ++state.buffers;
    buffer_slots_ = std::max(buffer_slots_, slot + 1);
    Buffer& buffer = tables.buffers[slot];
    buffer.begin = base + first;
    buffer.bytes = static_cast<uint32_t>(rounded);
    buffer.memory = memory;
    buffer.arena = arena;
    buffer.user_tag = buffer.event = 0;
    buffer.ticket = buffer.ticket / kSlots * kSlots + slot;
    buffer.declared.file = buffer.freed.file = site.file;
    buffer.declared.line = buffer.freed.line = site.line;
    take(buffer, static_cast<uint8_t>(slot));
  }
  first_unused_ = slot;
  core_.memories.FillUpTo(memory, first + rounded);
}

void Buffers::AddQueueBuffers(QueueId id, uint32_t count, uint64_t offset, uint64_t bytes,
                              Site site) {
  Arena& state = ArenaToCut(QueueOf(id, site).arena, site);
  Queue& queue = QueueOf(id, site);  // Again, since that drops the queues of a pool that was reset.
  if (count == 0) {
    FailMisuse(site, "InitBuffer gives this queue no buffers", "pass 1, or 2 for double buffering");
  }
  uint8_t held = queue.buffer_count;
  uint8_t* link = held == 0 ? &queue.next : &tables.buffers[queue.buffers[held - 1]].successor;
  Cut(queue.arena, state, queue.memory, count, offset, bytes, site,
      [&](Buffer& buffer, uint8_t slot) {
        buffer.queue = id;
        queue.buffers[held] = *std::exchange(link, &buffer.successor) = slot;
        queue.buffer_count = ++held;
      });
  *link = queue.buffers[0];
}

void Buffers::CutPool(ArenaId parent, Pool& pool, uint64_t bytes, const Pool* shared, Site site) {
  const uint64_t rounded = RoundUp(bytes, InfoOf(pool.memory).alignment);
  uint64_t offset = kNextFree;
  if (shared != nullptr) {
    const Arena& owner = ArenaOf(shared->arena, site);
    const Extent& other = owner.extents[IndexOf(pool.memory)];
    offset = other.begin;
    if (rounded > other.end - other.begin) {
      throw Fault{{Rule::kBufferOverflow,
                   fmt::format("a pool of {} bytes cannot share one of {}", rounded,
                               other.end - other.begin),
                   "make the larger pool first, and let the smaller share it",
                   {core_.Here(site, Pipe::kS, "shares it"),
                    core_.Here(owner.opened, Pipe::kS, "makes the first pool")}}};
    }
  }
  offset = Reserve(parent, ArenaToCut(parent, site).extents[IndexOf(pool.memory)], pool.memory,
                   offset, rounded, site);
  // Pools that are made anew in a loop would otherwise use up the slots.
  for (uint32_t slot = 0; buffer_slots_ > kSlots - kMaxBuffersPerArena && slot < buffer_slots_;
       ++slot) {
    if (tables.buffers[slot].arena != 0) ArenaToCut(tables.buffers[slot].arena, site);
  }
  pool.offset = static_cast<uint32_t>(offset);
  Arena& part =
      arenas_.emplace_back(Arena{{}, 0, std::min(pool.max_buffers, kMaxBuffersPerArena), site});
  part.extents[IndexOf(pool.memory)] = {pool.offset, static_cast<uint32_t>(offset + rounded),
                                        pool.offset};
  pool.arena = static_cast<ArenaId>(arenas_.size());
}

View Buffers::CutBuffer(ArenaId arena, Memory memory, uint64_t offset, uint64_t bytes, Site site) {
  View view{};
  Cut(arena, ArenaToCut(arena, site), memory, 1, offset, bytes, site,
      [&](Buffer& buffer, uint8_t /*slot*/) {
        buffer.queue = 0;
        view = {buffer.begin, buffer.begin, buffer.end(), 0, memory, false, false};
      });
  return view;
}

View Buffers::UnusedMemory(Site site, Memory memory) {
  if (pipe_arena_ == 0) {
    FailMisuse(site, "this call takes scratch memory from the TPipe, but there is none",
               "make a TPipe first");
  }
  const Extent& extent = ArenaOf(pipe_arena_, site).extents[IndexOf(memory)];
  return core_.memories.ViewOf(memory, extent.next, extent.end - extent.next);
}

const Buffers::Buffer* Buffers::BufferAt(Address address) const {
  const Buffer* found = nullptr;
  for (const Buffer* buffer = tables.buffers; buffer != tables.buffers + buffer_slots_; ++buffer) {
    if (buffer->arena == 0 || address < buffer->begin || address >= buffer->end()) continue;
    if (!arenas_[buffer->arena - 1].was_reset) return buffer;
    found = buffer;
  }
  return found;
}

int32_t* Buffers::FindUserTag(const View& tensor, Site site) {
  const Buffer* buffer =
      tensor.QueueLease() != 0 ? &BufferOf(tensor.lease) : BufferAt(tensor.begin);
  if (buffer == nullptr) {
    FailMisuse(site, "a user tag is kept with a TPipe's buffer, and this tensor has none",
               "tag a tensor that comes from a queue or a TBuf");
  }
  return &tables.buffers[buffer - tables.buffers].user_tag;
}

std::string Buffers::Describe(Memory memory, Address first, uint64_t bytes) const {
  const auto offset = static_cast<int64_t>(first - core_.memories.Begin(memory));
  const Buffer* buffer = BufferAt(first);
  if (buffer == nullptr)
    return fmt::format("{} of {}", DescribeBytes(offset, bytes), NameOf(memory));
  std::string name = "the TBuf";
  if (buffer->queue != 0) {
    const Queue& queue = tables.queues[buffer->queue % kSlots];
    const uint8_t* slots = queue.buffers;
    const auto index =
        std::find(slots, slots + queue.buffer_count, buffer - tables.buffers) - slots;
    name = fmt::format("buffer {} of the {} queue", index, PositionName(queue.memory, queue.route));
  }
  if (bytes == 0) return fmt::format("{} from {}", name, ShortName(buffer->declared));
  return fmt::format("{} of {} from {}",
                     DescribeBytes(static_cast<int64_t>(first - buffer->begin), bytes), name,
                     ShortName(buffer->declared));
}

std::string Buffers::AdviseOnRace(Address address, Route route) const {
  const Buffer* buffer = BufferAt(address);
  if (buffer == nullptr || buffer->queue == 0 || buffer->IsFree() ||
      tables.queues[buffer->queue % kSlots].route.Index() != route.Index()) {
    return "";
  }
  if (buffer->IsEnqueued()) return "the tensor is still in its queue: call DeQue before this use";
  if (buffer->was_enqueued)
    return "the tensor was enqueued before it was written: move EnQue after the write";
  return "the tensor has not been through its queue: call EnQue after the write, and DeQue before "
         "this use";
}

void Buffers::AddTo(StateHash& hash) const {
  hash.Add(system_workspace, pipe_arena_, arenas_.size());
  for (const Arena& arena : arenas_) {
    hash.Add(arena.buffers, arena.was_reset);
    for (const Extent& extent : arena.extents) hash.Add(extent.begin, extent.end, extent.next);
  }
  for (const Buffer* buffer = tables.buffers; buffer != tables.buffers + buffer_slots_; ++buffer) {
    hash.Add(buffer->begin, buffer->bytes, buffer->IsFree(), buffer->arena, buffer->IsEnqueued(),
             buffer->event, buffer->user_tag);
  }
  for (uint32_t slot = 0; slot < queue_slots_; ++slot) {
    Queue queue = tables.queues[slot];
    hash.Add(queue.id, queue.buffer_count, queue.next, queue.waiting());
    for (uint32_t index = 0; index < queue.waiting(); ++index) hash.Add(queue.Waiting(index));
  }
}

}  // namespace ascsim
