// The owners of a core's UB: TPipe, and the allocator of kernels that have none.
#pragma once

#include <cstdint>

#include "ascsim/abi/buffers.h"
#include "ascsim/api/events.h"
#include "ascsim/api/pool.h"
#include "ascsim/api/std.h"
#include "ascsim/api/system.h"

namespace AscendC {

class TPipe : public ascsim::BufferOwner<TPipe> {
 public:
  TPipe(ascsim::Site site = {}) : site_(site) { Init(site); }
  ~TPipe() { Destroy(site_); }
  TPipe(const TPipe&) = delete;
  TPipe& operator=(const TPipe&) = delete;

  void Init(ascsim::Site site = {}) {
    if (arena_ == 0) arena_ = ascsim::OpenPipe(this, site);
    InitSocState();
  }
  void Destroy(ascsim::Site site = {}) { Close(true, site); }
  void DestroyWithoutPipeAll(ascsim::Site site = {}) { Close(false, site); }
  void Reset(ascsim::Site site = {}) {
    ascsim::ResetArena(arena_, site);
    InitSocState();
  }

  using BufferOwner::InitBuffer;
  // Each tuple is a buffer's address and length. No call site can follow them, so findings name the
  // TPipe's line.
  template <class Queue, class Offset, class Length, class... More>
  bool InitBuffer(Queue& que, const Std::tuple<Offset, Length>& addr0, const More&... addrs) {
    const auto place = [&](const auto& where) {
      que.Place(static_cast<uint32_t>(Std::get<0>(where)),
                static_cast<uint32_t>(Std::get<1>(where)), site_);
    };
    que.Open(arena_, site_);
    place(addr0);
    (place(addrs), ...);
    return true;
  }

  template <HardEvent event>
  TEventID AllocEventID(ascsim::Site site = {}) {
    return static_cast<TEventID>(ascsim::FindEventId(ascsim::RouteOf(event), true, site));
  }
  template <HardEvent event>
  void ReleaseEventID(TEventID id, ascsim::Site site = {}) {
    ascsim::ReleaseEventId(ascsim::RouteOf(event), id, site);
  }
  template <HardEvent event>
  TEventID FetchEventID(ascsim::Site site = {}) {
    return FetchEventID(event, site);
  }
  TEventID FetchEventID(HardEvent event, ascsim::Site site = {}) {
    return static_cast<TEventID>(ascsim::FindEventId(ascsim::RouteOf(event), false, site));
  }

  ascsim::ArenaId arena() const { return arena_; }  // ascsim's own.

 private:
  void Close(bool drain, ascsim::Site site) {
    if (arena_ != 0) ascsim::ClosePipe(arena_, drain, site);
    arena_ = 0;
  }

  ascsim::ArenaId arena_ = 0;
  ascsim::Site site_;
};

template <Hardware hard = Hardware::UB>
class LocalMemAllocator {
 public:
  // Refused only when run: a file may hold a cube kernel beside those that it launches.
  LocalMemAllocator(ascsim::Site site = {}) {
    if (hard != Hardware::UB) ascsim::RefuseCubeMemory(site);
  }

  uint32_t GetCurAddr() const { return next_; }

  template <TPosition pos, class T>
  LocalTensor<T> Alloc(uint32_t tileSize, ascsim::Site site = {}) {
    const LocalTensor<T> tensor(pos, next_, tileSize, site);
    next_ += static_cast<uint32_t>(ascsim::RoundUp(tensor.GetLength(), ascsim::kBlockBytes));
    return tensor;
  }
  template <class T>
  LocalTensor<T> Alloc(uint32_t tileSize, ascsim::Site site = {}) {
    return Alloc<TPosition::VECCALC, T>(tileSize, site);
  }
  template <TPosition pos, class T, uint32_t tileSize>
  LocalTensor<T> Alloc(ascsim::Site site = {}) {
    return Alloc<pos, T>(tileSize, site);
  }
  template <class T, uint32_t tileSize>
  LocalTensor<T> Alloc(ascsim::Site site = {}) {
    return Alloc<T>(tileSize, site);
  }

 private:
  uint32_t next_ = 0;
};

template <typename T, TPosition pos>
bool PopStackBuffer(LocalTensor<T>& popLocal, ascsim::Site site = {}) {
  if constexpr (!ascsim::IsInUb(pos)) ascsim::RefuseCubeUnit<T>();
  const ascsim::View view = ascsim::UnusedMemory(site);
  popLocal = {view, pos, view.end - view.begin};
  return view.end != view.begin;
}

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return static_cast<AscendC::TPipe*>(ascsim::CurrentPipe()); }

namespace AscendC {
using ::GetTPipePtr;
}  // namespace AscendC
