// Queues and plain buffers. TPipe gives them their memory.
#pragma once

#include <cstdint>

#include "ascsim/abi/buffers.h"
#include "ascsim/api/local_tensor.h"

namespace ascsim {

// The pipe that fills a buffer on its way from `src` to `dst`, and the pipe that empties it.
constexpr Route QueueRoute(AscendC::TPosition src, AscendC::TPosition dst) {
  using AscendC::TPosition;
  if (src == TPosition::GM) return {Pipe::kMte2, Pipe::kV};
  if (dst == TPosition::GM) return {Pipe::kV, Pipe::kMte3};
  if (src == TPosition::VECIN && dst == TPosition::VECOUT) return {Pipe::kMte2, Pipe::kMte3};
  if (src == TPosition::VECOUT && dst == TPosition::VECIN) return {Pipe::kMte3, Pipe::kMte2};
  return {Pipe::kV, Pipe::kV};
}

}  // namespace ascsim

namespace AscendC {

template <TPosition src, TPosition dst, int32_t depth, auto mask = 0>
class TQueBind {
  static_assert((ascsim::IsInUb(src) || src == TPosition::GM) &&
                    (ascsim::IsInUb(dst) || dst == TPosition::GM),
                "ascsim: the cube unit and its queues are not supported yet");

 public:
  template <typename T>
  LocalTensor<T> AllocTensor(ascsim::Site site = {}) {
    LocalTensor<T> tensor({}, kPosition, bytes_);
    ascsim::AllocateTensor(id_, tensor.view(), site);
    return tensor;
  }
  template <typename T>
  void AllocTensor(LocalTensor<T>& tensor, ascsim::Site site = {}) {
    tensor = AllocTensor<T>(site);
  }

  template <typename T>
  bool EnQue(const LocalTensor<T>& tensor, ascsim::Site site = {}) {
    return EnQue<src, dst>(tensor, site);
  }
  template <TPosition srcUserPos, TPosition dstUserPos, typename T>
  bool EnQue(const LocalTensor<T>& tensor, ascsim::Site site = {}) {
    ascsim::Enqueue(id_, tensor.view(), ascsim::QueueRoute(srcUserPos, dstUserPos), site);
    return true;
  }

  template <typename T>
  LocalTensor<T> DeQue(ascsim::Site site = {}) {
    LocalTensor<T> tensor({}, kPosition, bytes_);
    ascsim::Dequeue(id_, tensor.view(), false, site);
    return tensor;
  }
  template <TPosition srcUserPos, TPosition dstUserPos, typename T>
  LocalTensor<T> DeQue(ascsim::Site site = {}) {
    return DeQue<T>(site);
  }
  template <typename T>
  void DeQue(LocalTensor<T>& tensor, ascsim::Site site = {}) {
    ascsim::Dequeue(id_, tensor.view(), depth == 0, site);
    tensor = LocalTensor<T>(tensor.view(), kPosition, bytes_);
  }

  template <typename T>
  void FreeTensor(const LocalTensor<T>& tensor, ascsim::Site site = {}) {
    ascsim::FreeTensor(id_, tensor.view(), site);
  }
  void FreeAllEvent(ascsim::Site site = {}) { ascsim::FreeQueueEvents(id_, site); }

  int32_t GetTensorCountInQue(ascsim::Site site = {}) const {
    return ascsim::InspectQueue(id_, site).enqueued;
  }
  bool HasTensorInQue(ascsim::Site site = {}) const { return GetTensorCountInQue(site) > 0; }
  bool VacantInQue(ascsim::Site site = {}) const { return GetTensorCountInQue(site) < depth; }
  bool HasIdleBuffer(ascsim::Site site = {}) const {
    return ascsim::InspectQueue(id_, site).idle_buffers > 0;
  }

  // ascsim's own: the work of InitBuffer.
  void Attach(ascsim::ArenaId arena, uint32_t buffers, uint32_t bytes, ascsim::Site site) {
    id_ = ascsim::MakeQueue(arena, ascsim::QueueRoute(src, dst), depth, buffers, bytes, site);
    bytes_ = static_cast<uint32_t>(ascsim::RoundUp(bytes, ascsim::kBlockBytes));
  }

 private:
  static constexpr TPosition kPosition = src == TPosition::GM ? dst : src;
  ascsim::QueueId id_ = 0;
  uint32_t bytes_ = 0;
};

template <TPosition pos, int32_t depth, auto mask = 0>
class TQue : public TQueBind<pos == TPosition::VECIN ? TPosition::GM : pos,
                             pos == TPosition::VECOUT ? TPosition::GM : pos, depth, mask> {};

template <TPosition pos = TPosition::LCM>
class TBuf {
  static_assert(ascsim::IsInUb(pos), "ascsim: the cube unit and its buffers are not supported yet");

 public:
  template <typename T>
  LocalTensor<T> Get() const {
    return {view_, pos, view_.end - view_.begin};
  }
  template <typename T>
  LocalTensor<T> Get(uint32_t len, ascsim::Site site = {}) const {
    return GetWithOffset<T>(len, 0, site);
  }
  template <typename T>
  LocalTensor<T> GetWithOffset(uint32_t size, uint32_t bufOffset, ascsim::Site site = {}) const {
    const uint64_t bytes = ascsim::BytesFor<T>(size);
    ascsim::CheckRange("the end of the tensor in its TBuf, in bytes,",
                       static_cast<int64_t>(bufOffset + bytes), 0,
                       static_cast<int64_t>(view_.end - view_.begin), site);
    return {view_.Advanced(bufOffset), pos, bytes};
  }

  // A TBuf has a queue's methods on the device, where they carry no events.
  template <typename T>
  LocalTensor<T> AllocTensor() const {
    return Get<T>();
  }
  template <typename T>
  void FreeTensor(const LocalTensor<T>& /*tensor*/) const {}

  // ascsim's own: the work of InitBuffer.
  void Attach(ascsim::ArenaId arena, uint32_t bytes, ascsim::Site site) {
    view_ = ascsim::CutBuffer(arena, bytes, site);
  }

 private:
  ascsim::View view_{0, 0, 0, 0, ascsim::Memory::kUb, false, false};
};

}  // namespace AscendC
