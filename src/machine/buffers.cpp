#include "machine/buffers.h"

#include <fmt/core.h>

#include "machine/core.h"

namespace ascsim {
namespace {

const char* PositionName(Route route) {
  if (route.from == Pipe::kMte2) return "VECIN";
  return route.to == Pipe::kMte3 ? "VECOUT" : "VECCALC";
}

}  // namespace

void Buffers::Clear() {
  ForgetPipe();
  system_workspace = 0;
}

void Buffers::ForgetPipe() {
  for (uint32_t slot = 0; slot < buffer_slots_; ++slot)
    buffers_[slot].arena = buffers_[slot].lease = 0;
  for (uint32_t slot = 0; slot < queue_slots_; ++slot) queues_[slot].id = 0;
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
  core_.registers = {};
  core_.flags.ReleaseAll();
  arenas_.push_back({0, core_.ub_bytes(), 0, 0, site});
  pipe_ = pipe;
  pipe_arena_ = static_cast<ArenaId>(arenas_.size());
  return pipe_arena_;
}

void Buffers::ClosePipe(ArenaId arena, bool drain, Site site) {
  for (ArenaId each = 1; each <= arenas_.size(); ++each) ResetArena(each, site);
  if (drain) core_.Drain(Pipe::kAll, site);
  if (arena == pipe_arena_) ForgetPipe();
}

Buffers::Arena& Buffers::ArenaOf(ArenaId arena, Site site) {
  if (arena == 0 || arena > arenas_.size()) {
    FailMisuse(site, "this TPipe or pool is not initialised, or has been destroyed",
               "keep the TPipe alive for as long as its buffers are used");
  }
  return arenas_[arena - 1];
}

void Buffers::ResetArena(ArenaId arena, Site site) {
  Arena& state = ArenaOf(arena, site);
  state.next = state.begin;
  state.buffers = 0;
  for (uint32_t slot = 0; slot < buffer_slots_; ++slot) {
    Buffer& buffer = buffers_[slot];
    if (buffer.arena != arena) continue;
    if (buffer.lease != 0 && core_.checking()) {
      core_.Report(Rule::kLeak, buffer.allocated, kNoSite, [&](Finding& finding) {
        finding.message = buffer.enqueued ? "a tensor is enqueued but never dequeued and freed"
                                          : "a tensor is never freed";
        finding.fix = buffer.enqueued
                          ? "DeQue and FreeTensor it; its flag would stay set for the next kernel"
                          : "call FreeTensor on it after its last use";
        finding.places = {core_.Here(buffer.allocated, Pipe::kS,
                                     "takes " + Describe(buffer.begin, buffer.end - buffer.begin))};
      });
    }
    WaitBufferEvent(buffer, site);
    buffer.arena = buffer.lease = 0;
    buffer.freed = site;
  }
  for (uint32_t slot = 0; slot < queue_slots_; ++slot) {
    if (queues_[slot].arena == arena) queues_[slot].id = 0;
  }
}

uint32_t Buffers::Cut(ArenaId arena, uint64_t bytes, Site site) {
  Arena& state = ArenaOf(arena, site);
  const uint64_t rounded = RoundUp(bytes, kBlockBytes);
  uint32_t slot = 0;
  while (slot < buffer_slots_ && buffers_[slot].arena != 0) ++slot;
  if (state.buffers == kMaxPerArena || slot == kSlots) {
    throw Fault{{Rule::kBufferOverflow,
                 fmt::format("a kernel may have at most {} buffers", kMaxPerArena),
                 "cut several tensors from one TBuf with GetWithOffset",
                 {core_.Here(site, Pipe::kS, "asks for one more")}}};
  }
  if (rounded > state.end - state.next) {
    throw Fault{
        {Rule::kBufferOverflow,
         fmt::format("buffers need at least {} bytes, but {} has {}",
                     state.next - state.begin + rounded,
                     arena == pipe_arena_ ? fmt::format("the UB of {}", core_.launch().chip.name)
                                          : std::string("the pool"),
                     state.end - state.begin),
         "use smaller tiles or fewer buffers; double buffering takes twice the room",
         {core_.Here(
             site, Pipe::kS,
             fmt::format("asks for {} bytes, with {} left", rounded, state.end - state.next))}}};
  }
  const View view = core_.LocalView(state.next, rounded);
  state.next += rounded;
  ++state.buffers;
  buffers_[slot] = {view.begin, view.end, 0, arena, 0, false, kNoEvent, {}, site, site, site};
  buffer_slots_ = std::max(buffer_slots_, slot + 1);
  return slot;
}

View Buffers::CutBuffer(ArenaId arena, uint64_t bytes, Site site) {
  const Buffer& buffer = buffers_[Cut(arena, bytes, site)];
  return {buffer.begin, buffer.begin, buffer.end, 0, Memory::kUb, false, false};
}

QueueId Buffers::MakeQueue(ArenaId arena, Route route, int32_t depth, uint32_t buffers,
                           uint64_t bytes, Site site) {
  if (buffers == 0) {
    FailMisuse(site, "InitBuffer gives this queue no buffers", "pass 1, or 2 for double buffering");
  }
  uint32_t slot = 0;
  while (slot + 1 < kSlots && queues_[slot].id != 0) ++slot;
  Queue& queue = queues_[slot];
  const QueueId id = NextHandle(slot);
  for (uint32_t i = 0; i < buffers; ++i) {
    const uint32_t cut = Cut(arena, bytes, site);
    buffers_[cut].queue = id;
    queue.buffers[i] = static_cast<uint8_t>(cut);
  }
  queue.id = id;
  queue.arena = arena;
  queue.route = route;
  // Depth 0 selects the in-place calls, which keep no order and so have no limit.
  queue.depth =
      static_cast<uint8_t>(depth <= 0 ? kMaxPerArena : std::min<uint32_t>(depth, kMaxPerArena));
  queue.buffer_count = static_cast<uint8_t>(buffers);
  queue.next = queue.waiting = 0;
  queue_slots_ = std::max(queue_slots_, slot + 1);
  return id;
}

std::string Buffers::Describe(Address first, uint64_t bytes) const {
  const auto offset = static_cast<int64_t>(first - core_.ub_begin());
  const auto last = static_cast<int64_t>(bytes) - 1;
  for (uint32_t slot = 0; slot < buffer_slots_; ++slot) {
    const Buffer& buffer = buffers_[slot];
    if (buffer.arena == 0 || first < buffer.begin || first >= buffer.end) continue;
    std::string name = "the TBuf";
    if (buffer.queue != 0) {
      const Queue& queue = queues_[buffer.queue % kSlots];
      const auto index =
          std::find(queue.buffers, queue.buffers + queue.buffer_count, slot) - queue.buffers;
      name = fmt::format("buffer {} of the {} queue", index, PositionName(queue.route));
    }
    return fmt::format("bytes {}..{} of {} from {}", first - buffer.begin,
                       first - buffer.begin + last, name, ShortName(buffer.declared));
  }
  return fmt::format("bytes {}..{} of UB", offset, offset + last);
}

}  // namespace ascsim
