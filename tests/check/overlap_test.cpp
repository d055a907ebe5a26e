#include "support/simulator.h"

namespace ascsim::test {
namespace {

using namespace AscendC;

constexpr uint32_t kCastRepeats = 4;
constexpr uint32_t kCastLanes = 64;  // Of a repeat.

// The reference's rule, byte by byte: no repeat may read what an earlier one has written.
bool ReadsEarlierResults(uint32_t to, uint32_t dst_size, uint32_t from, uint32_t src_size) {
  for (uint32_t byte = 0; byte < kCastRepeats * kCastLanes * src_size; ++byte) {
    const uint32_t repeat = byte / src_size / kCastLanes;
    if (from + byte >= to && from + byte < to + repeat * kCastLanes * dst_size) return true;
  }
  return false;
}

template <typename Dst, typename Src>
void ExpectTheRuleAtEveryDistance() {
  constexpr uint32_t kTo = 1024;
  constexpr uint32_t kCount = kCastRepeats * kCastLanes;
  for (uint32_t from = 0; from <= 2 * kTo; from += kBlockBytes) {
    Simulator simulator;
    simulator.Run(1, [&] {
      Cast(Ub<Dst>(kTo, kCount), Ub<Src>(from, kCount), RoundMode::CAST_NONE, kCount);
    });
    const bool widens_in_place = from == kTo && sizeof(Dst) > sizeof(Src);
    EXPECT_EQ(simulator.TakeRules().size(),
              widens_in_place || ReadsEarlierResults(kTo, sizeof(Dst), from, sizeof(Src)) ? 1U : 0U)
        << "from byte " << from;
  }
}

TEST(Overlap, ACastMayWorkWithinOneBufferIfNoRepeatReadsAnEarlierResult) {
  ExpectTheRuleAtEveryDistance<float, half>();
  ExpectTheRuleAtEveryDistance<half, float>();
}

}  // namespace
}  // namespace ascsim::test
