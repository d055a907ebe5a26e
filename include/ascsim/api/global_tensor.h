#pragma once

#include <cstdint>

#include "ascsim/abi/caveats.h"
#include "ascsim/abi/core.h"
#include "ascsim/abi/tensors.h"
#include "ascsim/api/availability.h"
#include "ascsim/api/tensor_trait.h"

namespace AscendC {

enum class CacheMode : uint8_t { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_PERSISTENT = 4 };
enum CacheRwMode : uint8_t { READ = 1, WRITE = 2, RW = 3 };

template <typename T>
class GlobalTensor {
 public:
  using PrimType = PrimT<T>;

  GlobalTensor() = default;
  GlobalTensor(const ascsim::View& view, uint64_t size, uint64_t shape = 0)
      : view_(view), size_(size), shape_(shape) {}

  // The chip does not enforce the size; accesses are checked against the allocation.
  void SetGlobalBuffer(PrimType* buffer, uint64_t bufferSize = 0) {
    view_ = ascsim::GlobalView(reinterpret_cast<ascsim::Address>(buffer));
    size_ = bufferSize;
  }

  [[gnu::always_inline]] PrimType GetValue(uint64_t offset, ascsim::Site site = {}) const {
    return *Announced<ascsim::Use::kRead>(offset, site);
  }
  [[gnu::always_inline]] void SetValue(uint64_t offset, PrimType value, ascsim::Site site = {}) {
    *Announced<ascsim::Use::kWrite>(offset, site) = value;
  }
  [[gnu::always_inline]] void SetValue(uint64_t offset, PrimType value,
                                       ascsim::Site site = {}) const {
    ascsim::NoteCaveat(ascsim::Caveat::kSetValueOfConstTensor, site);
    *Announced<ascsim::Use::kWrite>(offset, site) = value;
  }
  [[gnu::always_inline]] PrimType& operator()(uint64_t offset, ascsim::Site site = {}) const {
    return *Element(offset, ascsim::Use::kReadWrite, site);
  }

  GlobalTensor operator[](uint64_t offset) const {
    return {view_.Advanced(ascsim::BytesFor<T>(offset)), offset < size_ ? size_ - offset : 0,
            shape_};
  }
  template <typename U>
  GlobalTensor<U> ReinterpretCast() const {
    return {view_, ascsim::BytesFor<T>(size_) * 2 / ascsim::BytesFor<U>(2)};
  }

  const PrimType* GetPhyAddr() const { return GetPhyAddr(0); }
  PrimType* GetPhyAddr(uint64_t offset) const {
    return reinterpret_cast<PrimType*>(view_.address + ascsim::BytesFor<T>(offset));
  }
  uint64_t GetSize() const { return size_; }

  void SetShapeInfo(const ShapeInfo& shapeInfo, ascsim::Site site = {}) {
    shape_ = ascsim::RememberShape(shapeInfo, site);
  }
  ShapeInfo GetShapeInfo() const {
    return ascsim::RecallShape(static_cast<ascsim::ShapeId>(shape_));
  }

  template <CacheRwMode rwMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    ASCSIM_REQUIRE(T, kL2CacheHint, "SetL2CacheHint");
    const bool bypass = mode == CacheMode::CACHE_MODE_DISABLE;
    if (rwMode != CacheRwMode::WRITE) view_.bypass_l2_read = bypass;
    if (rwMode != CacheRwMode::READ) view_.bypass_l2_write = bypass;
  }

  // ascsim's own: what instructions are made from.
  const ascsim::View& view() const { return view_; }

 private:
  template <ascsim::Use use>
  ASCSIM_INLINE_OR_UNHOOKED PrimType* Announced(uint64_t offset, ascsim::Site site) const {
    return Element(offset, use, site);
  }
  [[gnu::always_inline]] PrimType* Element(uint64_t offset, ascsim::Use use,
                                           ascsim::Site site) const {
    const ascsim::Address address = view_.address + offset * sizeof(PrimType);
    ascsim::CoreState& core = ascsim::core_state;
    const bool turn_is_over = use != ascsim::Use::kWrite && --core.read_budget < 0;
    const bool outside = address < view_.begin || address + sizeof(PrimType) > view_.end;
    if (__builtin_expect(turn_is_over || !core.direct || outside, 0)) {
      return reinterpret_cast<PrimType*>(
          ascsim::AnnounceElement({view_.At(address), sizeof(PrimType), use, true, site}));
    }
    return reinterpret_cast<PrimType*>(address);
  }

  ascsim::View view_{0, 0, 0, 0, ascsim::Memory::kGm, false, false};
  uint64_t size_ = 0;
  uint64_t shape_ = 0;  // A ShapeId, widened so that the class has no padding.
};

}  // namespace AscendC
