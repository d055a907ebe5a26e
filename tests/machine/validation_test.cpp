// The checks that are always on, and the scheduler. Each test runs in both modes.
#include <numeric>

#include "support/simulator.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class BothModes : public ::testing::TestWithParam<bool> {
 protected:
  std::vector<std::string> RulesOf(const std::function<void()>& kernel, uint32_t blocks = 1) {
    simulator.Run(blocks, kernel);
    return simulator.TakeRules();
  }

  Simulator simulator{{GetParam()}};
  Array<float> x{Ramp<float>(64, 1)};
  Array<float> y{std::vector<float>(64, -1)};
};
INSTANTIATE_TEST_SUITE_P(, BothModes, ::testing::Bool());

TEST_P(BothModes, DataCopyRoundsDownToWholeBlocks) {
  const auto rules = RulesOf([&] {
    DataCopy(Ub<float>(0, 16), x.Tensor(), 16);
    Order<HardEvent::MTE2_MTE3>();
    DataCopy(y.Tensor(), Ub<float>(0, 16), 15);
  });
  std::vector<float> expected = Ramp<float>(8, 1);
  expected.resize(64, -1);
  EXPECT_EQ(y.Download(), expected);
  EXPECT_EQ(rules,
            GetParam() ? std::vector<std::string>{} : std::vector<std::string>{"truncated-copy"});
}

TEST_P(BothModes, StridedCopiesSkipTheirGaps) {
  simulator.Run(1, [&] {
    DataCopy(Ub<float>(0, 32), x.Tensor(), {2, 1, 2, 1});
    Order<HardEvent::MTE2_MTE3>();
    DataCopy(y.Tensor(), Ub<float>(0, 32), {2, 1, 1, 3});
  });
  std::vector<float> expected(64, -1);
  std::iota(&expected[0], &expected[8], 1);
  std::iota(&expected[32], &expected[40], 25);
  EXPECT_EQ(y.Download(), expected);
}

TEST_P(BothModes, PaddedLoadsFillAsDocumented) {
  simulator.Run(1, [&] {
    const auto tile = Ub<float>(0, 24);
    DataCopyPad(tile, x.Tensor()[1], DataCopyExtParams{2, 12, 4, 0, 0}, {true, 2, 1, 9});
    DataCopyPad(tile[16], x.Tensor()[3], DataCopyExtParams{1, 8, 0, 0, 0}, {true, 0, 0, 9});
    Order<HardEvent::MTE2_MTE3>();
    DataCopyPad(y.Tensor(), tile, DataCopyExtParams{1, 21 * sizeof(float), 0, 0, 0});
  });
  std::vector<float> expected = {9, 9, 2, 3, 4, 9, 9, 9, 9, 9, 6, 7, 8, 9, 9, 9, 4, 5, 4, 4, 4};
  expected.resize(64, -1);
  EXPECT_EQ(y.Download(), expected);
}

TEST_P(BothModes, GlobalAccessesMayUseTheAllocatorsSlackAndNoMore) {
  EXPECT_THAT(RulesOf([&] { DataCopy(Ub<float>(0, 72), x.Tensor(), 72); }), IsEmpty());
  for (const uint64_t offset : {uint64_t{65}, uint64_t{1} << 20, uint64_t{1} << 40, ~uint64_t{0}}) {
    EXPECT_THAT(RulesOf([&] { DataCopy(Ub<float>(0, 8), x.Tensor()[offset], 8); }),
                ElementsAre("out-of-bounds"));
    EXPECT_THAT(RulesOf([&] { y.Tensor().SetValue(offset * 2, 0); }), ElementsAre("out-of-bounds"));
  }
  EXPECT_THAT(RulesOf([] { GlobalTensor<float>().GetValue(0); }), ElementsAre("out-of-bounds"));
}

