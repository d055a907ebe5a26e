#include "support/simulator.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr uint32_t kBlocks = 6;
constexpr uint32_t kRow = 64;  // Floats: too many to pass for a flag.

// Each block owns a row of GM. The checker objects unless the call under test orders their use.
class CrossCore : public ::testing::TestWithParam<Settings> {
 protected:
  static LocalTensor<int32_t> Scratch() { return Ub<int32_t>(1024, (kBlocks + 1) * 8); }

  void Put(int64_t row, int64_t value) const {
    PipeBarrier<PIPE_ALL>();
    Duplicate(Ub<float>(0, kRow), static_cast<float>(value), kRow);
    Order<HardEvent::V_MTE3>();
    DataCopy(rows_.Tensor()[row * kRow], Ub<float>(0, kRow), kRow);
  }
  int64_t Get(int64_t row) const {
    DataCopy(Ub<float>(512, kRow), rows_.Tensor()[row * kRow], kRow);
    return static_cast<int64_t>(Ub<float>(512, kRow).GetValue(0));
  }
  std::vector<float> Rows() const {
    std::vector<float> firsts;
    const std::vector<float> all = rows_.Download();
    for (uint32_t row = 0; row < kBlocks; ++row) firsts.push_back(all[row * kRow]);
    return firsts;
  }

  // Twice, every one of `cores` blocks takes the value of the next.
  void Rotate(int64_t cores, const std::function<void()>& barrier) const {
    const int64_t block = GetBlockIdx();
    if (block >= cores) return;
    Put(block, block + 1);
    for (int round = 0; round < 2; ++round) {
      barrier();
      const int64_t value = Get((block + 1) % cores);
      barrier();
      Put(block, value);
    }
  }

  void ExpectFinding(Rule rule, const char* text) {
    const std::vector<Finding> findings = simulator_.TakeFindings();
    ASSERT_EQ(findings.size(), 1);
    EXPECT_EQ(findings[0].rule, rule);
    EXPECT_THAT(findings[0].message, HasSubstr(text));
  }

  Simulator simulator_{GetParam()};
  const Array<float> rows_{std::vector<float>(kBlocks * kRow, 0)};
  const Array<int32_t> flags_{std::vector<int32_t>(1024, 0)};
};

INSTANTIATE_TEST_SUITE_P(CheckedAndFast, CrossCore,
                         ::testing::Values(Settings{false, 1}, Settings{true, 2}));

TEST_P(CrossCore, HardwareSyncAll) {
  simulator_.Run(kBlocks, [&] { Rotate(kBlocks, [] { SyncAll(); }); });
  EXPECT_THAT(Rows(), ElementsAre(3, 4, 5, 6, 1, 2));
}

TEST_P(CrossCore, SoftwareSyncAllAmongSomeCores) {
  simulator_.Run(kBlocks, [&] { Rotate(4, [&] { SyncAll(flags_.Tensor(), Scratch(), 4); }); });
  EXPECT_THAT(Rows(), ElementsAre(3, 4, 1, 2, 0, 0));
}

TEST_P(CrossCore, EveryCoreMayClearTheWorkspaceItself) {
  const Array<int32_t> unwritten(kBlocks * 8);
  simulator_.Run(kBlocks, [&] {
    const TPipe pipe;
    InitOutput<int32_t>(unwritten.Tensor(), kBlocks * 8);
    Rotate(kBlocks, [&] { SyncAll(unwritten.Tensor(), Scratch()); });
  });
  EXPECT_THAT(Rows(), ElementsAre(3, 4, 5, 6, 1, 2));
}

