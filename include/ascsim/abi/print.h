// printf for kernels. A launch's output appears when it ends, block by block.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "ascsim/abi/guard.h"
#include "ascsim/isa/core_state.h"

namespace ascsim {

// The device formats by an argument's type, so %d prints an int64_t and %f a half.
struct PrintArgument {
  enum class Kind : uint8_t { kSigned, kUnsigned, kReal, kText, kPointer };
  Kind kind = Kind::kSigned;
  uint8_t bytes = 0;
  uint64_t integer = 0;
  double real = 0;
  const void* pointer = nullptr;
};

ASCSIM_EXPORT int PrintFormatted(const char* format, const PrintArgument* arguments, size_t count);

template <typename T>
PrintArgument ToPrintArgument(T value) {
  using Kind = PrintArgument::Kind;
  if constexpr (std::is_null_pointer_v<T>) {
    return {Kind::kPointer};
  } else if constexpr (std::is_pointer_v<T>) {
    const bool text = std::is_same_v<std::remove_cv_t<std::remove_pointer_t<T>>, char>;
    const auto address = reinterpret_cast<uintptr_t>(value);
    return {text ? Kind::kText : Kind::kPointer, sizeof(T), address, 0,
            reinterpret_cast<const void*>(address)};
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return {std::is_unsigned_v<T> ? Kind::kUnsigned : Kind::kSigned, sizeof(T),
            static_cast<uint64_t>(value)};
  } else {
    return {Kind::kReal, sizeof(T), 0, static_cast<double>(value)};
  }
}

template <typename... Args>
int Printf(const char* format, Args... args) {
  const PrintArgument arguments[] = {ToPrintArgument(args)..., {}};
  return PrintFormatted(format, arguments, sizeof...(Args));
}

ASCSIM_GUARD_LAYOUTS(Print, PrintArgument);

}  // namespace ascsim
