// The order of the sorts: from the highest score down, with NaN first and the two zeros equal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "ascsim/isa/types.h"

namespace ascsim {

// A score's bits are those of a half or a float.
template <typename Bits>
inline constexpr int32_t kInfinityBits = sizeof(Bits) == 2 ? 0x7C00 : 0x7F800000;

// A number that is ordered as the score is.
template <typename Bits>
int32_t RankOf(const uint8_t* score) {
  std::make_signed_t<Bits> bits;
  std::memcpy(&bits, score, sizeof(bits));
  const int32_t size = bits & static_cast<Bits>(~Bits{0}) >> 1;
  if (size > kInfinityBits<Bits>) return INT32_MAX;
  const int32_t sign = bits >> (8 * sizeof(Bits) - 1);
  return (size ^ sign) - sign;
}

// Gives each score its place in its group of 16 or 32, from 0. Equal scores keep their order.
void PlaceInGroups(DType type, const uint8_t* scores, size_t count, uint32_t group,
                   int32_t* places);

}  // namespace ascsim