TEST_P(CrossCore, WorkspacesMustBeClearAndLargeEnough) {
  const Array<int32_t> dirty(std::vector<int32_t>(1024, 1));
  simulator_.Run(kBlocks, [&] { SyncAll(dirty.Tensor(), Scratch()); });
  ExpectFinding(Rule::kBadParameter, "SyncAll must start as zeros");
  simulator_.Run(1, [&] { IBSet(dirty.Tensor(), Scratch(), 0, 0); });
  ExpectFinding(Rule::kBadParameter, "IBSet must start as zeros");
  simulator_.Run(kBlocks, [&] { SyncAll(flags_.Tensor(), Ub<int32_t>(0, 8)); });
  ExpectFinding(Rule::kOutOfBounds, "SyncAll writes bytes 0..191 of a 32-byte UB buffer");
  simulator_.Run(kBlocks, [&] { SyncAll(flags_.Tensor()[1000], Scratch()); });
  ExpectFinding(Rule::kOutOfBounds, "SyncAll writes outside");
}

TEST_P(CrossCore, UnwrittenWorkspaceIsReported) {
  if (GetParam().fast) GTEST_SKIP() << "only the checker knows what was written";
  const Array<int32_t> unwritten(kBlocks * 8);
  simulator_.Run(kBlocks, [&] { SyncAll(unwritten.Tensor(), Scratch()); });
  EXPECT_THAT(simulator_.TakeRules(), ::testing::Contains("uninitialized-read"));
}

TEST_P(CrossCore, SyncAllThatOneCoreSkipsIsADeadlock) {
  simulator_.Run(kBlocks, [&] {
    if (GetBlockIdx() != 2) SyncAll(flags_.Tensor(), Scratch());
  });
  ExpectFinding(Rule::kDeadlock, "SyncAll never ends");
}

TEST_P(CrossCore, CoreFlagsMakeABarrier) {
  simulator_.Run(kBlocks, [&] {
    Rotate(kBlocks, [] {
      Order<HardEvent::MTE2_MTE3>();
      CrossCoreSetFlag<0, PIPE_MTE3>(3);
      CrossCoreWaitFlag(3);
    });
  });
  EXPECT_THAT(Rows(), ElementsAre(3, 4, 5, 6, 1, 2));
}

TEST_P(CrossCore, CoreFlagsPairTheTwoCoresOfAMixedBlock) {
  const KernelInfo mixed{"mixed", {}, kTargetArch, KernelKind::kMixTwoVectors, true, true};
  const LaunchConfig config(kBlocks / 2, nullptr, simulator_.stream);
  RunKernel(mixed, [&] {
    if ASCEND_IS_AIC
      return;
    const int64_t core = GetBlockIdx();
    if (core / 2 == 1) return;  // The others do not wait for this block.
    if (GetSubBlockIdx() == 1) Put(core, core);
    CrossCoreSetFlag<1, PIPE_MTE3>(0);
    CrossCoreWaitFlag(0);
    if (GetSubBlockIdx() == 0) Put(core, Get(core + 1) * 10);
  });
  aclrtSynchronizeStream(simulator_.stream);
  EXPECT_THAT(Rows(), ElementsAre(10, 1, 0, 0, 50, 5));
}

TEST_P(CrossCore, FlagFromTheCubeCoreNeverComes) {
  simulator_.Run(2, [] { CrossCoreWaitFlag(5); });
  ExpectFinding(Rule::kDeadlock, "CrossCoreWaitFlag never ends");
}

TEST_P(CrossCore, MailboxesChainBlocksInAnyOrder) {
  simulator_.Run(kBlocks, [&] {
    const auto block = static_cast<int32_t>(GetBlockIdx());
    const bool last = block + 1 == kBlocks;
    if (!last) IBWait(flags_.Tensor(), Scratch(), block + 1, 1);
    Put(block, last ? 1 : Get(block + 1) * 2);
    if (block != 0) IBSet(flags_.Tensor(), Scratch(), block, 1);
  });
  EXPECT_THAT(Rows(), ElementsAre(32, 16, 8, 4, 2, 1));
}

