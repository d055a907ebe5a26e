// Queues and plain buffers. TPipe gives them their memory.
#pragma once

#include <cstdint>

#include "ascsim/abi/caveats.h"
#include "ascsim/abi/narrow.h"
#include "ascsim/abi/queues.h"
#include "ascsim/api/availability.h"
#include "ascsim/api/local_tensor.h"
#include "ascsim/api/unsupported/refusal.h"

namespace ascsim {

// Where the buffers of a queue from `src` to `dst` lie.
constexpr AscendC::TPosition QueuePosition(AscendC::TPosition src, AscendC::TPosition dst) {
  return src == AscendC::TPosition::GM || IsInCube(dst) ? dst : src;
}

// The pipe that fills a buffer on its way from `src` to `dst`, and the pipe that empties it.
constexpr Route QueueRoute(AscendC::TPosition src, AscendC::TPosition dst) {
  using AscendC::TPosition;
  switch (MemoryAt(QueuePosition(src, dst))) {
    case Memory::kL1:
      return {src == TPosition::CO1 ? Pipe::kFix : Pipe::kMte2,
              dst == TPosition::GM ? Pipe::kMte3 : Pipe::kMte1};
    case Memory::kL0A:
    case Memory::kL0B:
    case Memory::kBias:
      return {src == TPosition::GM ? Pipe::kMte2 : Pipe::kMte1, Pipe::kM};
    case Memory::kL0C:
      return {Pipe::kM, Pipe::kFix};
    case Memory::kFixpipe:
      return {Pipe::kMte1, Pipe::kFix};
    case Memory::kGm:
    case Memory::kUb:
    case Memory::kRegister:
      break;
  }
  if (src == TPosition::GM) return {Pipe::kMte2, Pipe::kV};
  if (dst == TPosition::GM) return {Pipe::kV, Pipe::kMte3};
  return {Pipe::kMte2, Pipe::kMte3};
}

}  // namespace ascsim

namespace AscendC {

using TBufHandle = uint8_t*;

// Only the sizes matter here. 0 leaves them to InitBuffer.
struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

template <TPosition src, TPosition dst, int32_t depth, auto mask = 0>
class TQueBind {
 public:
  template <typename T>
  LocalTensor<T> AllocTensor(ascsim::Site site = {}) {
    static_assert(depth != 0, "a queue of depth 0 works in place: call AllocTensor(tensor)");
    return Whole<T>(ascsim::AllocateInline<kRoute.from, kRoute.to>(id_, site));
  }
  template <typename T>
  void AllocTensor(LocalTensor<T>& tensor, ascsim::Site site = {}) {
    static_assert(depth == 0, "only a queue of depth 0 works in place: call AllocTensor<T>()");
    tensor = Whole<T>(ascsim::AllocateInline<kRoute.from, kRoute.to>(id_, site));
  }

  template <typename T>
  bool EnQue(const LocalTensor<T>& tensor, ascsim::Site site = {}) {
    return EnQue<src, dst>(tensor, site);
  }
  template <TPosition srcUserPos, TPosition dstUserPos, typename T>
  bool EnQue(const LocalTensor<T>& tensor, ascsim::Site site = {}) {
    constexpr ascsim::Route route = ascsim::QueueRoute(srcUserPos, dstUserPos);
    ascsim::EnqueueInline<route.from, route.to>(id_, tensor.view().lease, site);
    return true;
  }

  template <typename T>
  LocalTensor<T> DeQue(ascsim::Site site = {}) {
    return DeQue<src, dst, T>(site);
  }
  // For kernels that kept the tensor, and need only the wait.
  TBufHandle DeQue(ascsim::Site site = {}) {
    static_cast<void>(DeQue<uint8_t>(site));
    return nullptr;
  }
  template <TPosition srcUserPos, TPosition dstUserPos, typename T>
  LocalTensor<T> DeQue(ascsim::Site site = {}) {
    static_assert(depth != 0, "a queue of depth 0 works in place: call DeQue(tensor)");
    constexpr ascsim::Route route = ascsim::QueueRoute(srcUserPos, dstUserPos);
    return Whole<T>(ascsim::DequeueInline<route.from, route.to>(id_, site));
  }
  template <typename T>
  void DeQue(LocalTensor<T>& tensor, ascsim::Site site = {}) {
    static_assert(depth == 0, "only a queue of depth 0 works in place: call DeQue<T>()");
    tensor = Whole<T>(ascsim::Dequeue(id_, tensor.view().QueueLease(), true, kRoute, site));
  }

