// One correct product from the basic calls, and each mistake that can be made in it.
#include "cube/support.h"

namespace ascsim::test {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;

enum Mistake : uint8_t {
  kNone,
  kNoMte2Mte1,
  kNoMte1Mte2,
  kNoMte1M,
  kNoMMte1,
  kNoMFix,
  kNoFixM,
  kFlagOnlyInMmad,
  kFlagOnlyInFixpipe,
  kFlagInEveryMmad,
  kStoresLess,
  kNeverClears,
  kClearsOnlyOnce,
  kAlwaysClears,
  kRoundsKUp,
  kOneRowInZz,
  kWrongQuantisation,
  kWrappedStride,
  kOverflowsL0b,
  kSwapsOperands,
  kTransposesFloats,
};

// Two tiles of m x n, each the sum of two steps of 24 along K, with every buffer used again.
struct TwoTiles {
  Mistake mistake = kNone;
  bool unit_flag = false;
  uint16_t m = 20;
  uint16_t n = 24;

  template <HardEvent event>
  void OrderUnless(Mistake omission) const {
    if (mistake != omission) Order<event>();
  }

  void Load(const GlobalTensor<half>& ones) const {
    const LocalTensor<half> a1 = At<half>(TPosition::A1);
    const LocalTensor<half> b1 = At<half>(TPosition::B1, 65536);
    DataCopy(a1, ones, Nd2NzParams(1, m, 24, 0, 24, 64, 1, 0));
    DataCopy(b1, ones, Nd2NzParams(1, 24, n, 0, n, 32, 1, 0));
    OrderUnless<HardEvent::MTE2_MTE1>(kNoMte2Mte1);
    const uint8_t strips = Up(n, 16) / 16;
    for (uint16_t i = 0; i * 16 < m; ++i)
      LoadData(At<half>(TPosition::A2)[i * 512], a1, {i, 2, 4, 0, 0, false, 0});
    for (uint16_t i = 0; i < 2; ++i) {
      const LocalTensor<half> b2 = At<half>(TPosition::B2)[i * strips * 256];
      const LoadData2DParams params(i, strips, 2, 0, mistake == kOverflowsL0b ? 127 : 0, true, 0);
      if (mistake == kTransposesFloats) {
        LoadData(b2.ReinterpretCast<float>(), b1.ReinterpretCast<float>(), params);
      } else {
        LoadData(b2, b1, params);
      }
    }
    OrderUnless<HardEvent::MTE1_MTE2>(kNoMte1Mte2);
    OrderUnless<HardEvent::MTE1_M>(kNoMte1M);
  }

  void Multiply(int tile, int step) const {
    MmadParams params(m, n, mistake == kRoundsKUp ? 32 : 24, 0, false, step == 0);
    if (mistake == kNeverClears || (mistake == kClearsOnlyOnce && tile > 0))
      params.cmatrixInitVal = false;
    if (mistake == kAlwaysClears) params.cmatrixInitVal = true;
    if (m == 1 && mistake != kOneRowInZz) params.m = 16;
    if (unit_flag && mistake != kFlagOnlyInFixpipe)
      params.unitFlag = step == 1 || mistake == kFlagInEveryMmad ? 3 : 2;
    Mmad(At<float>(TPosition::CO1),
         At<half>(mistake == kSwapsOperands ? TPosition::B2 : TPosition::A2),
         At<half>(TPosition::B2), params);
    PipeBarrier<PIPE_M>();
    OrderUnless<HardEvent::M_MTE1>(kNoMMte1);
  }

  void Store(const GlobalTensor<float>& out) const {
    FixpipeParamsV220 params(mistake == kStoresLess ? 16 : n, m, Up(m, 16),
                             mistake == kWrappedStride ? static_cast<uint16_t>(65536 + 8) : n,
                             false, mistake == kWrongQuantisation ? F322F16 : NoQuant);
    if (unit_flag && mistake != kFlagOnlyInMmad) params.unitFlag = 3;
    if (!unit_flag) OrderUnless<HardEvent::M_FIX>(kNoMFix);
    Fixpipe(out, At<float>(TPosition::CO1), params);
    if (!unit_flag) OrderUnless<HardEvent::FIX_M>(kNoFixM);
  }
};

class CubeMistakes : public ::testing::Test {
 protected:
  std::string Messages() {
    std::string messages;
    for (const Finding& finding : simulator.TakeFindings()) messages += finding.message + "\n";
    return messages;
  }
  std::string Run(const TwoTiles& kernel, KernelKind kind = KernelKind::kCube) {
    const size_t size = size_t{kernel.m} * kernel.n;
    const Array<float> out(std::vector<float>(2 * size, 0));
    simulator.Run(kind, 1, [&] {
      for (int step = 0; step < 4; ++step) {
        kernel.Load(ones.Tensor());
        kernel.Multiply(step / 2, step % 2);
        if (step % 2 == 1) kernel.Store(out.Tensor()[step / 2 * size]);
      }
    });
    sums = out.Download();
    return Messages();
  }

