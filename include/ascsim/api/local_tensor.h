#pragma once

#include <cstdint>

#include "ascsim/abi/buffers.h"
#include "ascsim/abi/core.h"
#include "ascsim/abi/tensors.h"
#include "ascsim/api/cube/support.h"
#include "ascsim/api/tensor_address.h"
#include "ascsim/api/tensor_trait.h"
#include "ascsim/isa/positions.h"

namespace AscendC {

using TTagType = int32_t;

template <typename T>
class LocalTensor {
 public:
  using PrimType = PrimT<T>;

  constexpr LocalTensor() : view_{0, 0, 0, 0, ascsim::Memory::kUb, false, false} {}
  LocalTensor(TPosition position, uint32_t address, uint32_t tileSize, ascsim::Site site = {})
      : LocalTensor(ViewAt(position, address, ascsim::BytesFor<T>(tileSize), site), position,
                    ascsim::BytesFor<T>(tileSize)) {}
  template <typename Trait = T, typename = typename Trait::LiteLayoutType>
  explicit LocalTensor(uint32_t addr, ascsim::Site site = {})
      : LocalTensor(Trait::tPos, addr, ascsim::kStaticSize<Trait>, site) {}
  LocalTensor(const ascsim::View& view, TPosition position, uint64_t bytes,
              ascsim::ShapeId shape = 0)
      : view_(view), bytes_(static_cast<uint32_t>(bytes)), labels_(LabelsOf(position, shape)) {}

  // `dst = a + b` and the like.
  template <typename Expression, typename = typename Expression::IsTensorExpression>
  const LocalTensor& operator=(const Expression& expression) const {
    expression.AssignTo(*this);
    return *this;
  }

  [[gnu::always_inline]] PrimType GetValue(uint32_t index, ascsim::Site site = {}) const {
    return *Announced<ascsim::Use::kRead>(index, site);
  }
  template <typename U>
  [[gnu::always_inline]] void SetValue(uint32_t index, const U value,
                                       ascsim::Site site = {}) const {
    *Announced<ascsim::Use::kWrite>(index, site) = static_cast<PrimType>(value);
  }
  [[gnu::always_inline]] PrimType& operator()(uint32_t index, ascsim::Site site = {}) const {
    return *Element(index, ascsim::Use::kReadWrite, site);
  }

  LocalTensor operator[](uint32_t offset) const {
    const uint64_t skipped = ascsim::BytesFor<T>(offset);
    return {view_.Advanced(skipped), position(), skipped < bytes_ ? bytes_ - skipped : 0, shape()};
  }
  void SetAddr(const TBuffAddr& address) {
    view_ = address.view;
    bytes_ = static_cast<uint32_t>(view_.end > view_.address ? view_.end - view_.address : 0);
  }
  void InitBuffer(uint32_t bufferOffset, uint32_t bufferSize) {
    address_.bufferAddr = bufferOffset;
    bytes_ = static_cast<uint32_t>(ascsim::BytesFor<T>(bufferSize));
  }
  TBufHandle GetBufferHandle() const { return reinterpret_cast<TBufHandle>(view_.begin); }
  template <typename U>
  void SetAddrWithOffset(const LocalTensor<U>& src, uint32_t offset) {
    *this = src[offset].template ReinterpretCast<T>();
  }
  template <typename U>
  LocalTensor<U> ReinterpretCast() const {
    return {view_, position(), bytes_};
  }

#ifdef ASCENDC_CPU_DEBUG
  PrimType* GetPhyAddr(uint32_t offset = 0) const {
    return reinterpret_cast<PrimType*>(Expose(offset));
  }
#else
  uint64_t GetPhyAddr(uint32_t offset = 0) const { return Expose(offset); }
#endif
  int32_t GetPosition() const { return static_cast<int32_t>(position()); }
  uint32_t GetSize() const {
    return static_cast<uint32_t>(bytes_ * uint64_t{2} / ascsim::BytesFor<T>(2));
  }
  uint32_t GetLength() const { return bytes_; }
  void SetSize(uint32_t size) { SetBufferLen(static_cast<uint32_t>(ascsim::BytesFor<T>(size))); }
  void SetBufferLen(uint32_t bytes) {
    bytes_ = bytes;
    if (view_.IsSizedPart() && view_.address + bytes > view_.EndOfPart()) view_.EndPartAfter(bytes);
  }

