// TensorTrait: an element type together with a position and a layout.
#pragma once

#include <cstdint>

#include "ascsim/api/layout.h"
#include "ascsim/isa/positions.h"
#include "ascsim/isa/types.h"

namespace AscendC {

template <typename T, TPosition pos = TPosition::GM,
          typename LayoutType = Layout<Shape<>, Stride<>>>
class TensorTrait {
 public:
  using LiteType = T;
  using LiteLayoutType = LayoutType;
  static constexpr TPosition tPos = pos;

  constexpr TensorTrait(const LayoutType& t = {}) : layout_(t) {}

  constexpr LayoutType& GetLayout() { return layout_; }
  constexpr const LayoutType& GetLayout() const { return layout_; }
  void SetLayout(const LayoutType& t) { layout_ = t; }
  constexpr const auto& GetShape() const { return layout_.GetShape(); }
  constexpr const auto& GetStride() const { return layout_.GetStride(); }

 private:
  LayoutType layout_;
};

template <typename T, TPosition pos, typename LayoutType>
constexpr TensorTrait<T, pos, LayoutType> MakeTensorTrait(const LayoutType& t) {
  return t;
}

template <typename T>
struct is_tensorTrait : Std::false_type {};
template <typename T, TPosition pos, typename LayoutType>
struct is_tensorTrait<TensorTrait<T, pos, LayoutType>> : Std::true_type {};

template <typename T>
using PrimT = typename ascsim::ElementOf<T>::Type;

}  // namespace AscendC

namespace ascsim {

template <typename T, AscendC::TPosition pos, typename LayoutType>
struct ElementOf<AscendC::TensorTrait<T, pos, LayoutType>> {
  using Type = T;
};

// The elements of a tensor whose shape is made of compile-time constants.
template <typename Trait>
inline constexpr uint32_t kStaticSize = decltype(ascsim::Volume(Trait().GetShape()))::value;

}  // namespace ascsim