  template <typename T>
  void FreeTensor(LocalTensor<T>& tensor, ascsim::Site site = {}) {
    ascsim::FreeInline<kRoute.from, kRoute.to>(id_, tensor.view().lease, site);
  }
  template <typename T>
  void FreeTensor(const LocalTensor<T>& tensor, ascsim::Site site = {}) {
    ascsim::NoteCaveat(ascsim::Caveat::kFreeOfConstTensor, site);
    ascsim::FreeTensor(id_, tensor.view().QueueLease(), site);
  }
  void FreeAllEvent(ascsim::Site site = {}) { ascsim::FreeQueueEvents(id_, site); }

#define ASCSIM_QUEUE_QUERY(Result, Name, answer)                                         \
  Result Name(ascsim::Site site = {}) { return ascsim::InspectQueue(id_, site).answer; } \
  Result Name(ascsim::Site site = {}) const {                                            \
    ascsim::NoteCaveat(ascsim::Caveat::kQueryOfConstQueue, site);                        \
    return ascsim::InspectQueue(id_, site).answer;                                       \
  }
  ASCSIM_QUEUE_QUERY(int32_t, GetTensorCountInQue, enqueued)
  ASCSIM_QUEUE_QUERY(bool, HasTensorInQue, enqueued > 0)
  ASCSIM_QUEUE_QUERY(bool, VacantInQue, enqueued < depth)
  ASCSIM_QUEUE_QUERY(bool, HasIdleBuffer, idle_buffers > 0)
#undef ASCSIM_QUEUE_QUERY

  // For a user's own pool, which places each buffer. See EXTERN_IMPL_BUFPOOL.
  void InitStartBufHandle(TBufHandle /*start*/, uint8_t /*num*/, uint32_t /*len*/) { id_ = 0; }
  template <typename Pool>
  void InitBufHandle(Pool* bufPool, uint32_t /*index*/, TBufHandle /*handle*/, uint32_t curPoolAddr,
                     uint32_t len, ascsim::Site site = {}) {
    if (id_ == 0) Open(bufPool->ascsim_pool.arena, site);
    Place(curPoolAddr, len, site);
  }

  // ascsim's own: the work of InitBuffer.
  void Open(ascsim::ArenaId arena, ascsim::Site site) {
    if constexpr (!ascsim::HasTensorsAt(kPosition)) ascsim::RefuseCubeUnit<ascsim::Constant<src>>();
    id_ = ascsim::MakeQueue(arena, kRoute, depth, site, kMemory);
  }
  void Place(uint64_t offset, uint32_t bytes, ascsim::Site site) {
    ascsim::AddQueueBuffers(id_, 1, offset, bytes, site);
  }
  void Cut(uint32_t buffers, uint32_t bytes, ascsim::Site site) {
    if constexpr (std::is_pointer_v<decltype(mask)>) {
      if ((mask->bufferNumber != 0 && mask->bufferNumber != buffers) ||
          (mask->bufferLen != 0 && mask->bufferLen != bytes)) {
        ascsim::ReportParameter("InitBuffer's sizes differ from those in the queue's TQueConfig",
                                site);
      }
    }
    ascsim::AddQueueBuffers(id_, buffers, ascsim::kNextFree, bytes, site);
  }

 private:
  static constexpr TPosition kPosition = ascsim::QueuePosition(src, dst);
  static constexpr ascsim::Route kRoute = ascsim::QueueRoute(src, dst);
  static constexpr ascsim::Memory kMemory = ascsim::MemoryAt(kPosition);

