#include "check/interval_map.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace ascsim::test {
namespace {

TEST(IntervalMap, AgreesWithAnArray) {
  std::mt19937 random(1);
  IntervalMap<int> map;
  std::vector<int> expected(64, -1);
  for (int step = 0; step < 5000; ++step) {
    const uint64_t begin = random() % 64;
    const uint64_t end = begin + 1 + random() % (64 - begin);
    const int value = static_cast<int>(random() % 3);
    const auto kind = random() % 4;
    if (kind == 0) map.Erase(begin, end);
    if (kind == 1) map.Assign(begin, end, value);
    if (kind == 2) map.AssignJoined(begin, end, value);
    if (kind == 3) map.Update(begin, end, [](uint64_t, uint64_t, int& each) { ++each; });
    for (uint64_t i = begin; i < end; ++i)
      expected[i] = kind == 0 ? -1 : kind == 3 ? std::max(expected[i], 0) + 1 : value;
    std::vector<int> actual(64, -1);
    map.ForEach(0, 64, [&](uint64_t first, uint64_t last, int each) {
      std::fill_n(&actual[first], last - first, each);
    });
    ASSERT_EQ(actual, expected) << step;
  }
}

}  // namespace
}  // namespace ascsim::test
