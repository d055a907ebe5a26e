#include "exec/vector/crosslane/unit_set.h"

#include <algorithm>

#include "exec/crosslane_model.h"
#include "exec/simd/lane_kernels.h"

namespace ascsim::test::crosslane {
namespace {

constexpr Address kBegin = 1 << 20;

// Stretches that repeat a short pattern, as strided gathers make them.
std::vector<bool> RandomMembers(Random& random) {
  std::vector<bool> members;
  for (uint32_t stretches = random.In(1, 4); stretches != 0; --stretches) {
    const uint32_t period = random.OneIn(4) ? random.In(1, 64) : 1U << random.In(0, 6);
    const uint64_t pattern = random.OneIn(2) ? random.Bits() : (uint64_t{1} << random.In(0, 9)) - 1;
    for (uint32_t i = 0, count = random.In(1, 600); i < count; ++i)
      members.push_back((pattern >> i % period & 1) != 0);
  }
  return members;
}

void CheckSpans(Random& random) {
  const std::vector<bool> members = RandomMembers(random);
  const uint32_t unit = 1U << random.In(0, 5);
  UnitSet set;
  set.Clear(kBegin, kBegin + members.size() * unit, unit);
  std::vector<uint32_t> offsets;
  for (uint32_t i = 0; i < members.size(); ++i) {
    if (!members[i]) continue;
    if (random.OneIn(2)) {
      offsets.push_back(64 + i * unit);
    } else {
      random.OneIn(2) ? set.Insert(kBegin + i * unit, unit) : set.InsertBits(kBegin + i * unit, 1);
    }
  }
  set.InsertEach(kBegin - 64, offsets.data(), offsets.size());

  Footprint footprint;
  set.AddTo(footprint, 1);
  std::vector<bool> covered(members.size());
  uint64_t bytes = 0;
  for (const Span& span : footprint.spans) {
    span.ForEachRun([&](Address begin, Address end) {
      for (Address at = begin; at < end; at += unit) covered.at((at - kBegin) / unit) = true;
      bytes += end - begin;
    });
  }
  EXPECT_EQ(covered, members);
  EXPECT_EQ(bytes, static_cast<uint64_t>(std::count(members.begin(), members.end(), true)) * unit);
  EXPECT_EQ(set.Bytes(), bytes);
}

TEST(UnitSet, GivesSpansThatCoverEachMemberOnce) {
  for (const int64_t target : SimdTargets()) {
    SCOPED_TRACE(SimdTargetName(target));
    UseSimdTarget(target);
    ForEachSeed(300, CheckSpans);
  }
  UseSimdTarget(0);
}

}  // namespace
}  // namespace ascsim::test::crosslane