TEST_P(BothModes, LocalAccessesStayInTheirBuffer) {
  EXPECT_THAT(RulesOf([] { Duplicate(Ub<float>(0, 64), 0.0F, 65); }), ElementsAre("out-of-bounds"));
  EXPECT_THAT(RulesOf([] { Duplicate(Ub<float>(0, 64), 0.0F, 1 << 30); }),
              ElementsAre("out-of-bounds"));
  EXPECT_THAT(RulesOf([] { Duplicate(Ub<float>(0, 64), 0.0F, 8, 2, 1, 8); }),
              ElementsAre("out-of-bounds"));
  EXPECT_THAT(RulesOf([] { Duplicate(Ub<float>(0, 72), 0.0F, 8, 2, 1, 8); }), IsEmpty());
  EXPECT_THAT(RulesOf([] { Ub<float>(0, 64).SetValue(UINT32_MAX, 0); }),
              ElementsAre("out-of-bounds"));
  EXPECT_THAT(RulesOf([] { LocalTensor<float>().SetValue(0, 0); }), ElementsAre("out-of-bounds"));
}

TEST_P(BothModes, AFaultSurfacesAtTheNextSynchroniseWithItsLineAndCount) {
  const int line = __LINE__ + 1;
  simulator.Launch(5, [] { Duplicate(Ub<float>(0, 64)[1], 0.0F, 8); });
  EXPECT_EQ(aclrtSynchronizeStream(simulator.stream), ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
  EXPECT_EQ(aclrtSynchronizeStream(simulator.stream), ACL_SUCCESS);
  const std::vector<Finding> findings = simulator.TakeFindings();
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].rule, Rule::kMisaligned);
  EXPECT_EQ(findings[0].places[0].line, line);
  EXPECT_EQ(findings[0].count, 5);
}

TEST_P(BothModes, UbHasItsRealSize) {
  const auto take = [&](uint32_t bytes) {
    return RulesOf([=] {
      TPipe pipe;
      TBuf<> buffer;
      pipe.InitBuffer(buffer, bytes);
    });
  };
  EXPECT_THAT(take(192 * 1024), IsEmpty());
  EXPECT_THAT(take(192 * 1024 + 1), ElementsAre("buffer-overflow"));
  EXPECT_THAT(take(UINT32_MAX), ElementsAre("buffer-overflow"));
  EXPECT_THAT(RulesOf([] { Ub<float>(192 * 1024 - 32, 9); }), ElementsAre("buffer-overflow"));
}

TEST_P(BothModes, QueuesRefuseMisuse) {
  using Queue = TQue<TPosition::VECIN, 1>;
  const auto with_queues = [&](void (*use)(Queue&, Queue&)) {
    return RulesOf([=] {
      TPipe pipe;
      Queue first;
      Queue second;
      pipe.InitBuffer(first, 2, 32);
      pipe.InitBuffer(second, 1, 32);
      use(first, second);
    });
  };
  EXPECT_THAT(with_queues([](Queue& a, Queue&) { a.DeQue<float>(); }), ElementsAre("queue-misuse"));
  EXPECT_THAT(with_queues([](Queue& a, Queue& b) { b.EnQue(a.AllocTensor<float>()); }),
              ElementsAre("queue-misuse"));
  EXPECT_THAT(with_queues([](Queue&, Queue&) { Queue().AllocTensor<float>(); }),
              ElementsAre("queue-misuse"));
  EXPECT_THAT(with_queues([](Queue& a, Queue&) {
                for (int i = 0; i < 2; ++i) a.EnQue(a.AllocTensor<float>());
              }),
              ElementsAre("queue-misuse"));
  EXPECT_THAT(with_queues([](Queue&, Queue& b) {
                for (int i = 0; i < 2; ++i) b.AllocTensor<float>();
              }),
              ElementsAre("deadlock"));
  EXPECT_THAT(with_queues([](Queue& a, Queue&) {
                auto tensor = a.AllocTensor<float>();
                for (int i = 0; i < 2; ++i) a.FreeTensor(tensor);
              }),
              ElementsAre("double-free"));
}

