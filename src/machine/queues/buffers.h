// How TPipe and its pools divide a core's memories, and the queues that pass the pieces around.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "ascsim/abi/queues.h"
#include "machine/finding.h"
#include "machine/state_hash.h"
#include "support/short_ways.h"

namespace ascsim {

class Core;

class Buffers {
 public:
  explicit Buffers(Core& core);

  void Clear();
  // What a kernel that returns with its TPipe still open leaves behind.
  void Finish(Site site);

  ArenaId OpenPipe(void* pipe, Site site);
  void ClosePipe(ArenaId arena, bool drain, Site site);
  void* current_pipe() const { return pipe_; }
  void ResetArena(ArenaId arena, Site site);
  void CutPool(ArenaId parent, Pool& pool, uint64_t bytes, const Pool* shared, Site site);
  void AddQueueBuffers(QueueId id, uint32_t count, uint64_t offset, uint64_t bytes, Site site);
  View CutBuffer(ArenaId arena, Memory memory, uint64_t offset, uint64_t bytes, Site site);
  View UnusedMemory(Site site, Memory memory);
  int32_t* FindUserTag(const View& tensor, Site site);

  // These are in queues.cpp.
  QueueId MakeQueue(ArenaId arena, Memory memory, Route route, int32_t depth, Site site);
  Lease Allocate(QueueId id, Site site);
  void Enqueue(QueueId id, uint32_t lease, Route route, Site site);
  Lease Dequeue(QueueId id, uint32_t lease, bool in_place, Route route, Site site);
  void Free(QueueId id, uint32_t lease, Site site);
  void FreeEvents(QueueId id, Site site);
  QueueStatus Inspect(QueueId id, Site site);
  bool IsHeld(uint32_t lease) {
    const Buffer& buffer = BufferOf(lease);
    return ASCSIM_LIKELY(buffer.ticket == lease) || buffer.IsLeasedTo(lease);
  }
  // Reports a use of a tensor that has gone back to its queue.
  void CheckLease(const View& tensor, Pipe pipe, Site site) {
    if (tensor.QueueLease() != 0 && !IsHeld(tensor.lease)) ReportFreed(tensor, pipe, site);
  }

  Address system_workspace = 0;  // Like the buffers, it lasts until the task ends.

  // "bytes 0..511 of VECIN buffer 1 from add.asc:20", or plain offsets outside any buffer.
  std::string Describe(Memory memory, Address first, uint64_t bytes) const;
  // How its queue would have ordered the two pipes for the tensor here. Empty if it has no such
  // queue.
  std::string AdviseOnRace(Address address, Route route) const;
  void AddTo(StateHash& hash) const;

  QueueTables tables;

 private:
  using Buffer = BufferSlot;
  using Queue = QueueSlot;
  static constexpr uint32_t kSlots = kQueueTableSlots;

  // Offsets in one memory.
  struct Extent {
    uint32_t begin;
    uint32_t end;
    uint32_t next;
  };

  struct Arena {
    std::array<Extent, kMemoryCount> extents;
    uint32_t buffers;
    uint32_t max_buffers;
    Site opened;
    bool was_reset = false;  // Its old buffers stay usable until it hands out new ones.
  };

  Buffer& BufferOf(uint32_t lease) { return tables.buffers[lease % kSlots]; }
  QueueId NextQueueId(uint32_t slot) {
    serial_ = serial_ == UINT32_MAX / kSlots ? 1 : serial_ + 1;
    return serial_ * kSlots + slot;
  }
  std::string Describe(const Buffer& buffer) const {
    return Describe(buffer.memory, buffer.begin, buffer.bytes);
  }
  void ForgetPipe();
  Arena& ArenaOf(ArenaId arena, Site site) {
    if (arena - 1 >= arenas_.size()) {
      FailMisuse(site, "this TPipe or pool is not initialised, or has been destroyed",
                 "keep the TPipe alive for as long as its buffers are used");
    }
    return arenas_[arena - 1];
  }
  // The arena, cleared of the buffers from before its reset.
  Arena& ArenaToCut(ArenaId arena, Site site) {
    Arena& state = ArenaOf(arena, site);
    if (state.was_reset) DropBuffers(arena);
    return state;
  }
  void TakeBack(ArenaId arena, Site site);
  void DropBuffers(ArenaId arena);
  [[noreturn, gnu::cold]] void FailNoRoom(ArenaId arena, Memory memory, bool placed, uint64_t first,
                                          uint64_t bytes, Site site) const;
  [[noreturn, gnu::cold]] void FailNoSlot(ArenaId arena, bool has_slot, Site site) const;
  uint64_t Reserve(ArenaId arena, Extent& extent, Memory memory, uint64_t offset, uint64_t bytes,
                   Site site);
  // For each line that has made buffers in this memory of the arena.
  std::vector<Place> MapOf(ArenaId arena, Memory memory) const;
  // Makes `count` buffers alike, and passes the slot of each to `take`.
  template <typename Take>
  void Cut(ArenaId arena, Arena& state, Memory memory, uint32_t count, uint64_t offset,
           uint64_t bytes, Site site, Take take);
  // Where pools share memory, the one in use comes first.
  const Buffer* BufferAt(Address address) const;

  Queue& QueueOf(QueueId id, Site site) {
    Queue& queue = tables.QueueAt(id);
    if (queue.id != id) {
      FailMisuse(site, "this queue has no buffers",
                 "call InitBuffer for it first, and again after its TPipe or pool is reset");
    }
    return queue;
  }
  void AnnounceSet(const Buffer& buffer, Route route, Site site);
  void AnnounceWait(const Buffer& buffer, Site site);
  void WaitBufferEvent(Buffer& buffer, Site site);
  [[noreturn, gnu::cold]] void FailNoEventId(Site site);
  [[noreturn, gnu::cold]] void FailMisuse(Site site, const char* message, const char* fix);
  [[noreturn, gnu::cold]] void FailNoBuffer(const Queue& queue, Site site);
  [[noreturn, gnu::cold]] void FailNotHeld(const Queue& queue, uint32_t lease, bool freeing,
                                           Site site);
  [[noreturn, gnu::cold]] void FailOtherRoute(const Buffer& buffer, Route awaited, Site site);
  void ReportFreed(const View& tensor, Pipe pipe, Site site);

  Core& core_;
  void* pipe_ = nullptr;
  ArenaId pipe_arena_ = 0;
  uint32_t serial_ = 0;
  uint32_t buffer_slots_ = 0;  // One past the last slot in use.
  uint32_t first_unused_ = 0;  // No slot before it is.
  uint32_t queue_slots_ = 0;
  Arena whole_{{}, 0, kMaxBuffersPerArena, kNoSite};  // A new TPipe's.
  std::vector<Arena> arenas_;                         // An ArenaId is an index plus one.
};

}  // namespace ascsim
