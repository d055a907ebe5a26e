// State that outlives a kernel, and what the chip does that its reference leaves out.
#include "api/examples.h"
#include "exe_graph/runtime/shape.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr const char* kStale = "stale-state error";
constexpr const char* kDoubtful = "stale-state warning";
constexpr const char* kSpills = "out-of-bounds warning";
const auto f = [](uint32_t first = 0) { return Floats(first); };

void FillByRegister(Site site = {}) {
  Duplicate<float, false>(f(1024), 1.0F, MASK_PLACEHOLDER, 1, 1, 8, site);
}

int Ones(const LocalTensor<float>& tensor, uint32_t count) {
  int ones = 0;
  for (uint32_t i = 0; i < count; ++i) ones += tensor.GetValue(i) == 1 ? 1 : 0;
  return ones;
}

// The first `floats` of a TBuf of 512.
struct Part {
  explicit Part(uint32_t floats) {
    pipe.InitBuffer(buffer, 2048);
    tensor = buffer.Get<float>(floats);
  }
  TPipe pipe;
  TBuf<> buffer;
  LocalTensor<float> tensor;
};

TEST(StaleState, NamesMasksAndModesThatTheKernelDidNotSet) {
  const auto to_half = [](Site site = {}) {
    Cast(f(512).ReinterpretCast<half>(), f().ReinterpretCast<int32_t>(), {}, 64, site);
  };
  // clang-format off
  ExpectFindings({
    Example(kDoubtful, "never set", [] { FillByRegister(); }),
    Example(kDoubtful, "another call has changed", [] { SetVectorMask<float>(8); Abs(f(), f(), 8); FillByRegister(); }),
    Example(kDoubtful, "counter mode is off", [] { SetVectorMask<float, MaskMode::COUNTER>(8); FillByRegister(); }),
    Example(kDoubtful, "counter mode is still on", [] { SetMaskCount(); Abs(f(), f(), 100, 1, {}); }),
    Example(kStale, "scale that the kernel never set", [&] { to_half(); }),
    Example("", "", [&] { SetDeqScale(half(1)); to_half(); }),
    Example("", "", [] { SetVectorMask<float>(8); FillByRegister(); FillByRegister(); }),
    Example("", "", [] { SetVectorMask<float>(64); Abs(f(), f(), 8); FillByRegister(); }),
    Example("", "", [] { Abs(f(), f(), 8, 1, {}); FillByRegister(); }),
    Example("", "", [] { SetMaskCount(); SetVectorMask<float, MaskMode::COUNTER>(99); FillByRegister(); SetMaskNorm(); }),
    Example("", "", [] { SetAtomicAdd<float>(); SetAtomicNone(); }),
  });
  // clang-format on
  Simulator simulator;
  simulator.Run(1, [] { FillByRegister(); });
  EXPECT_THAT(Summaries(simulator), ElementsAre(HasSubstr(kStale)));
  simulator.Run(3, [] {
    SetAtomicMax<float>();
    if (GetBlockIdx() != 1) SetAtomicNone();
  });
  const std::vector<Finding> findings = simulator.TakeFindings();
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_THAT(findings[0].message, HasSubstr("atomic mode is still on"));
  EXPECT_EQ(findings[0].places[0].task.block, 1);
}

TEST(SizedParts, WarnOfAccessesPastTheirSize) {
  // clang-format off
  ExpectFindings({
    Example(kSpills, "Brcb writes 192 bytes past", [] { Part p(16); Brcb(p.tensor, f(1024), 1, {1, 8}); }),
    Example(kSpills, "Abs reads 32 bytes past", [] { Part p(16); Abs(f(1024), p.tensor[8], 16); }),
    Example(kSpills, "scalar access writes 4 bytes past", [] { Part p(16); p.tensor.SetValue(16, 1); }),
    Example("out-of-bounds error", "2048-byte", [] { Part p(16); Duplicate(p.tensor, 0.0F, 520); }),
    Example("", "", [] { Part p(13); Duplicate(p.tensor, 0.0F, 16); p.tensor.SetUserTag(1); }),
    Example("", "", [] { Part p(16); p.tensor.SetSize(64); Duplicate(p.tensor, 0.0F, 64); }),
  });
  // clang-format on
}

