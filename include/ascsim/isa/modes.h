// What the `mode` of an element-wise instruction can hold. Kernels name these, hence the spelling.
#pragma once

#include <cstdint>

namespace AscendC {

enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID
};

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };

enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace ascsim {

inline constexpr int kRoundModeCount = 8;
inline constexpr const char* kRoundModeNames[kRoundModeCount] = {
    "CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
    "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"};
constexpr const char* NameOf(AscendC::RoundMode mode) {
  return kRoundModeNames[static_cast<int>(mode) % kRoundModeCount];
}

// When a comparison is true. NaN gives none of these outcomes, so it fails even NE.
struct Outcomes {
  bool less;
  bool equal;
  bool greater;
};
constexpr Outcomes OutcomesOf(AscendC::CMPMODE mode) {
  using Mode = AscendC::CMPMODE;
  return {mode == Mode::LT || mode == Mode::LE || mode == Mode::NE,
          mode == Mode::EQ || mode == Mode::LE || mode == Mode::GE,
          mode == Mode::GT || mode == Mode::GE || mode == Mode::NE};
}

// The DEQSCALE register, as CastDequant to 8 bits reads it.
struct Quantizer {
  float scale;
  int16_t offset;
  bool is_signed;

  constexpr uint64_t Encode() const {
    return __builtin_bit_cast(uint32_t, scale) | (static_cast<uint64_t>(offset) & 0x1FF) << 37 |
           static_cast<uint64_t>(is_signed) << 46;
  }
  // The chip looks at 10 bits of the scale's mantissa, and at 9 of the offset.
  static constexpr Quantizer Decode(uint64_t bits) {
    return {__builtin_bit_cast(float, static_cast<uint32_t>(bits & 0xFFFFE000)),
            static_cast<int16_t>(static_cast<int>((bits >> 37 & 0x1FF) ^ 0x100) - 0x100),
            (bits >> 46 & 1) != 0};
  }
};
inline constexpr uint32_t kQuantizersPerTable = 16;

}  // namespace ascsim
