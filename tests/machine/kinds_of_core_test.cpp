// Cube cores beside vector cores, and the counters between them.
#include "support/simulator.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr KernelKind kMix = KernelKind::kMixTwoVectors;

bool OnCube() { return g_coreType == AIC; }

class KindsOfCore : public ::testing::Test {
 protected:
  std::vector<std::string> RulesOf(uint32_t blocks, const std::function<void()>& kernel) {
    simulator.Run(kMix, blocks, kernel);
    return simulator.TakeRules();
  }
  void Put(int64_t index, int64_t value) {
    WriteGmByPassDCache(words.data() + index, static_cast<int32_t>(value));
    PipeBarrier<PIPE_ALL>();
  }
  int32_t Get(int64_t index) { return ReadGmByPassDCache(words.data() + index); }
  static void Copy(const View& dst, const View& src) {
    Instruction copy = BeginCopy(Op::kDataCopy, dst, src, {});
    copy.AddBursts(dst, DType::kInt32, Use::kWrite, 1, 512, 0, 32);
    copy.AddBursts(src, DType::kInt32, Use::kRead, 1, 512, 0, 32);
    Issue(copy);
  }

  Simulator simulator{{false, 2}};
  Array<int32_t> words{std::vector<int32_t>(256, 0)};
};

TEST_F(KindsOfCore, EachKindOfKernelRunsItsCores) {
  const std::pair<KernelKind, std::vector<int32_t>> kinds[] = {
      {KernelKind::kVector, {1, 1, 0, 0, 0, 0}},
      {KernelKind::kCube, {0, 0, 0, 0, 1, 1}},
      {KernelKind::kMixOneVector, {1, 1, 0, 0, 1, 1}},
      {kMix, {2, 2, 2, 2, 1, 1}}};
  for (const auto& [kind, ratios] : kinds) {
    const Array<int32_t> seen(std::vector<int32_t>(6, 0));
    simulator.Run(kind, 2, [&] {
      EXPECT_EQ(GetBlockNum(), 2);
      WriteGmByPassDCache(seen.data() + GetBlockIdx() + (OnCube() ? 4 : 0),
                          static_cast<int32_t>(GetTaskRatio()));
    });
    EXPECT_EQ(seen.Download(), ratios);
  }
}

TEST_F(KindsOfCore, VectorWorkDoesNothingOnACubeCore) {
  simulator.Run(KernelKind::kCube, 1, [&] {
    Duplicate(Ub<int32_t>(0, 64), 7, 64);
    WaitFlag<HardEvent::V_MTE3>(0);
    DataCopy(words.Tensor(), Ub<int32_t>(0, 64), 64);
    EXPECT_EQ(Ub<int32_t>(0, 64).GetValue(0), 0);
    SyncAll();
  });
  EXPECT_THAT(words.Download(), Each(0));
  EXPECT_THAT(simulator.TakeRules(), ElementsAre("bad-parameter", "bad-parameter"));
}

TEST_F(KindsOfCore, UnguardedScalarStoresRaceAndTheFindingNamesTheCubeCore) {
  simulator.Run(KernelKind::kMixOneVector, 1, [&] { Put(0, 1); });
  const Finding finding = simulator.TakeFindings().at(0);
  EXPECT_EQ(finding.rule, Rule::kCoreRace);
  EXPECT_NE(finding.places.at(0).task.kind, finding.places.at(1).task.kind);
}

TEST_F(KindsOfCore, Mode2GoesFromTheCubeToEachVectorCoreAndBackFromBoth) {
  const auto exchange = [&](bool cube_waits, int vectors_that_answer) {
    return RulesOf(30, [&] {
      const int64_t block = GetBlockIdx() / GetTaskRatio();
      if (OnCube()) {
        Put(block * 4, block);
        CrossCoreSetFlag<2, PIPE_FIX>(1);
        if (cube_waits) CrossCoreWaitFlag(2);
        return Put(block * 4 + 3, Get(block * 4 + 1) + Get(block * 4 + 2));
      }
      CrossCoreWaitFlag(1);
      Put(block * 4 + 1 + GetSubBlockIdx(), Get(block * 4) + 1);
      if (GetSubBlockIdx() < vectors_that_answer) CrossCoreSetFlag<2, PIPE_MTE3>(2);
    });
  };
  EXPECT_THAT(exchange(true, 2), IsEmpty());
  EXPECT_EQ(words.Download()[29 * 4 + 3], 60);
  EXPECT_THAT(exchange(true, 1), ElementsAre("deadlock"));
  EXPECT_THAT(exchange(false, 0), ElementsAre("core-race"));
}

TEST_F(KindsOfCore, AFlagIsACounterOfAtMost15ThatMustEndAtZero) {
  const auto count = [&](int sets, int waits) {
    return RulesOf(1, [&] {
      for (int i = 0; OnCube() && i < sets; ++i) CrossCoreSetFlag<2, PIPE_FIX>(0);
      SyncAll<false>();
      for (int i = 0; !OnCube() && i < waits; ++i) CrossCoreWaitFlag(0);
    });
  };
  EXPECT_THAT(count(15, 15), IsEmpty());
  EXPECT_THAT(count(16, 16), ElementsAre("event-mismatch"));
  EXPECT_THAT(count(3, 2), ElementsAre("event-mismatch"));
  EXPECT_THAT(count(2, 3), ElementsAre("deadlock"));
}

TEST_F(KindsOfCore, Mode0IsABarrierOfOneKind) {
  const auto meet = [&](uint32_t blocks) {
    return RulesOf(blocks, [&] {
      if (!OnCube()) return;
      Put(GetBlockIdx(), 1);
      CrossCoreSetFlag<0, PIPE_FIX>(4);
      CrossCoreWaitFlag(4);
      EXPECT_EQ(Get((GetBlockIdx() + 1) % GetBlockNum()), 1);
    });
  };
  EXPECT_THAT(meet(24), IsEmpty());
  EXPECT_THAT(meet(25), ElementsAre("deadlock"));
}

TEST_F(KindsOfCore, AnyMemoryIsCheckedAsUbIs) {
  const auto through_l1 = [&](uint64_t bytes, bool loads, bool waits) {
    simulator.Run(KernelKind::kCube, 1, [&] {
      const View l1 = LocalView(0, bytes, {}, Memory::kL1);
      if (loads) Copy(l1, words.Tensor().view());
      if (waits) Order<HardEvent::MTE2_MTE3>();
      Copy(words.Tensor()[128].view(), l1);
    });
    words.Download();
    const std::vector<Finding> findings = simulator.TakeFindings();
    return findings.empty() ? "" : findings[0].message + ": " + findings[0].places[0].note;
  };
  EXPECT_EQ(through_l1(512, true, true), "");
  EXPECT_THAT(through_l1(512, true, false), HasSubstr("pipe MTE3 reads L1 that pipe MTE2"));
  EXPECT_THAT(through_l1(256, true, true), HasSubstr("of a 256-byte L1 buffer"));
  EXPECT_THAT(through_l1(1 << 20, true, true), HasSubstr("the L1 of Ascend910B1 has 524288"));
  EXPECT_THAT(through_l1(512, false, true), HasSubstr("reads unwritten bytes 0..511 of L1"));
}

TEST_F(KindsOfCore, ACopyNeedsAPath) {
  simulator.Run(KernelKind::kCube, 1, [] {
    Copy(LocalView(0, 512, {}, Memory::kL1), LocalView(0, 512, {}, Memory::kL0A));
  });
  EXPECT_EQ(simulator.TakeFindings().at(0).message, "DataCopy has no path from L0A to L1");
}

}  // namespace
}  // namespace ascsim::test
