// Describes kernels and their parameters' types as JSON, and launches a kernel on packed arguments.
// `ascsim bind` includes it ahead of a source, and ends the source with calls of Writer.
//
//   KERNEL  {"kernel": ADDRESS, "launch": ADDRESS, "parameters": [TYPE]}
//   TYPE    {"kind": "bool" | "int" | "uint" | "float" | "bfloat" | "opaque", "bytes": N}
//           {"kind": "pointer", "bytes": N, "const": 0 | 1, "to": TYPE}
//           {"kind": "array", "bytes": N, "of": TYPE}
//           {"kind": "struct", "bytes": N, "members": [[NAME, OFFSET, TYPE]]}
#pragma once
#pragma GCC system_header

#include "ascsim/hide_short_macros.h"

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <type_traits>
#include <utility>

#include "ascsim/abi/launch.h"
#include "ascsim/isa/float16.h"

namespace ascsim::binding {

using Sink = void (*)(const char* text);

template <typename T, typename = void>
inline constexpr bool kIsComplete = false;
template <typename T>
inline constexpr bool kIsComplete<T, std::void_t<decltype(sizeof(T))>> = true;

// The arguments lie end to end, with no padding.
template <typename... Parameters>
struct Packed {
  template <typename T>
  struct Argument {
    explicit Argument(const char*& next) {
      __builtin_memcpy(bytes, next, sizeof(T));
      next += sizeof(T);
    }
    T& operator*() { return *reinterpret_cast<T*>(bytes); }
    alignas(T) char bytes[sizeof(T)];
  };

  struct Call {
    Call(void (*kernel)(Parameters...), Argument<std::decay_t<Parameters>>... arguments) {
      kernel(static_cast<Parameters>(*arguments)...);
    }
  };

  static void Launch(void (*kernel)(Parameters...), [[maybe_unused]] const char* arguments,
                     int64_t blocks, void* stream, const char* file, int line) {
    const LaunchConfig config(blocks, nullptr, stream, Site(file, line));
    // Braces, since only they are evaluated in order.
    const Call call{kernel, Argument<std::decay_t<Parameters>>(arguments)...};
    std::fflush(stdout);
  }
};

// Members::ForEach(visit) calls visit(name, probe) for each name that a member may have. Given a
// pointer to a struct that has the member, the probe gives a pointer to that member.
template <typename Members>
class Writer {
 public:
  Writer(Sink sink, const char* declared) : sink_(sink) {
    Write(R"({"chip": ")", ASCSIM_SOC_NAME, R"(", "declared": )", declared, R"(, "bound": {)");
  }

  template <typename... Parameters>
  void Kernel(const char* quoted_name, void (*kernel)(Parameters...)) {
    Write(std::exchange(separator_, ","), quoted_name, R"(: {"kernel": )",
          reinterpret_cast<size_t>(kernel), R"(, "launch": )",
          reinterpret_cast<size_t>(&Packed<Parameters...>::Launch), R"(, "parameters": [)");
    [[maybe_unused]] const char* comma = "";
    ((Write(std::exchange(comma, ",")), Type<std::decay_t<Parameters>, true>()), ...);
    Write("]}");
  }

  void BeginTypes() {
    Write(R"(}, "types": {)");
    separator_ = "";
  }

  template <typename T>
  void NamedType(const char* quoted_name) {
    Write(std::exchange(separator_, ","), quoted_name, ": ");
    Type<T, false>();
  }

  void End() { Write("}}"); }

 private:
  void Put(const char* text) { sink_(text); }
  void Put(size_t number) {
    char digits[24];
    std::snprintf(digits, sizeof(digits), "%zu", number);
    sink_(digits);
  }
  template <typename... Parts>
  void Write(Parts... parts) {
    (Put(parts), ...);
  }

  template <typename T>
  static constexpr const char* KindOf() {
    if constexpr (std::is_enum_v<T>) return KindOf<std::underlying_type_t<T>>();
    if (std::is_same_v<T, bool>) return "bool";
    if (std::is_integral_v<T>) return std::is_signed_v<T> ? "int" : "uint";
    if (std::is_floating_point_v<T> || std::is_same_v<T, ::half>) return "float";
    if (std::is_same_v<T, ::bfloat16_t>) return "bfloat";
    if (std::is_pointer_v<T>) return "pointer";
    if (std::is_array_v<T>) return "array";
    return std::is_class_v<T> || std::is_union_v<T> ? "struct" : "opaque";
  }

  // Only a parameter's own pointer is followed, since a struct may point to itself.
  template <typename Qualified, bool kFollowsPointer>
  void Type() {
    using T = std::remove_cv_t<Qualified>;
    if constexpr (!kIsComplete<T>) {
      Write(R"({"kind": "opaque", "bytes": 1})");
    } else {
      Write(R"({"kind": ")", KindOf<T>(), R"(", "bytes": )", sizeof(T));
      if constexpr (std::is_pointer_v<T> && kFollowsPointer) {
        using Target = std::remove_pointer_t<T>;
        Write(R"(, "const": )", size_t{std::is_const_v<Target>}, R"(, "to": )");
        Type<std::remove_all_extents_t<Target>, false>();
      } else if constexpr (std::is_array_v<T>) {
        Write(R"(, "of": )");
        Type<std::remove_extent_t<T>, false>();
      } else if constexpr (std::is_class_v<T> || std::is_union_v<T>) {
        ListMembers<T>();
      }
      Write("}");
    }
  }

  template <typename T>
  void ListMembers() {
    Write(R"(, "members": [)");
    const char* comma = "";
    Members::ForEach([&](const char* name, auto probe) {
      if constexpr (std::is_invocable_v<decltype(probe), T*>)
        Member<T>(comma, name, probe(static_cast<T*>(nullptr)));
    });
    Write("]");
  }

  template <typename T, typename Pointer>
  void Member(const char*& comma, const char* name, Pointer member) {
    if constexpr (std::is_member_object_pointer_v<Pointer>) {
      alignas(T) static char storage[sizeof(T)];
      auto& value = reinterpret_cast<T*>(storage)->*member;
      const size_t offset = reinterpret_cast<const volatile char*>(&value) - storage;
      Write(std::exchange(comma, ","), "[\"", name, "\", ", offset, ", ");
      Type<std::remove_reference_t<decltype(value)>, false>();
      Write("]");
    }
  }

  Sink sink_;
  const char* separator_ = "";
};

}  // namespace ascsim::binding

#include "ascsim/restore_short_macros.h"