  void SetShapeInfo(const ShapeInfo& shapeInfo, ascsim::Site site = {}) {
    labels_ = LabelsOf(position(), ascsim::RememberShape(shapeInfo, site));
  }
  ShapeInfo GetShapeInfo() const { return ascsim::RecallShape(shape()); }
  // The tag belongs to the buffer, so it passes through a queue.
  void SetUserTag(TTagType tag, ascsim::Site site = {}) const {
    ascsim::UserTag(view_, site) = tag;
  }
  TTagType GetUserTag(ascsim::Site site = {}) const { return ascsim::UserTag(view_, site); }

#ifdef ASCENDC_CPU_DEBUG
  void Print(ascsim::Site site = {}) const { Print(GetSize(), site); }
  void Print(uint32_t len, ascsim::Site site = {}) const {
    ascsim::PrintElements(ascsim::ElementsOf<T>(view_, len), site);
  }
  int32_t ToFile(const char* fileName, ascsim::Site site = {}) const {
    return ascsim::SaveElements(ascsim::ElementsOf<uint8_t>(view_, bytes_), fileName, site) ? 0
                                                                                            : -1;
  }
  template <typename String, typename = typename String::value_type>
  int32_t ToFile(const String& fileName, ascsim::Site site = {}) const {
    return ToFile(fileName.c_str(), site);
  }
#endif

  // ascsim's own: what instructions are made from.
  const ascsim::View& view() const { return view_; }
  ascsim::View& view() { return view_; }

  union {
    ascsim::View view_;
    TBuffAddr address_;  // The vendor's name, which libraries pass to SetAddr.
  };

 private:
  static ascsim::View ViewAt(TPosition position, uint32_t address, uint64_t bytes,
                             ascsim::Site site) {
    if (!ascsim::HasTensorsAt(position)) ascsim::RefuseCubeMemory(site);
    return ascsim::LocalView(address, bytes, site, ascsim::MemoryAt(position));
  }

  // One word for both: padding or a narrow member would stall every copy of a tensor.
  static constexpr uint32_t LabelsOf(TPosition position, ascsim::ShapeId shape) {
    return shape << 8 | static_cast<uint32_t>(position);
  }
  TPosition position() const { return static_cast<TPosition>(labels_ & UINT8_MAX); }
  ascsim::ShapeId shape() const { return labels_ >> 8; }

  ascsim::Address Expose(uint32_t offset) const {
    ascsim::ExposeBuffer(view_);
    return view_.address + ascsim::BytesFor<T>(offset);
  }

  template <ascsim::Use use>
  ASCSIM_INLINE_OR_UNHOOKED PrimType* Announced(uint32_t index, ascsim::Site site) const {
    return Element(index, use, site);
  }
  [[gnu::always_inline]] PrimType* Element(uint32_t index, ascsim::Use use,
                                           ascsim::Site site) const {
    const ascsim::Address address = view_.address + uint64_t{index} * sizeof(PrimType);
    ascsim::CoreState& core = ascsim::core_state;
    const bool turn_is_over = use != ascsim::Use::kWrite && --core.read_budget < 0;
    if (__builtin_expect(turn_is_over || !core.direct || address + sizeof(PrimType) > view_.end,
                         0)) {
      ascsim::AnnounceElement({view_.At(address), sizeof(PrimType), use, true, site});
    }
    return reinterpret_cast<PrimType*>(address);
  }

  uint32_t bytes_ = 0;
  uint32_t labels_ = LabelsOf(TPosition::MAX, 0);
};

}  // namespace AscendC