  Simulator simulator;
  Array<half> ones{std::vector<half>(4096, 1)};
  std::vector<float> sums;
};

TEST_F(CubeMistakes, EachIsFoundAndItsMendedKernelIsClean) {
  const std::pair<TwoTiles, const char*> cases[] = {
      {{kNoMte2Mte1}, "pipe MTE1 reads L1 that pipe MTE2"},
      {{kNoMte1Mte2}, "pipe MTE2 writes L1 that pipe MTE1"},
      {{kNoMte1M}, "pipe M reads L0A that pipe MTE1"},
      {{kNoMMte1}, "pipe MTE1 writes L0A that pipe M "},
      {{kNoMFix}, "pipe FIX reads L0C that pipe M "},
      {{kNoFixM}, "pipe M writes L0C that pipe FIX"},
      {{kFlagOnlyInMmad, true}, "pipe FIX reads L0C that pipe M "},
      {{kFlagOnlyInFixpipe, true}, "Fixpipe waits forever"},
      {{kFlagInEveryMmad, true}, "Mmad waits forever"},
      {{kStoresLess, true}, "Mmad waits forever"},
      {{kNeverClears}, "never written"},
      {{kClearsOnlyOnce}, "already stored"},
      {{kAlwaysClears}, "never stored"},
      {{kRoundsKUp}, "never written"},
      {{kOneRowInZz, false, 1}, "never written"},
      {{kWrongQuantisation}, "F322F16, which does not turn float into float"},
      {{kWrappedStride}, "rows of the result overlap"},
      {{kOverflowsL0b}, "65536-byte L0B buffer"},
      {{kSwapsOperands}, "fm must lie in L0A, but lies in L0B"},
      {{kTransposesFloats}, "ifTranspose works only on 16-bit types"},
  };
  for (auto [kernel, message] : cases) {
    SCOPED_TRACE(kernel.mistake);
    EXPECT_THAT(Run(kernel), HasSubstr(message));
    kernel.mistake = kNone;
    EXPECT_EQ(Run(kernel), "");
    EXPECT_THAT(sums, Each(48));
  }
}

TEST_F(CubeMistakes, OnlySmallProductsNeedABarrierBetweenThem) {
  const auto twice = [&](uint16_t n, bool barrier) {
    simulator.Run(KernelKind::kCube, 1, [&] {
      for (const bool first : {true, false}) {
        Mmad(At<float>(TPosition::CO1), At<half>(TPosition::A2), At<half>(TPosition::B2),
             {16, n, 16, 0, false, first});
        if (barrier) PipeBarrier<PIPE_M>();
      }
    });
    return Messages();
  };
  EXPECT_THAT(twice(159, false), HasSubstr("pipe M writes L0C that pipe M "));
  EXPECT_EQ(twice(159, true), "");
  EXPECT_EQ(twice(160, false), "");
}

TEST_F(CubeMistakes, CubeCallsNeedACubeCore) {
  EXPECT_THAT(Run({}, KernelKind::kVector),
              HasSubstr("Mmad does nothing, since the kernel has no cube cores"));
  EXPECT_EQ(Run({}, KernelKind::kMixTwoVectors), "");
  EXPECT_THAT(sums, Each(48));
}

// Each block's cube core passes two tiles, through one slot in GM, to its two vector cores.
TEST_F(CubeMistakes, InHandingTilesToTheVectorCores) {
  enum Slip { kMended, kNoFlagBack, kFlagOnOtherPipe, kIndexAsBlock, kSharesSyncAllsFlag };
  const auto run = [&](Slip slip) {
    const Array<float> slots(size_t{2} * 256);
    simulator.Run(KernelKind::kMixTwoVectors, 2, [&] {
      const int64_t block = GetBlockIdx() / (slip == kIndexAsBlock ? 1 : GetTaskRatio());
      const GlobalTensor<float> slot = slots.Tensor()[block * 256];
      const uint16_t ready = slip == kSharesSyncAllsFlag ? 12 : 8;
      for (int tile = 0; tile < 2; ++tile) {
        if ASCEND_IS_AIC {
          Fixpipe(slot, At<float>(TPosition::CO1), {16, 16, 16, 16, false});
          if (slip == kFlagOnOtherPipe) {
            CrossCoreSetFlag<2, PIPE_M>(ready);
          } else {
            CrossCoreSetFlag<2, PIPE_FIX>(ready);
          }
          if (slip != kNoFlagBack) CrossCoreWaitFlag(9);
        } else {
          CrossCoreWaitFlag(ready);
          DataCopy(Ub<float>(tile * 512, 128), slot[GetSubBlockIdx() * 128], 128);
          if (slip != kNoFlagBack) CrossCoreSetFlag<2, PIPE_MTE2>(9);
        }
      }
      SyncAll<false>();
    });
    return Messages();
  };
  EXPECT_EQ(run(kMended), "");
  EXPECT_THAT(run(kNoFlagBack), HasSubstr("nothing orders them"));
  EXPECT_THAT(run(kFlagOnOtherPipe), HasSubstr("nothing orders them"));
  EXPECT_THAT(run(kIndexAsBlock), HasSubstr("reads outside"));
  EXPECT_THAT(run(kSharesSyncAllsFlag),
              HasSubstr("flag 12 between cores is used by the kernel and by SyncAll"));
}

TEST_F(CubeMistakes, QueuesOrderEveryPosition) {
  const Array<float> out(256);
  simulator.Run(KernelKind::kCube, 1, [&] {
    TPipe pipe;
    TQue<TPosition::A1, 1> l1;
    TQue<TPosition::A2, 1> a2;
    TQue<TPosition::B2, 1> b2;
    TQue<TPosition::C2, 1> table;
    TQue<TPosition::CO1, 1> l0c;
    const auto pass = [](auto& queue, auto tensor) {
      queue.EnQue(tensor);
      queue.template DeQue<half>();
    };
    pipe.InitBuffer(l1, 1, 512);
    pipe.InitBuffer(a2, 1, 512);
    pipe.InitBuffer(b2, 1, 512);
    pipe.InitBuffer(table, 1, 128);
    pipe.InitBuffer(l0c, 1, 1024);
    for (int turn = 0; turn < 2; ++turn) {
      auto source = l1.AllocTensor<half>();
      auto a = a2.AllocTensor<half>();
      auto b = b2.AllocTensor<half>();
      auto bias = table.AllocTensor<float>();
      auto c = l0c.AllocTensor<float>();
      DataCopy(source, ones.Tensor(), 256);
      pass(l1, source);
      LoadData(a, source, {0, 1, 0, 0, 0, false, 0});
      LoadData(b, source, {0, 1, 0, 0, 0, true, 0});
      DataCopy(bias, source, {1, 1, 0, 0});
      pass(table, bias);
      Mmad(c, a, b, bias, {16, 16, 16, 0, true, false});
      pass(l0c, c);
      Fixpipe(out.Tensor()[turn * 128], c, {16, 8, 16, 16, false});
      l1.FreeTensor(source);
      a2.FreeTensor(a);
      b2.FreeTensor(b);
      table.FreeTensor(bias);
      l0c.FreeTensor(c);
    }
  });
  EXPECT_THAT(out.Download(), Each(17));
}

TEST_F(CubeMistakes, ATPipeHoldsTheFirstThreeFlagsFromMToMte1) {
  for (const int id : {2, 3}) {
    simulator.Run(KernelKind::kCube, 1, [&] {
      const TPipe pipe;
      Order<HardEvent::M_MTE1>(id);
    });
    EXPECT_EQ(Messages().find("set twice") != std::string::npos, id == 2);
  }
}

TEST_F(CubeMistakes, DumpTensorShowsL1OnACubeCoreOnly) {
  ::testing::internal::CaptureStdout();
  simulator.Run(KernelKind::kMixTwoVectors, 1, [&] {
    DataCopy(At<half>(TPosition::A1), ones.Tensor(), 16);
    DumpTensor(At<half>(TPosition::A1), 5, 1);
  });
  EXPECT_EQ(
      ::testing::internal::GetCapturedStdout(),
      "DumpTensor: desc=5, addr=0x0, data_type=float16, position=L1, dump_size=1\n[1.000000]\n");
}

}  // namespace
}  // namespace ascsim::test
