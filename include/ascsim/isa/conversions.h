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
  struct Destination {
    DType type;
    RoundModeSet on_2201, on_2002, on_3002, on_1001;
  };
  Op op;
  DType source;
  Destination destinations[6];
};

// Short names for conversions.def.
namespace pairs {
using AscendC::int4b_t;
using AscendC::RoundMode;

inline constexpr RoundModeSet kNo = 0;
inline constexpr RoundModeSet kPlain = SetOf(RoundMode::CAST_NONE);
inline constexpr RoundModeSet kYes = kPlain;  // For the operations that take no mode.
inline constexpr RoundModeSet kRint = SetOf(RoundMode::CAST_RINT);
inline constexpr RoundModeSet kOdd = SetOf(RoundMode::CAST_ODD);
inline constexpr RoundModeSet kNamed = kRint | SetOf(RoundMode::CAST_FLOOR) |
                                       SetOf(RoundMode::CAST_CEIL) | SetOf(RoundMode::CAST_ROUND) |
                                       SetOf(RoundMode::CAST_TRUNC);
inline constexpr RoundModeSet kUsual = kPlain | kNamed;
inline constexpr RoundModeSet kIgnored = kUsual | kOdd;

template <typename T>
constexpr Conversion::Destination To(RoundModeSet on_2201, RoundModeSet on_2002,
                                     RoundModeSet on_3002, RoundModeSet on_1001) {
  return {kDTypeOf<T>, on_2201, on_2002, on_3002, on_1001};
}

inline constexpr Conversion kConversions[] = {
#define ASCSIM_CONVERSION(name, Source, ...) {Op::k##name, kDTypeOf<Source>, {__VA_ARGS__}},
#include "ascsim/isa/conversions.def"
#undef ASCSIM_CONVERSION
};
}  // namespace pairs

// Empty if the chip lacks the pair.
constexpr RoundModeSet RoundModesOf(Op op, DType source, DType destination, Arch arch) {
  if (!Contains(TypesOf(op, arch), source)) return pairs::kNo;
  for (const Conversion& row : pairs::kConversions) {
    if (row.op != op || row.source != source) continue;
    for (const Conversion::Destination& to : row.destinations) {
      if (to.type == destination) {
        return ForArch(arch, to.on_2201, to.on_2002, to.on_3002, to.on_1001);
      }
    }
    return pairs::kNo;
  }
  return source == destination ? pairs::kYes : pairs::kNo;
}

}  // namespace ascsim
