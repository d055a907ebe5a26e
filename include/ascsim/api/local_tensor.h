#pragma once

#include <cstdint>

#include "ascsim/abi/core.h"
#include "ascsim/api/positions.h"

namespace AscendC {

template <typename T>
using PrimT = T;

template <typename T>
class LocalTensor {
 public:
  using PrimType = T;

  LocalTensor() = default;
  LocalTensor(TPosition position, uint32_t address, uint32_t tileSize, ascsim::Site site = {})
      : LocalTensor(ascsim::LocalView(address, ascsim::BytesFor<T>(tileSize), site), position,
                    ascsim::BytesFor<T>(tileSize)) {}
  LocalTensor(const ascsim::View& view, TPosition position, uint64_t bytes)
      : view_(view), bytes_(static_cast<uint32_t>(bytes)), position_(position) {}

  T GetValue(uint32_t index, ascsim::Site site = {}) const {
    return *Element(index, ascsim::Use::kRead, site);
  }
  template <typename U>
  void SetValue(uint32_t index, const U value, ascsim::Site site = {}) const {
    *Element(index, ascsim::Use::kWrite, site) = static_cast<T>(value);
  }
  T& operator()(uint32_t index, ascsim::Site site = {}) const {
    return *Element(index, ascsim::Use::kReadWrite, site);
  }

  LocalTensor operator[](uint32_t offset) const {
    const uint64_t skipped = ascsim::BytesFor<T>(offset);
    return {view_.Advanced(skipped), position_, skipped < bytes_ ? bytes_ - skipped : 0};
  }
  template <typename U>
  LocalTensor<U> ReinterpretCast() const {
    return {view_, position_, bytes_};
  }

  uint64_t GetPhyAddr(uint32_t offset = 0) const {
    ascsim::ExposeLocalMemory();
    return view_.address + ascsim::BytesFor<T>(offset);
  }
  int32_t GetPosition() const { return static_cast<int32_t>(position_); }
  uint32_t GetSize() const {
    return static_cast<uint32_t>(bytes_ * uint64_t{2} / ascsim::BytesFor<T>(2));
  }
  uint32_t GetLength() const { return bytes_; }
  void SetSize(uint32_t size) { bytes_ = static_cast<uint32_t>(ascsim::BytesFor<T>(size)); }
  void SetBufferLen(uint32_t bytes) { bytes_ = bytes; }

  // ascsim's own: what instructions are made from.
  const ascsim::View& view() const { return view_; }
  ascsim::View& view() { return view_; }

 private:
  T* Element(uint32_t index, ascsim::Use use, ascsim::Site site) const {
    const ascsim::Address address = view_.address + uint64_t{index} * sizeof(T);
    if (__builtin_expect(!ascsim::core_state.direct || address + sizeof(T) > view_.end, 0)) {
      ascsim::AnnounceScalar({view_.Advanced(address - view_.address), sizeof(T), use, true, site});
    }
    return reinterpret_cast<T*>(address);
  }

  ascsim::View view_{0, 0, 0, 0, ascsim::Memory::kUb, false, false};
  uint32_t bytes_ = 0;
  TPosition position_ = TPosition::MAX;
};

}  // namespace AscendC
