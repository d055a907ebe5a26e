// The owners of a core's memories: TPipe, and the allocator of kernels that have none.
#pragma once

#include <cstdint>

#include "ascsim/abi/buffers.h"
#include "ascsim/api/events.h"
#include "ascsim/api/pool.h"
#include "ascsim/api/spill.h"
#include "ascsim/api/std.h"
#include "ascsim/api/system.h"

namespace AscendC {

class TPipe : public ascsim::BufferOwner<TPipe> {
 public:
  TPipe(ascsim::Site site = {}) : site_(site) { Init(site); }
  ~TPipe() {
    if (!is_copy_) Destroy(site_);
  }
  // Libraries pass structs that hold a TPipe by value. The original still owns the memories.
  TPipe(const TPipe& other)
      : arena_(other.arena_), is_copy_(true), site_(other.site_), spill_(other.spill_) {}
  TPipe& operator=(const TPipe& other) {
    if (this == &other) return *this;
    if (!is_copy_) Close(false, site_);
    arena_ = other.arena_;
    is_copy_ = true;
    spill_ = other.spill_;
    return *this;
  }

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

  // ascsim's own: the 32 bits that the last Fill of GM repeated.
  mutable uint64_t ascsim_filled_with = ~uint64_t{0};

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

  // The SPM buffer: room in GM for what does not fit UB.
  template <typename T>
  void InitSpmBuffer(const GlobalTensor<T>& workspace, int32_t bufferSize, ascsim::Site site = {}) {
    ASCSIM_REQUIRE(T, kSpillToWorkspace, "InitSpmBuffer");
    spill_.Place(workspace.view(), bufferSize, site);
  }
  template <typename Deferred = void>
  void InitSpmBuffer(int32_t /*bufferSize*/) {
    ASCSIM_REQUIRE(Deferred, kSpillToL1, "InitSpmBuffer without a workspace");
    if constexpr (ascsim::TargetHas(ascsim::Feature::kSpillToL1))
      ascsim::RefuseCubeUnit<Deferred>();
  }
#define ASCSIM_SPM_CALL(Name, stores)                                                          \
  template <typename T>                                                                        \
  void Name(const LocalTensor<T>& local, const DataCopyParams& copyParams, int32_t offset = 0, \
            ascsim::Site site = {}) {                                                          \
    spill_.Move<T, stores>(local.view(), ascsim::BurstsOf(copyParams, site), offset, site);    \
  }                                                                                            \
  template <typename T>                                                                        \
  void Name(const LocalTensor<T>& local, int32_t size, int32_t offset = 0,                     \
            ascsim::Site site = {}) {                                                          \
    spill_.Move<T, stores>(local.view(), size, offset, site);                                  \
  }
  ASCSIM_SPM_CALL(WriteSpmBuffer, true)
  ASCSIM_SPM_CALL(ReadSpmBuffer, false)
#undef ASCSIM_SPM_CALL

#ifdef ASCENDC_CPU_DEBUG
  uint8_t* GetBaseAddr(int8_t logicPos, ascsim::Site site = {}) const {
    return LocalTensor<uint8_t>(static_cast<TPosition>(logicPos), 0, 0, site).GetPhyAddr();
  }
#endif

  ascsim::ArenaId arena() const { return arena_; }  // ascsim's own.

 private:
  void Close(bool drain, ascsim::Site site) {
    if (arena_ != 0) ascsim::ClosePipe(arena_, drain, site);
    arena_ = 0;
  }

  ascsim::ArenaId arena_ = 0;
  bool is_copy_ = false;
  ascsim::Site site_;
  ascsim::SpillArea spill_;
};

template <Hardware hard = Hardware::UB>
class LocalMemAllocator {
 public:
  uint32_t GetCurAddr() const { return next_; }

  template <TPosition pos, class T>
  LocalTensor<T> Alloc(uint32_t tileSize, ascsim::Site site = {}) {
    const LocalTensor<T> tensor(pos, next_, tileSize, site);
    next_ += static_cast<uint32_t>(
        ascsim::RoundUp(tensor.GetLength(), ascsim::InfoOf(ascsim::MemoryAt(pos)).alignment));
    return tensor;
  }
  template <class T>
  LocalTensor<T> Alloc(uint32_t tileSize, ascsim::Site site = {}) {
    // In the order of Hardware.
    constexpr TPosition kUsual[] = {TPosition::GM, TPosition::VECCALC,  TPosition::A1,
                                    TPosition::A2, TPosition::B2,       TPosition::CO1,
                                    TPosition::C2, TPosition::C2PIPE2GM};
    return Alloc<kUsual[static_cast<int>(hard)], T>(tileSize, site);
  }
  template <TPosition pos, class T, uint32_t tileSize>
  LocalTensor<T> Alloc(ascsim::Site site = {}) {
    return Alloc<pos, T>(tileSize, site);
  }
  template <class T, uint32_t tileSize>
  LocalTensor<T> Alloc(ascsim::Site site = {}) {
    return Alloc<T>(tileSize, site);
  }
  template <class Trait, typename = typename Trait::LiteLayoutType>
  LocalTensor<Trait> Alloc(ascsim::Site site = {}) {
    return Alloc<Trait::tPos, Trait>(ascsim::kStaticSize<Trait>, site);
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

namespace ascsim_qualified_only {
template <typename = void>
AscendC::TPipe* GetTPipePtr(ascsim::Site site = {}) {
  ascsim::NoteCaveat(ascsim::Caveat::kQualifiedPipePointer, site);
  return ::GetTPipePtr();
}
}  // namespace ascsim_qualified_only
