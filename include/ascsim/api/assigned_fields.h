// Lets a parameter struct see what is assigned to its members. The driver rewrites
// `params.blockLen = n` to `ascsim::assigned_fields::blockLen(params).blockLen = n`. It knows no
// types, so for any other object these functions give the object itself.
#pragma once

#include <type_traits>

#include "ascsim/abi/narrow.h"

namespace ascsim {

template <typename Narrow>
struct Assignment {
  Narrow& member;
  GivenValues& given;
  Field field;
  Site site;

  // NOLINTNEXTLINE(misc-unconventional-assign-operator): it gives what the member's own would.
  constexpr Narrow& operator=(Passed value) const {
    return given.Assign(member, value, field, site);
  }
#define ASCSIM_COMPOUND_ASSIGNMENT(op)                                      \
  template <typename Operand>                                               \
  constexpr Narrow& operator op##=(Operand operand) const {                 \
    return *this = static_cast<Passed>(given.Unwrapped(member) op operand); \
  }
  ASCSIM_COMPOUND_ASSIGNMENT(+)
  ASCSIM_COMPOUND_ASSIGNMENT(-)
  ASCSIM_COMPOUND_ASSIGNMENT(*)
  ASCSIM_COMPOUND_ASSIGNMENT(<<)
#undef ASCSIM_COMPOUND_ASSIGNMENT
};

template <typename Object, typename = void>
inline constexpr bool kRemembersGiven = false;
template <typename Object>
inline constexpr bool kRemembersGiven<Object, std::void_t<decltype(&Object::ascsim_given)>> = true;

template <typename Object>
constexpr auto& Pointee(Object& object) {
  if constexpr (std::is_pointer_v<std::decay_t<Object>>) {
    return *object;
  } else {
    return object;
  }
}

namespace assigned_fields {

#define ASCSIM_FIELD(name, reach)                                                   \
  template <typename Object>                                                        \
  constexpr decltype(auto) name(Object&& object, [[maybe_unused]] Site site = {}) { \
    if constexpr (kRemembersGiven<std::remove_pointer_t<std::decay_t<Object>>>) {   \
      auto& params = Pointee(object);                                               \
      struct Members {                                                              \
        Assignment<decltype(params.name)> name;                                     \
        constexpr Members* operator->() { return this; }                            \
      };                                                                            \
      return Members{{params.name, params.ascsim_given, Field::name, site}};        \
    } else {                                                                        \
      return static_cast<Object&&>(object);                                         \
    }                                                                               \
  }
#include "ascsim/abi/narrow_fields.def"
#undef ASCSIM_FIELD

}  // namespace assigned_fields
}  // namespace ascsim
