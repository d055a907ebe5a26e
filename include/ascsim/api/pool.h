// Pools: parts of a memory that stages of a kernel take turns to use.
#pragma once

#include <cstdint>

#include "ascsim/abi/buffers.h"
#include "ascsim/api/queue.h"

namespace ascsim {

// The calls that TPipe and TBufPool share.
template <typename Owner>
class BufferOwner {
 public:
  template <class Queue>
  bool InitBuffer(Queue& que, uint8_t num, uint32_t len, Site site = {}) {
    que.Open(Arena(), site);
    que.Cut(num, len, site);
    return true;
  }
  template <AscendC::TPosition pos>
  bool InitBuffer(AscendC::TBuf<pos>& buf, uint32_t len, Site site = {}) {
    buf.Attach(Arena(), kNextFree, len, site);
    return true;
  }
  // On the device a TBuf is a queue underneath. It takes every buffer, but Get gives the first.
  template <AscendC::TPosition pos>
  bool InitBuffer(AscendC::TBuf<pos>& buf, uint8_t num, uint32_t len, Site site = {}) {
    NoteCaveat(Caveat::kCountForTBuf, site);
    CheckRange("the number of buffers", num, 1, UINT8_MAX, site);
    InitBuffer(buf, len, site);
    for (int i = 1; i < num; ++i) CutBuffer(Arena(), kNextFree, len, site);
    return true;
  }

  template <class NewPool>
  bool InitBufPool(NewPool& bufPool, uint32_t len, Site site = {}) {
    return Cut(bufPool, len, nullptr, site);
  }
  template <class NewPool, class SharedPool, typename = decltype(SharedPool::ascsim_pool)>
  bool InitBufPool(NewPool& bufPool, uint32_t len, SharedPool& shareBuf, Site site = {}) {
    return Cut(bufPool, len, &shareBuf.ascsim_pool, site);
  }

 private:
  ArenaId Arena() const { return static_cast<const Owner*>(this)->arena(); }

  template <class NewPool>
  bool Cut(NewPool& pool, uint32_t bytes, const Pool* shared, Site site) {
    ASCSIM_REQUIRE(NewPool, kBufferPools, "InitBufPool");
    CutPool(Arena(), pool.ascsim_pool, bytes, shared, site);
    return true;
  }
};

// What a user's own pool has handed out so far.
struct PoolCursor {
  uint32_t bytes = 0;
  uint8_t buffers = 0;
};

}  // namespace ascsim

namespace AscendC {

template <TPosition pos, uint32_t bufIDSize = 4>
class TBufPool : public ascsim::BufferOwner<TBufPool<pos, bufIDSize>> {
 public:
  TBufPool() {
    if constexpr (!ascsim::HasTensorsAt(pos)) ascsim::RefuseCubeUnit<TBufPool>();
  }
  void Reset(ascsim::Site site = {}) { ascsim::ResetArena(arena(), site); }

  // ascsim's own.
  ascsim::ArenaId arena() const { return ascsim_pool.arena; }
  ascsim::Pool ascsim_pool{bufIDSize, ascsim::MemoryAt(pos)};
};

}  // namespace AscendC

// Makes a class a pool whose own InitBuffer places the buffers. The runtime keeps their records, so
// a TBufHandle points at nothing.
#define EXTERN_IMPL_BUFPOOL(Class, position, max_buffers)                                    \
 private:                                                                                    \
  ::ascsim::PoolCursor ascsim_cursor_;                                                       \
                                                                                             \
 public:                                                                                     \
  ::ascsim::Pool ascsim_pool{max_buffers, ::ascsim::MemoryAt(position)};                     \
  void Init() { ascsim_cursor_ = {}; }                                                       \
  void Reset(::ascsim::Site site = {}) {                                                     \
    ::ascsim::ResetArena(ascsim_pool.arena, site);                                           \
    Init();                                                                                  \
  }                                                                                          \
  ::AscendC::TBufHandle GetBufHandle(uint8_t /*offset*/) { return nullptr; }                 \
  void SetCurAddr(uint32_t curAddr) { ascsim_cursor_.bytes = curAddr - ascsim_pool.offset; } \
  uint32_t GetCurAddr() const { return ascsim_pool.offset + ascsim_cursor_.bytes; }          \
  void SetCurBufSize(uint8_t curBufSize) { ascsim_cursor_.buffers = curBufSize; }            \
  uint8_t GetCurBufSize() const { return ascsim_cursor_.buffers; }                           \
  static_assert(::ascsim::HasTensorsAt(position),                                            \
                "ascsim: this chip's cube unit is not supported yet")
