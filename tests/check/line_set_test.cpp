#include <gtest/gtest.h>

#include <random>

#include "check/races/cached_reads.h"

namespace ascsim::test {
namespace {

TEST(LineSet, GivesTheLongestRunsOfWhatWasAdded) {
  constexpr Address kFirstLine = 4096 + 16;  // As in adopted memory.
  for (uint32_t seed = 0; seed < 60; ++seed) {
    std::mt19937_64 random(seed);
    const uint64_t lines = 1 + random() % 3000;
    std::vector<bool> added(lines * kLineBytes + 1);
    LineSet set;
    uint64_t line = 0;
    for (uint64_t left = 1 + random() % 4000; left > 0; --left) {
      line = (random() % 4 == 0 ? random() : line + random() % 2) % lines;
      const uint64_t kinds[] = {kWholeLine, UINT32_MAX, ~uint64_t{UINT32_MAX}, random() | 1};
      const uint64_t bytes = kinds[random() % (1 + seed % 4)];
      set.Add(kFirstLine + line * kLineBytes, bytes);
      for (uint64_t byte = 0; byte < kLineBytes; ++byte) {
        if ((bytes >> byte & 1) != 0) added[line * kLineBytes + byte] = true;
      }
    }
    std::vector<std::pair<Address, uint64_t>> expected;
    for (uint64_t byte = 0; byte < added.size(); ++byte) {
      if (added[byte] && (byte == 0 || !added[byte - 1]))
        expected.emplace_back(kFirstLine + byte, 0);
      if (added[byte]) ++expected.back().second;
    }
    std::vector<std::pair<Address, uint64_t>> runs;
    set.Tidy();
    set.ForEachRun([&](const Span& run) { runs.emplace_back(run.address, run.bytes); });
    ASSERT_EQ(runs, expected) << "seed " << seed;
  }
}

}  // namespace
}  // namespace ascsim::test
