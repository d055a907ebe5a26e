// The owners of a core's UB: TPipe, and the allocator of kernels that have none.
#pragma once

#include <cstdint>

#include "ascsim/abi/buffers.h"
#include "ascsim/api/events.h"
#include "ascsim/api/queue.h"

namespace AscendC {

class TPipe {
 public:
  TPipe(ascsim::Site site = {}) : site_(site) { Init(site); }
  ~TPipe() { Destroy(site_); }
  TPipe(const TPipe&) = delete;
  TPipe& operator=(const TPipe&) = delete;

  void Init(ascsim::Site site = {}) {
    if (arena_ == 0) arena_ = ascsim::OpenPipe(this, site);
  }
  void Destroy(ascsim::Site site = {}) { Close(true, site); }
  void DestroyWithoutPipeAll(ascsim::Site site = {}) { Close(false, site); }
  void Reset(ascsim::Site site = {}) { ascsim::ResetArena(arena_, site); }

  template <class Queue>
  bool InitBuffer(Queue& que, uint8_t num, uint32_t len, ascsim::Site site = {}) {
    que.Attach(arena_, num, len, site);
    return true;
  }
  template <TPosition pos>
  bool InitBuffer(TBuf<pos>& buf, uint32_t len, ascsim::Site site = {}) {
    buf.Attach(arena_, len, site);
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
  static_assert(hard == Hardware::UB, "ascsim: the cube unit's memories are not supported yet");

 public:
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

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return static_cast<AscendC::TPipe*>(ascsim::CurrentPipe()); }

namespace AscendC {
using ::GetTPipePtr;
}  // namespace AscendC
