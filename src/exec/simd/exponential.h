// The numbers behind Exp, which the lane kernels and generated code must share to give equal bits.
#pragma once

#include <array>

namespace ascsim {

inline constexpr float kLog2E = 1.44269504F;
// ln 2 in two parts. The first is so short that its product with any exponent is exact.
inline constexpr float kLn2High = 0x1.62E4p-1F;
inline constexpr float kLn2Low = 0x1.7F7D1Cp-20F;
// Adding this rounds to a whole number, and leaves it in the low bits of the mantissa.
inline constexpr float kRounder = 0x1.8p23F;
// Adding this to a whole number leaves the sum of two biased exponents in the mantissa.
inline constexpr float kTwoBiases = 0x1p23F + 2 * 127;

// Fitted for the least relative error, 4e-9, where |r| <= ln 2 / 2. The constant term comes first.
inline constexpr std::array kExpSeries{1.0F,          1.0F,           0.49999994F,   0.166665196F,
                                       0.0416683927F, 0.00836878084F, 0.00138144672F};

inline constexpr float kExpIsNormalWithin = 87;
inline constexpr float kExpVanishes = -104;
inline constexpr float kExpOverflows = 89;

}  // namespace ascsim