TEST_P(CrossCore, OneMailboxServesSeveralCoresInTurn) {
  simulator_.Run(3, [&] {
    const GlobalTensor<int32_t> flags = flags_.Tensor();
    const int64_t block = GetBlockIdx();
    if (block == 0) {
      for (const int row : {3, 4}) {
        Put(row, row * 10);
        IBSet(flags, Scratch(), 0, 0);
      }
      return;
    }
    if (block == 2) IBWait(flags, Scratch(), 1, 0);
    IBWait(flags, Scratch(), 0, 0);
    if (block == 1) IBSet(flags, Scratch(), 1, 0);
    Put(block, Get(block + 2) + 1);
  });
  EXPECT_THAT(Rows(), ElementsAre(0, 31, 41, 30, 40, 0));
}

TEST_P(CrossCore, WaitForAnotherEventIsADeadlock) {
  simulator_.Run(2, [&] {
    if (GetBlockIdx() == 0) IBSet(flags_.Tensor(), Scratch(), 0, 0);
    if (GetBlockIdx() == 1) IBWait(flags_.Tensor(), Scratch(), 0, 1);
  });
  ExpectFinding(Rule::kDeadlock, "IBWait never ends");
}

TEST_P(CrossCore, BlocksTakeTurnsRoundAfterRound) {
  simulator_.Run(3, [&] {
    InitDetermineComputeWorkspace(flags_.Tensor(), Scratch());
    for (int round = 0; round < 2; ++round) {
      WaitPreBlock(flags_.Tensor(), Scratch());
      Put(0, Get(0) * 10 + GetBlockIdx() + 1);
      NotifyNextBlock(flags_.Tensor(), Scratch());
    }
  });
  EXPECT_EQ(Rows()[0], 123123);
}

TEST_P(CrossCore, TurnsNeedTheirInitialisation) {
  simulator_.Run(1, [&] { WaitPreBlock(flags_.Tensor(), Scratch()); });
  ExpectFinding(Rule::kBadParameter, "InitDetermineComputeWorkspace");
}

TEST_P(CrossCore, GroupWaitsForAllThatArrive) {
  simulator_.Run(kBlocks, [&] {
    GroupBarrier<PipeMode::MTE3_MODE> barrier(reinterpret_cast<uint8_t*>(flags_.data()), 2, 4);
    EXPECT_EQ(barrier.GetWorkspaceLen(), 2048);
    const auto block = static_cast<uint32_t>(GetBlockIdx());
    if (block >= 4) {
      Put(block, block);
      barrier.Arrive(block - 4);
    } else {
      barrier.Wait(block);
      const int64_t tens = Get(4);
      Put(block, tens * 10 + Get(5));
    }
  });
  EXPECT_THAT(Rows(), ElementsAre(45, 45, 45, 45, 4, 5));
}

TEST_P(CrossCore, AtomicAddsOfAllCoresSumUp) {
  simulator_.Run(kBlocks, [&] {
    SetAtomicAdd<float>();
    for (uint32_t row = 0; row < kBlocks; ++row) Put(row, GetBlockIdx() + 1);
    SetAtomicNone();
  });
  EXPECT_THAT(Rows(), Each(21));
}

TEST_P(CrossCore, FlushedFlagReachesAPollingCore) {
  simulator_.Run(2, [&] {
    GlobalTensor<int32_t> flag = flags_.Tensor();
    if (GetBlockIdx() == 1) {
      Put(1, 7);
      PipeBarrier<PIPE_ALL>();
      flag.SetValue(0, 1);
      dcci(flag.GetPhyAddr(), cache_line_t::SINGLE_CACHE_LINE, dcci_dst_t::CACHELINE_OUT);
      return;
    }
    do {
      DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(flag);
    } while (flag.GetValue(0) == 0);
    Put(0, Get(1) + 1);
  });
  EXPECT_THAT(Rows(), ElementsAre(8, 7, 0, 0, 0, 0));
}

}  // namespace
}  // namespace ascsim::test