TEST(ChipHabits, CallsLeaveTheirOwnMasks) {
  uint64_t kept = 0;
  const std::pair<std::function<void()>, int> calls[] = {
      {[] {
         Brcb(f(256), f(), 1, {1, 8});
       },
       64},
      {[&] {
         GatherMask(f(256), f(), 1, false, 0, {1, 1, 8, 0}, kept);
       },
       0},
      {[] { Gather(f(256), f(), f(512).ReinterpretCast<uint32_t>(), 0, 70); }, 6},
      {[] { ReduceMax(f(256), f(), f(512), 192); }, 3},
      {[] { ReduceMin(f(256), f(), f(512), 20); }, 20}};
  for (const auto& [call, lanes] : calls) {
    Simulator simulator;
    int written = -1;
    simulator.Run(1, [&, &run = call] {
      Duplicate(f(), 0.0F, 2048);
      SetVectorMask<float>(8);
      run();
      FillByRegister();
      written = Ones(f(1024), 64);
    });
    EXPECT_EQ(written, lanes);
    EXPECT_THAT(simulator.TakeRules(), ElementsAre("stale-state"));
  }
}

void GatherOnes(uint32_t count, int expected, Site site = {}) {
  const auto all = Ub<float>(0, 40000);
  Duplicate(all, 0.0F, 36000);
  Duplicate(all[36000], 1.0F, 8);
  Gather(all, all[36000], all[18000].ReinterpretCast<uint32_t>(), 0, count, site);
  EXPECT_EQ(Ones(all, count), expected);
}

void SelectWithOuterMask(Site site = {}) {
  Duplicate(f(64), 1.0F, 64);
  SetVectorMask<float>(64);
  Select<float, uint8_t, false>(f(), f(256).ReinterpretCast<uint8_t>(), f(64), f(64),
                                SELMODE::VSEL_TENSOR_TENSOR_MODE, MASK_PLACEHOLDER, 1, {}, site);
  EXPECT_EQ(Ones(f(), 64), 0);
}

template <typename Queue>
struct Filled {
  Filled() {
    pipe.InitBuffer(queue, 1, 256);
    tensor = queue.template AllocTensor<float>();
  }
  TPipe pipe;
  Queue queue;
  LocalTensor<float> tensor;
};

TEST(ChipHabits, SurprisesAreModelledAndNamed) {
  using Through = Filled<TQueBind<TPosition::VECIN, TPosition::VECOUT, 1>>;
  constexpr TPosition kGm = TPosition::GM;
  constexpr TPosition kIn = TPosition::VECIN;
  uint8_t argument = 0;
  // clang-format off
  ExpectFindings({
    Example("bad-parameter warning", "255 repeats", [] { GatherOnes(256 * 64, 0); }),
    Example("bad-parameter warning", "255 repeats", [] { GatherOnes(257 * 64 + 3, 67); }),
    Example("", "", [] { GatherOnes(255 * 64 + 63, 255 * 64 + 63); }),
    Example("bad-parameter warning", "ignores isSetMask", [] { SelectWithOuterMask(); }),
    Example(kDoubtful, "GetUserWorkspace", [&] { EXPECT_EQ(reinterpret_cast<uintptr_t>(GetUserWorkspace(&argument)), 16U << 20); }),
    Example("deadlock error", "cube cores", [] { SyncAll<false>(); }),
    Example("deadlock error", "MTE2_MTE3: EnQue has set MTE2_V", [] { Through t; t.queue.EnQue<kGm, kIn>(t.tensor); t.queue.DeQue<float>(); }),
    Example("", "", [] { Through t; t.queue.EnQue<kGm, kIn>(t.tensor); t.queue.DeQue<kGm, kIn, float>(); t.queue.FreeTensor(t.tensor); }),
    Example("", "", [] { ReduceMax(f(512), f(), Ub<float>(16384, 8), 260); }),
    Example("", "", [] { Duplicate(f(256), 1.0F, 8); ReduceMax(f(512), f(), f(256), 64); EXPECT_EQ(Ones(f(256), 8), 8); }),
    Example("out-of-bounds error", "ReduceMax", [] { ReduceMax(f(512), f(), Ub<float>(16384, 8), 320); }),
  });
  // clang-format on
}

