// The device's small standard library, which the host's stands in for.
#pragma once

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include "ascsim/isa/types.h"

namespace AscendC {
namespace Std {

#define ASCSIM_TRAIT(name, suffix) \
  using std::name;                 \
  using std::name##suffix;
ASCSIM_TRAIT(is_array, _v)
ASCSIM_TRAIT(is_base_of, _v)
ASCSIM_TRAIT(is_const, _v)
ASCSIM_TRAIT(is_convertible, _v)
ASCSIM_TRAIT(is_integral, _v)
ASCSIM_TRAIT(is_pointer, _v)
ASCSIM_TRAIT(is_reference, _v)
ASCSIM_TRAIT(is_same, _v)
ASCSIM_TRAIT(is_void, _v)
ASCSIM_TRAIT(tuple_size, _v)
ASCSIM_TRAIT(add_const, _t)
ASCSIM_TRAIT(add_cv, _t)
ASCSIM_TRAIT(add_lvalue_reference, _t)
ASCSIM_TRAIT(add_pointer, _t)
ASCSIM_TRAIT(add_rvalue_reference, _t)
ASCSIM_TRAIT(add_volatile, _t)
ASCSIM_TRAIT(conditional, _t)
ASCSIM_TRAIT(enable_if, _t)
ASCSIM_TRAIT(remove_const, _t)
ASCSIM_TRAIT(remove_cv, _t)
ASCSIM_TRAIT(remove_pointer, _t)
ASCSIM_TRAIT(remove_reference, _t)
ASCSIM_TRAIT(remove_volatile, _t)
#undef ASCSIM_TRAIT

using std::bool_constant;
using std::false_type;
using std::forward;
using std::get;
using std::index_sequence;
using std::integer_sequence;
using std::integral_constant;
using std::make_index_sequence;
using std::make_integer_sequence;
using std::make_tuple;
using std::move;
using std::tie;
using std::true_type;
using std::tuple;
using std::tuple_element;

template <size_t value>
using Int = integral_constant<size_t, value>;

template <typename T>
inline constexpr bool is_floating_point_v =
    std::is_floating_point_v<T> || ascsim::kIsFloat16<std::remove_cv_t<T>>;
template <typename T>
struct is_floating_point : bool_constant<is_floating_point_v<T>> {};

template <typename T, typename U>
constexpr T(min)(const T& src0, const U& src1) {
  static_assert(is_same_v<T, U>, "Std::min takes two values of the same type");
  return src1 < src0 ? src1 : src0;
}
template <typename T, typename U>
constexpr T(max)(const T& src0, const U& src1) {
  static_assert(is_same_v<T, U>, "Std::max takes two values of the same type");
  return src0 < src1 ? src1 : src0;
}

}  // namespace Std

template <typename T, typename U>
struct IsSameType : std::is_same<T, U> {};

using TrueType = std::true_type;
using FalseType = std::false_type;

template <bool condition, typename IfTrue, typename IfFalse>
struct Conditional : std::conditional<condition, IfTrue, IfFalse> {};

template <typename T>
struct SizeOfBits {
  static constexpr int value = ascsim::BytesFor<T>(8);
};

template <typename T, typename... Candidates>
constexpr bool SupportType() {
  return (std::is_same_v<T, Candidates> || ...);
}

}  // namespace AscendC