  template <typename T>
  static LocalTensor<T> Whole(ascsim::Lease lease) {
    const ascsim::View view{lease.begin, lease.begin, lease.begin + lease.bytes, lease.id, kMemory,
                            false,       false};
    return {view, kPosition, lease.bytes};
  }

  ascsim::QueueId id_ = 0;
};

template <TPosition pos, int32_t depth, auto mask = 0>
class TQue : public TQueBind<pos == TPosition::VECIN ? TPosition::GM : pos,
                             pos == TPosition::VECOUT ? TPosition::GM : pos, depth, mask> {};

template <TPosition pos, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<pos, TPosition::TSCM, depth, mask>;

template <TPosition pos = TPosition::LCM>
class TBuf {
 public:
  template <typename T>
  LocalTensor<T> Get() {
    return {view_, pos, view_.end - view_.begin};
  }
  template <typename T>
  LocalTensor<T> Get(uint32_t len, ascsim::Site site = {}) {
    return GetWithOffset<T>(len, 0, site);
  }
  template <typename T>
  LocalTensor<T> GetWithOffset(uint32_t size, uint32_t bufOffset, ascsim::Site site = {}) {
    const uint64_t bytes = ascsim::BytesFor<T>(size);
    ascsim::CheckRange("the end of the tensor in its TBuf, in bytes,",
                       static_cast<int64_t>(bufOffset + bytes), 0,
                       static_cast<int64_t>(view_.end - view_.begin), site);
    ascsim::View part = view_.Advanced(bufOffset);
    part.EndPartAfter(bytes);
    return {part, pos, bytes};
  }

  // The vendor's headers have no const forms.
  template <typename T>
  LocalTensor<T> Get(ascsim::Maker maker = ascsim::Maker()) const {
    return Copy(maker).template Get<T>();
  }
  template <typename T>
  LocalTensor<T> Get(uint32_t len, ascsim::Site site = {}) const {
    return Copy(site).template Get<T>(len, site);
  }
  template <typename T>
  LocalTensor<T> GetWithOffset(uint32_t size, uint32_t bufOffset, ascsim::Site site = {}) const {
    return Copy(site).template GetWithOffset<T>(size, bufOffset, site);
  }

  TBuffAddr GetBufferAddr(TBufHandle /*bufHandle*/) const { return {view_}; }

  // A TBuf has a queue's methods on the device, where they carry no events.
  template <typename T>
  LocalTensor<T> AllocTensor() const {
    return TBuf(*this).template Get<T>();
  }
  template <typename T>
  void FreeTensor(const LocalTensor<T>& /*tensor*/) const {}

  void InitStartBufHandle(TBufHandle /*start*/, uint8_t num, uint32_t /*len*/,
                          ascsim::Site site = {}) {
    ascsim::CheckRange("a TBuf's number of buffers", num, 1, 1, site);
  }
  template <typename Pool>
  void InitBufHandle(Pool* bufPool, uint32_t /*index*/, TBufHandle /*handle*/, uint32_t curPoolAddr,
                     uint32_t len, ascsim::Site site = {}) {
    Attach(bufPool->ascsim_pool.arena, curPoolAddr, len, site);
  }

  // ascsim's own: the work of InitBuffer.
  void Attach(ascsim::ArenaId arena, uint64_t offset, uint32_t bytes, ascsim::Site site) {
    if constexpr (!ascsim::HasTensorsAt(pos)) ascsim::RefuseCubeUnit<ascsim::Constant<pos>>();
    view_ = ascsim::CutBuffer(arena, offset, bytes, site, ascsim::MemoryAt(pos));
  }

 private:
  TBuf Copy(ascsim::Site site) const {
    ascsim::NoteCaveat(ascsim::Caveat::kGetOfConstTBuf, site);
    return *this;
  }

  ascsim::View view_{0, 0, 0, 0, ascsim::Memory::kUb, false, false};
};

}  // namespace AscendC
