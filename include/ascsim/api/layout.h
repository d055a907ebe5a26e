// Layouts: nested tuples of sizes and strides that map coordinates to an index.
#pragma once

#include <cstddef>

#include "ascsim/api/std.h"

namespace ascsim {

template <typename T>
inline constexpr bool kIsTuple = false;
template <typename... T>
inline constexpr bool kIsTuple<std::tuple<T...>> = true;

// Arithmetic whose result is a Std::Int when both operands are compile-time constants.
#define ASCSIM_LAYOUT_ARITHMETIC(Name, op)                                \
  template <typename A, typename B>                                       \
  constexpr auto Name([[maybe_unused]] A a, [[maybe_unused]] B b) {       \
    if constexpr (std::is_class_v<A> && std::is_class_v<B>) {             \
      return AscendC::Std::Int<(size_t{A::value} op size_t{B::value})>{}; \
    } else {                                                              \
      return a op b;                                                      \
    }                                                                     \
  }
ASCSIM_LAYOUT_ARITHMETIC(Plus, +)
ASCSIM_LAYOUT_ARITHMETIC(Times, *)
ASCSIM_LAYOUT_ARITHMETIC(Quotient, /)
ASCSIM_LAYOUT_ARITHMETIC(Remainder, %)
#undef ASCSIM_LAYOUT_ARITHMETIC

// The number of elements in the shape's modes from `first` on.
template <size_t first = 0, typename Sizes>
constexpr auto Volume(const Sizes& shape) {
  if constexpr (!kIsTuple<Sizes>) {
    return shape;
  } else if constexpr (first == std::tuple_size_v<Sizes>) {
    return AscendC::Std::Int<1>{};
  } else {
    return Times(ascsim::Volume(std::get<first>(shape)), ascsim::Volume<first + 1>(shape));
  }
}

// One number for several modes is split among them, the first varying fastest. The last mode takes
// all that is left.
template <size_t first = 0, typename Where, typename Sizes, typename Steps>
constexpr auto IndexOf(const Where& coord, const Sizes& shape, const Steps& stride) {
  if constexpr (!kIsTuple<Sizes>) {
    return Times(coord, stride);
  } else if constexpr (first == std::tuple_size_v<Sizes>) {
    return AscendC::Std::Int<0>{};
  } else {
    const auto& sizes = std::get<first>(shape);
    const auto& steps = std::get<first>(stride);
    if constexpr (kIsTuple<Where>) {
      return Plus(ascsim::IndexOf(std::get<first>(coord), sizes, steps),
                  ascsim::IndexOf<first + 1>(coord, shape, stride));
    } else if constexpr (first + 1 == std::tuple_size_v<Sizes>) {
      return ascsim::IndexOf(coord, sizes, steps);
    } else {
      const auto volume = ascsim::Volume(sizes);
      return Plus(ascsim::IndexOf(Remainder(coord, volume), sizes, steps),
                  ascsim::IndexOf<first + 1>(Quotient(coord, volume), shape, stride));
    }
  }
}

}  // namespace ascsim

namespace AscendC {

#define ASCSIM_LAYOUT_TUPLE(Name)                    \
  template <typename... Ts>                          \
  using Name = Std::tuple<Ts...>;                    \
  template <typename... Ts>                          \
  constexpr Name<Ts...> Make##Name(const Ts&... t) { \
    return Name<Ts...>(t...);                        \
  }
ASCSIM_LAYOUT_TUPLE(Shape)
ASCSIM_LAYOUT_TUPLE(Stride)
ASCSIM_LAYOUT_TUPLE(Coord)
#undef ASCSIM_LAYOUT_TUPLE

template <typename ShapeType, typename StrideType>
class Layout {
 public:
  constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {})
      : shape_(shape), stride_(stride) {}

  constexpr Layout& layout() { return *this; }
  constexpr const Layout& layout() const { return *this; }
  constexpr ShapeType& GetShape() { return shape_; }
  constexpr const ShapeType& GetShape() const { return shape_; }
  constexpr StrideType& GetStride() { return stride_; }
  constexpr const StrideType& GetStride() const { return stride_; }

  template <typename CoordType>
  constexpr auto operator()(const CoordType& coord) const {
    return ascsim::IndexOf(coord, shape_, stride_);
  }

 private:
  ShapeType shape_;
  StrideType stride_;
};

template <typename ShapeType, typename StrideType>
constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape,
                                                   const StrideType& stride) {
  return {shape, stride};
}

template <typename T>
struct is_layout : Std::false_type {};
template <typename ShapeType, typename StrideType>
struct is_layout<Layout<ShapeType, StrideType>> : Std::true_type {};

template <typename CoordType, typename ShapeType, typename StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType>& layout) {
  return layout(coord);
}
template <typename CoordType, typename ShapeType, typename StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
  return ascsim::IndexOf(coord, shape, stride);
}

}  // namespace AscendC