TEST_P(BothModes, HostAndFreedMemoryAreNotGm) {
  std::vector<float> host(64, 1);
  const auto store_to = [&](float* pointer) {
    return RulesOf([=] {
      GlobalTensor<float> tensor;
      tensor.SetGlobalBuffer(pointer);
      DataCopy(tensor, Ub<float>(0, 8), 8);
    });
  };
  EXPECT_THAT(store_to(host.data()), ElementsAre("host-pointer"));
  EXPECT_THAT(host, Each(1));
  float* freed = nullptr;
  {
    const Array<float> live(8);
    freed = live.data();
    EXPECT_THAT(store_to(freed), ::testing::Not(::testing::Contains("use-after-free")));
  }
  EXPECT_THAT(store_to(freed), ElementsAre("use-after-free"));
}

TEST_P(BothModes, WildRawPointersHitAGuardPage) {
  EXPECT_THAT(RulesOf([&] { static_cast<volatile float*>(y.data())[4096] = 0; }),
              ElementsAre("out-of-bounds"));
  EXPECT_THAT(RulesOf([] {
                reinterpret_cast<volatile float*>(Ub<float>(0, 8).GetPhyAddr())[192 * 256] = 0;
              }),
              ElementsAre("out-of-bounds"));
}

TEST_P(BothModes, HangsAreFindings) {
  const Array<int32_t> flag(std::vector<int32_t>(16, 0));
  EXPECT_THAT(RulesOf([] { WaitFlag<HardEvent::V_MTE2>(0); }), ElementsAre("deadlock"));
  EXPECT_THAT(RulesOf([] { GetBlockIdx() == 2 ? void() : SyncAll(); }, 4), ElementsAre("deadlock"));
  EXPECT_THAT(RulesOf([] { SyncAll(); }, 49), ElementsAre("deadlock"));
  EXPECT_THAT(RulesOf(
                  [&] {
                    while (ReadGmByPassDCache(flag.data()) == 0) {
                    }
                  },
                  2),
              ElementsAre("deadlock"));
  EXPECT_THAT(RulesOf([&] {
                do {
                  DataCopy(Ub<int32_t>(0, 8), flag.Tensor(), 8);
                } while (Ub<int32_t>(0, 8).GetValue(0) == 0);
              }),
              ElementsAre("deadlock"));
}

TEST_P(BothModes, ALongLoopThatReloadsOneAddressIsNoHang) {
  EXPECT_THAT(RulesOf([&] {
                for (int i = 0; i < 40000; ++i) {
                  DataCopy(Ub<float>(0, 8), x.Tensor(), 8);
                  PipeBarrier<PIPE_MTE2>();
                }
              }),
              IsEmpty());
}

TEST_P(BothModes, ALongLoopThatStoresIsNoHang) {
  const Array<int32_t> out(std::vector<int32_t>(40000, 0));
  EXPECT_THAT(RulesOf([&] {
                auto tensor = out.Tensor();
                for (int i = 0; i < 40000; ++i) {
                  tensor.SetValue(i, 1);
                  DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(tensor);
                }
                Duplicate(Ub<int32_t>(0, 8), 0, 8);
                Order<HardEvent::V_MTE3>();
                SetAtomicMax<int32_t>();
                for (int i = 0; i < 40000; ++i) DataCopy(tensor, Ub<int32_t>(0, 8), 8);
                SetAtomicNone();
              }),
              IsEmpty());
}

TEST_P(BothModes, APollOfSeveralFlagsEnds) {
  const auto poll = [&](bool sent) {
    const Array<float> flags(std::vector<float>(128, 0));
    return RulesOf(
        [&] {
          const auto seen = Ub<float>(0, 16);
          if (GetBlockIdx() == 1) {
            Duplicate(seen, 1.0F, 8);
            Order<HardEvent::V_MTE3>();
            return sent ? DataCopy(flags.Tensor()[64], seen, 8) : void();
          }
          do {
            DataCopy(seen, flags.Tensor(), 8);
            DataCopy(seen[8], flags.Tensor()[64], 8);
          } while (seen.GetValue(0) + seen.GetValue(8) == 0);
        },
        2);
  };
  EXPECT_THAT(poll(true), IsEmpty());
  EXPECT_THAT(poll(false), ElementsAre("deadlock"));
}

