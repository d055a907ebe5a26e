// The checker remembers its verdict on a call with a count, and never on one with a mask or with
// two bursts. Both must give the same findings, however late in a loop a mistake comes.
#include <random>
#include <set>

#include "check/report/formats.h"
#include "support/simulator.h"

namespace ascsim::test {
namespace {

using namespace AscendC;

constexpr uint32_t kLanes = 128;
constexpr uint32_t kTiles = 6;

LocalTensor<float> Slot(uint32_t slot) { return Ub<float>(slot * kLanes * 4, 2 * kLanes); }

void PlayLoop(uint32_t seed, bool masked, const GlobalTensor<float>& gm,
              const GlobalTensor<float>& unwritten) {
  std::mt19937 mistakes(seed);
  const auto slips = [&] { return mistakes() % 150 == 0; };
  const DataCopyParams bursts(masked ? 2 : 1, kLanes / (masked ? 16 : 8), 0, 0);
  DataCopy(Ub<float>(0, (kTiles + 1) * kLanes), gm, (kTiles + 1) * kLanes);
  PipeBarrier<PIPE_ALL>();
  for (int turn = 0; turn < 60; ++turn) {
    std::mt19937 program(seed);
    const auto any = [&] { return Slot(program() % kTiles); };
    const uint32_t last_stored = (kTiles + turn) * kLanes;
    DataCopy(any(), slips() ? unwritten : gm[slips() ? last_stored : 0], bursts, {"loop", 1});
    if (!slips()) Order<HardEvent::MTE2_V>();
    for (int line = 2; line < 8; ++line) {
      const LocalTensor<float> dst = any();
      const LocalTensor<float> a = any();
      const LocalTensor<float> b = program() % 40 == 0 ? dst[8] : any();
      const Site site{"loop", line};
      masked ? Add(dst, a, b, 64, kLanes / 64, {}, site) : Add(dst, a, b, kLanes, site);
      if (slips()) Abs(any(), Slot(kTiles + 2), kLanes, {"loop", 8});  // Never written.
    }
    if (!slips()) Order<HardEvent::V_MTE3>();
    DataCopy(gm[last_stored + (slips() ? 0 : kLanes)], any(), bursts, {"loop", 9});
    if (!slips()) Order<HardEvent::MTE3_V>();
    if (!slips()) Order<HardEvent::MTE3_MTE2>();
    if (!slips()) Order<HardEvent::V_MTE2>();
    if (turn % 20 == 19)
      ReduceMax(Slot(kTiles + 4), any(), Slot(kTiles + 6), 64, false, {"loop", 10});
    if (turn % 20 == 19) PipeBarrier<PIPE_ALL>();
  }
}

TEST(RepeatedCalls, GetTheFindingsOfCallsThatAreJudgedAnew) {
  std::set<Rule> rules;
  for (uint32_t seed = 0; seed < 40; ++seed) {
    std::string texts[2];
    for (const bool masked : {false, true}) {
      Settings settings;
      settings.print = false;
      Simulator simulator(settings);
      const Array<float> gm(std::vector<float>(size_t{seed % 4 == 0 ? 60U : 70U} * kLanes));
      const Array<float> unwritten(kLanes);
      simulator.Run(1, [&] { PlayLoop(seed, masked, gm.Tensor(), unwritten.Tensor()); });
      for (const Finding& finding : simulator.TakeFindings()) {
        texts[masked ? 1 : 0] += FormatText(finding, false);
        rules.insert(finding.rule);
      }
    }
    EXPECT_EQ(texts[0], texts[1]) << "seed " << seed;
  }
  EXPECT_THAT(rules, testing::UnorderedElementsAre(Rule::kPipeRace, Rule::kUninitializedRead,
                                                   Rule::kBadParameter, Rule::kOutOfBounds));
}

}  // namespace
}  // namespace ascsim::test
