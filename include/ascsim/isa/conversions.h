// The pairs of source and destination type, for operations whose result can differ in type.
#pragma once

#include <cstdint>

#include "ascsim/isa/modes.h"
#include "ascsim/isa/operations.h"

namespace ascsim {

using RoundModeSet = uint8_t;
constexpr RoundModeSet SetOf(AscendC::RoundMode mode) {
  return static_cast<RoundModeSet>(1U << (static_cast<unsigned>(mode) & 7));
}

struct Conversion {
  Op op;
  DType source;
  DType destination;
  RoundModeSet modes;
};

// Short names for the architectures' tables.
namespace sets {
using AscendC::int4b_t;
using AscendC::RoundMode;

inline constexpr RoundModeSet kPlain = SetOf(RoundMode::CAST_NONE);
inline constexpr RoundModeSet kRint = SetOf(RoundMode::CAST_RINT);
inline constexpr RoundModeSet kOdd = SetOf(RoundMode::CAST_ODD);
inline constexpr RoundModeSet kNamed = kRint | SetOf(RoundMode::CAST_FLOOR) |
                                       SetOf(RoundMode::CAST_CEIL) | SetOf(RoundMode::CAST_ROUND) |
                                       SetOf(RoundMode::CAST_TRUNC);
inline constexpr RoundModeSet kUsual = kPlain | kNamed;
inline constexpr RoundModeSet kIgnored = kUsual | kOdd;

template <typename From, typename To>
constexpr Conversion Pair(Op op, RoundModeSet modes = kPlain) {
  return {op, kDTypeOf<From>, kDTypeOf<To>, modes};
}

struct Source {
  Op op;
  DType type;
};
// The sources whose results can differ in type.
inline constexpr Source kConvertedSources[] = {
#define ASCSIM_CONVERSION(name, From) {Op::k##name, kDTypeOf<From>},
#include "ascsim/isa/conversions.def"
#undef ASCSIM_CONVERSION
};
}  // namespace sets

}  // namespace ascsim