TEST_P(BothModes, CoresThatWaitForAFaultedOneAreNotASecondFinding) {
  EXPECT_THAT(RulesOf(
                  [] {
                    if (GetBlockIdx() == 1) Duplicate(Ub<float>(0, 64)[1], 0.0F, 8);
                    SyncAll();
                  },
                  3),
              ElementsAre("misaligned"));
}

TEST_P(BothModes, ControlBit48ChoosesBetweenInfinityAndSaturation) {
  simulator.Run(1, [] {
    const auto sum = [] {
      Duplicate(Ub<half>(0, 16), half(60000), 16);
      Add(Ub<half>(0, 16), Ub<half>(0, 16), Ub<half>(0, 16), 16);
      return float{Ub<half>(0, 16).GetValue(0)};
    };
    EXPECT_EQ((GetCtrlSpr<48, 48>()), 1);
    EXPECT_EQ(sum(), __builtin_inff());
    SetCtrlSpr<48, 48>(0);
    EXPECT_EQ(sum(), 65504);
  });
}

TEST_P(BothModes, BlockCountsAreLimited) {
  EXPECT_THAT(RulesOf([] {}, 0), ElementsAre("bad-parameter"));
  EXPECT_THAT(RulesOf([] {}, 65536), ElementsAre("bad-parameter"));
}

TEST(Scheduler, FloatAtomicsAndOutputDoNotDependOnTheThreadCount) {
  constexpr uint32_t kBlocks = 100;
  const auto term = [](int64_t block) { return 1.0F / static_cast<float>(block * block + 3); };
  float expected = 0;
  std::string printed;
  for (uint32_t block = 0; block < kBlocks; ++block) {
    expected += term(block);
    printed += "block " + std::to_string(block) + " of 100: 0.500000\n";
  }
  for (const uint32_t threads : {1, 2, 5}) {
    Simulator simulator({false, threads});
    const Array<float> sum(std::vector<float>(8, 0));
    ::testing::internal::CaptureStdout();
    simulator.Run(kBlocks, [&] {
      for (int i = 0; i < 50; ++i) Duplicate(Ub<float>(0, 8192), term(GetBlockIdx()), 8192);
      Order<HardEvent::V_MTE3>();
      SetAtomicAdd<float>();
      DataCopy(sum.Tensor(), Ub<float>(0, 8), 8);
      SetAtomicNone();
      AscendC::printf("block %d of %d: %f\n", block_idx, GetBlockNum(), half(0.5));
    });
    EXPECT_EQ(::testing::internal::GetCapturedStdout(), printed);
    EXPECT_THAT(sum.Download(), Each(expected));
  }
}

