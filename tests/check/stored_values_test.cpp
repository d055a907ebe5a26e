#include "check/races/stored_values.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "machine/memory/mapping.h"

namespace ascsim::test {
namespace {

TEST(StoredValue, DependsOnEveryBitAndOnWhereItIs) {
  std::mt19937 random(1);
  for (const size_t size : {1, 7, 16, 24, 64, 255, 256, 288, 1000}) {
    for (const bool zeros : {true, false}) {
      std::vector<uint8_t> bytes(size);
      for (uint8_t& byte : bytes) byte = zeros ? 0 : random();
      const StoredValue value = StoredValue::Of(bytes.data(), size);
      const std::vector<uint8_t> copy = bytes;
      EXPECT_TRUE(value.IsStillIn({AddressOf(copy.data()), size, 0, 1, 0}));
      const Span place{AddressOf(bytes.data()), size, 0, 1, 0};
      for (size_t bit = 0; bit < size * 8; ++bit) {
        bytes[bit / 8] ^= 1 << bit % 8;
        ASSERT_FALSE(value.IsStillIn(place)) << "bit " << bit << " of " << size << " bytes";
        bytes[bit / 8] ^= 1 << bit % 8;
      }
      for (size_t word = 8; !zeros && word + 8 <= size; word += 8) {
        std::swap_ranges(&bytes[0], &bytes[8], &bytes[word]);
        ASSERT_FALSE(value.IsStillIn(place)) << "word at " << word << " of " << size << " bytes";
        bytes = copy;
      }
    }
  }
}

}  // namespace
}  // namespace ascsim::test
