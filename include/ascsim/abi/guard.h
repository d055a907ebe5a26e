// Keeps a program from running on a runtime that was built from other headers. Valid C++11.
//
// Every part of the boundary states a hash when its program or library loads, and the runtime ends
// the program if its own differs. There are two kinds of part:
// - The text of all public headers, which the build digests and the driver passes as a macro. It
//   covers what no compiler can list: names, enumerators, private members and inline code.
// - The layouts of one header's types, as this compiler sees them. They cover a build that does not
//   get the macro, or that finds another copy of the headers first.
#pragma once

#include <cstdint>
#include <type_traits>

namespace ascsim {

// Weak, so that code which only uses the types links without the runtime.
__attribute__((weak, visibility("default"))) void RequireSameHash(const char* part, uint64_t hash);

#define ASCSIM_GUARD_HASH(part, ...)                                                             \
  __attribute__((unused)) static const bool kGuarded##part =                                     \
      ::ascsim::RequireSameHash != nullptr &&                                                    \
      (::ascsim::RequireSameHash(#part, ::std::integral_constant<uint64_t, __VA_ARGS__>::value), \
       true)

#ifdef ASCSIM_HEADERS_ID
ASCSIM_GUARD_HASH(Headers, ASCSIM_HEADERS_ID);
#endif

constexpr uint64_t MixHash(uint64_t hash, uint64_t value) {
  return (hash ^ value) * 0x100000001B3 + 1;
}

template <typename = void>
constexpr uint64_t HashSizes() {
  return 0;
}
template <typename, typename First, typename... Rest>
constexpr uint64_t HashSizes() {
  return MixHash(HashSizes<void, Rest...>(), sizeof(First) << 8 | alignof(First));
}

// For headers that are C++11, where a struct with default values is no aggregate.
#define ASCSIM_GUARD_SIZES(part, ...) \
  ASCSIM_GUARD_HASH(part, ::ascsim::HashSizes<void, __VA_ARGS__>())

#if __cplusplus >= 201703L

// Initialises a field of any type, and adds that type to a hash. It uses no type traits, whose
// instantiation would cost more than all the rest.
struct FieldProbe {
  uint64_t* hash;

  template <typename Field>
  constexpr operator Field() const {
    uint64_t kind = __is_class(Field) + 2 * __is_enum(Field);
    if constexpr (__is_constructible(Field, double) && !__is_class(Field))
      kind = 3 + (Field(-1) < Field(0)) + 2 * (Field(0.5) != Field(0));
    *hash = MixHash(*hash, sizeof(Field) << 8 | kind);  // NOLINT(bugprone-sizeof-expression)
    return Field{};
  }
};

// Gains probes for as long as the aggregate takes one more. An array takes one
// for each element.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
template <typename Aggregate, typename, typename... Probes>
struct Fields {
  static constexpr void Probe([[maybe_unused]] uint64_t* hash) {
    static_cast<void>(Aggregate{Probes{hash}...});
  }
};
template <typename Aggregate, typename... Probes>
struct Fields<Aggregate, decltype(void(Aggregate{Probes{}..., FieldProbe{}})), Probes...>
    : Fields<Aggregate, void, Probes..., FieldProbe> {};
#pragma GCC diagnostic pop

template <typename Type>
constexpr uint64_t HashLayout(uint64_t hash) {
  if constexpr (__is_aggregate(Type)) Fields<Type, void>::Probe(&hash);
  return MixHash(hash, sizeof(Type) << 8 | alignof(Type));
}

template <typename... Types>
constexpr uint64_t HashLayouts() {
  uint64_t hash = 0;
  ((hash = HashLayout<Types>(hash)), ...);
  return hash;
}

// Sizes, alignments, and the number and types of an aggregate's fields.
#define ASCSIM_GUARD_LAYOUTS(part, ...) \
  ASCSIM_GUARD_HASH(part, ::ascsim::HashLayouts<__VA_ARGS__>())

#endif

}  // namespace ascsim