TEST(Acl, CallsFailWithTheDocumentedCodes) {
  void* memory = nullptr;
  aclrtStream stream = nullptr;
  EXPECT_EQ(aclrtMalloc(&memory, 8, ACL_MEM_MALLOC_HUGE_FIRST), ACL_ERROR_RT_CONTEXT_NULL);
  EXPECT_EQ(aclrtCreateStream(&stream), ACL_ERROR_RT_CONTEXT_NULL);
  EXPECT_EQ(aclrtSetDevice(1), ACL_ERROR_RT_INVALID_DEVICEID);
  EXPECT_THAT(aclGetRecentErrMsg(), ::testing::StartsWith("aclrtSetDevice"));
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
  EXPECT_EQ(aclInit(nullptr), ACL_SUCCESS);
  EXPECT_EQ(aclInit(nullptr), ACL_ERROR_REPEAT_INITIALIZE);
  EXPECT_EQ(aclFinalize(), ACL_SUCCESS);

  Simulator simulator;
  EXPECT_EQ(aclrtMalloc(&memory, 0, ACL_MEM_MALLOC_HUGE_FIRST), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtMalloc(&memory, size_t{65} << 30, ACL_MEM_MALLOC_HUGE_FIRST),
            ACL_ERROR_RT_MEMORY_ALLOCATION);
  EXPECT_EQ(aclrtMalloc(&memory, SIZE_MAX, ACL_MEM_MALLOC_HUGE_FIRST),
            ACL_ERROR_RT_MEMORY_ALLOCATION);
  EXPECT_EQ(aclrtFree(nullptr), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtFree(&memory), ACL_ERROR_RT_PARAM_INVALID);
  ASSERT_EQ(aclrtMalloc(&memory, 64, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
  std::vector<char> host(256);
  EXPECT_EQ(aclrtMemcpy(memory, 32, host.data(), 64, ACL_MEMCPY_HOST_TO_DEVICE),
            ACL_ERROR_RT_PARAM_INVALID);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("64 bytes do not fit"));
  EXPECT_EQ(aclrtMemcpy(memory, 256, host.data(), 256, ACL_MEMCPY_HOST_TO_DEVICE),
            ACL_ERROR_RT_PARAM_INVALID);
  EXPECT_EQ(aclrtFreeHost(memory), ACL_ERROR_RT_PARAM_INVALID);
  EXPECT_EQ(aclrtFree(memory), ACL_SUCCESS);
  EXPECT_EQ(aclrtMemset(memory, 64, 0, 64), ACL_ERROR_RT_PARAM_INVALID);
  EXPECT_EQ(aclrtFree(memory), ACL_ERROR_RT_PARAM_INVALID);
  EXPECT_THAT(simulator.TakeRules(), ElementsAre("out-of-bounds", "use-after-free", "double-free"));
  EXPECT_EQ(aclrtDestroyStream(simulator.stream), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(simulator.stream), ACL_ERROR_RT_STREAM_CONTEXT);
}

TEST(Acl, DescribesTheChipAndKeepsContextsAndEvents) {
  const Simulator simulator({false, 1, "Ascend910B4"});
  int64_t cores = 0;
  EXPECT_EQ(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores), ACL_SUCCESS);
  EXPECT_EQ(cores, 40);
  EXPECT_STREQ(aclrtGetSocName(), "Ascend910B4");

  aclrtContext context = nullptr;
  aclrtContext current = nullptr;
  EXPECT_EQ(aclrtCreateContext(&context, 0), ACL_SUCCESS);
  EXPECT_EQ(aclrtGetCurrentContext(&current), ACL_SUCCESS);
  EXPECT_EQ(current, context);
  EXPECT_EQ(aclrtDestroyContext(context), ACL_SUCCESS);
  EXPECT_EQ(aclrtSetCurrentContext(context), ACL_ERROR_RT_CONTEXT_NULL);

  aclrtEvent events[2] = {};
  float elapsed = -1;
  for (aclrtEvent& event : events) EXPECT_EQ(aclrtCreateEvent(&event), ACL_SUCCESS);
  EXPECT_NE(aclrtEventElapsedTime(&elapsed, events[0], events[1]), ACL_SUCCESS);
  const Array<uint8_t> bytes(3);
  EXPECT_EQ(aclrtMemsetAsync(bytes.data(), 3, 7, 3, simulator.stream), ACL_SUCCESS);
  for (aclrtEvent event : events) EXPECT_EQ(aclrtRecordEvent(event, simulator.stream), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeEvent(events[1]), ACL_SUCCESS);
  EXPECT_EQ(aclrtEventElapsedTime(&elapsed, events[0], events[1]), ACL_SUCCESS);
  EXPECT_GE(elapsed, 0);
  EXPECT_THAT(bytes.Download(), ElementsAre(7, 7, 7));
}

}  // namespace
}  // namespace ascsim::test