template <typename Queue>
void PassThrough(const GlobalTensor<float>& data) {
  Filled<Queue> through;
  DataCopy(through.tensor, data, 8);
  through.queue.EnQue(through.tensor);
  DataCopy(data[8], through.queue.template DeQue<float>(), 8);
  through.queue.FreeTensor(through.tensor);
}

TEST(ChipHabits, QueuesWithinUbAndSumsOrderTheirStores) {
  Simulator simulator;
  const Array<float> data(Ramp<float>(16));
  simulator.Run(1, [&] { PassThrough<TQue<TPosition::VECCALC, 1>>(data.Tensor()); });
  simulator.Run(
      1, [&] { PassThrough<TQueBind<TPosition::VECOUT, TPosition::VECIN, 1>>(data.Tensor()); });
  simulator.Run(1, [&] {
    Duplicate(f(), 1.0F, 512);
    ReduceSum(f(512), f(), f(768), 512);
    DataCopyPad(data.Tensor(), f(512), DataCopyExtParams{1, 4, 0, 0, 0});
  });
  EXPECT_THAT(data.Download(), ElementsAre(512, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7));
}

TEST(ChipHabits, AclHeedsFlagsAndKinds) {
  Simulator simulator;
  aclrtEvent timed = nullptr;
  aclrtEvent awaited = nullptr;
  aclrtCreateEventWithFlag(&timed, ACL_EVENT_TIME_LINE);
  aclrtCreateEventExWithFlag(&awaited, ACL_EVENT_SYNC);
  for (aclrtEvent event : {timed, awaited}) aclrtRecordEvent(event, simulator.stream);
  aclrtSynchronizeStream(simulator.stream);
  float ms = 0;
  EXPECT_EQ(aclrtStreamWaitEvent(simulator.stream, timed), ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
  EXPECT_EQ(aclrtStreamWaitEvent(simulator.stream, awaited), ACL_SUCCESS);
  EXPECT_EQ(aclrtEventElapsedTime(&ms, timed, awaited), ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID);
  EXPECT_EQ(aclrtEventElapsedTime(&ms, timed, timed), ACL_SUCCESS);

  const Array<float> device(1);
  const auto upload = [&](aclrtMemcpyKind kind) {
    return aclrtMemcpyAsync(device.data(), 4, &ms, 4, kind, simulator.stream);
  };
  EXPECT_EQ(aclrtMemcpy(device.data(), 4, &ms, 4, ACL_MEMCPY_DEVICE_TO_HOST), ACL_SUCCESS);
  EXPECT_EQ(upload(ACL_MEMCPY_HOST_TO_DEVICE), ACL_SUCCESS);
  EXPECT_EQ(upload(ACL_MEMCPY_DEFAULT), ACL_SUCCESS);
  EXPECT_THAT(simulator.TakeRules(), IsEmpty());
  EXPECT_EQ(upload(ACL_MEMCPY_DEVICE_TO_HOST), ACL_ERROR_RT_PARAM_INVALID);
  EXPECT_THAT(Summaries(simulator), ElementsAre(HasSubstr("its pointers go HOST_TO_DEVICE")));
}

TEST(ChipHabits, SetDimLeavesItsOwnIndexOutOfTheRank) {
  gert::Shape shape;
  shape.SetDim(0, 5);
  shape.SetDim(1, 7);
  EXPECT_EQ(shape.GetDimNum(), 1U);
  EXPECT_EQ(shape.GetShapeSize(), 5);
  EXPECT_EQ(shape.AppendDim(3).GetShapeSize(), 15);
}

}  // namespace
}  // namespace ascsim::test
