// Values that wrap as they are passed, and code that only ascsim compiles.
#include <algorithm>

#include "api/examples.h"
#include "ascsim/api/assigned_fields.h"
#include "register/tilingdata_base.h"

// What the driver makes of `object.member`, ahead of an assignment.
#define ASSIGNED(object, member) ::ascsim::assigned_fields::member(object).member

namespace AscendC {
static TPipe* PipeSeenFromInside() { return GetTPipePtr(); }
}  // namespace AscendC

namespace ascsim::test {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* kWraps = "bad-parameter error";
constexpr const char* kRefused = "not-on-device warning";
const auto f = [](uint32_t first = 0) { return Floats(first); };
const auto u = [] { return Floats(1024).ReinterpretCast<uint32_t>(); };
const auto bits = [] { return Floats(1536).ReinterpretCast<uint8_t>(); };
const auto h = [] { return Floats(512).ReinterpretCast<half>(); };

TEST(NarrowValues, AreReportedInEveryFormOfCall) {
  uint64_t kept = 0;
  // clang-format off
  const std::vector<Example> examples = {
    Example(kWraps, "repeatTime is 257, but has 8 bits, so the chip sees 1", [] { Abs(f(), f(), 64, 257, {}); }),
    Example(kWraps, "repeatTime is 256", [] { Add(f(), f(), f(), 64, 256, {}); }),
    Example(kWraps, "repeatTime is -255", [] { Muls(f(), f(), 2.0F, 64, -255, {}); }),
    Example(kWraps, "repeatTime is 257", [] { Cast(h(), f(), RoundMode::CAST_NONE, 64, 257, {}); }),
    Example(kWraps, "repeatTime is 257", [] { Duplicate(f(), 1.0F, 64, 257, 1, 8); }),
    Example(kWraps, "repeatTime is 257", [] { Compare(bits(), f(), f(), CMPMODE::EQ, 64, 257, {}); }),
    Example(kWraps, "repeatTime is 257", [] { Select(f(), bits(), f(), f(), SELMODE::VSEL_CMPMASK_SPR, 64, 257, {}); }),
    Example(kWraps, "repeatTime is 257", [] { Brcb(f(64), f(), 257, {1, 8}); }),
    Example(kWraps, "repeatTime is 257", [] { Copy(f(64), f(), 64, 257, {}); }),
    Example(kWraps, "repeatTime is 257", [] { Gather(f(64), f(), u(), 0, 64, 257, 8); }),
    Example(kWraps, "repeatTime is 257", [] { Gatherb(u()[64], u(), u(), 257, {}); }),
    Example(kWraps, "dstRepStride is 264", [] { Duplicate(f(), 1.0F, 64, 2, 1, 264); }),
    Example(kWraps, "dstRepStride is 264", [] { CreateVecIndex(f(), 1.0F, 64, 2, 1, 264); }),
    Example(kWraps, "srcRepStride is 256", [] { Abs(f(512), f(), 64, 2, {1, 1, 8, 256}); }),
    Example(kWraps, "src1BlkStride is 257", [] { Add(f(), f(), f(), 64, 1, {1, 1, 257, 8, 8, 8}); }),
    Example(kWraps, "blockLen is 65537, but has 16 bits", [] { DataCopy(f(64), f(), {1, 65537, 0, 0}); }),
    Example(kWraps, "srcStride is 65536", [] { DataCopy(f(64), f(), {2, 1, 65536, 0}); }),
    Example(kWraps, "blockCount is 65538", [] { DataCopy(f(64), f(), {65538, 1, 65536, 0}); }),
    Example(kWraps, "repeatTimes is 65537", [&] { GatherMask(f(64), f(), 1, false, 0, {1, 65537, 8, 0}, kept); }),
    Example(kWraps, "dstRepStride is 264", [] { UnaryRepeatParams p; ASSIGNED(p, dstRepStride) = 264; Abs(f(), f(), 64, 2, p); }),
    Example(kWraps, "blockLen is 65537", [] { DataCopyParams p{1, 65535, 0, 0}; ASSIGNED(p, blockLen) += 2; const auto q = p; DataCopy(f(64), f(), q); }),
    // The chip does not look at these, or they have been mended.
    Example("", "", [] { Abs(f(), f(), 64, 1, {1, 1, 300, 300}); }),
    Example("", "", [] { DataCopy(f(64), f(), {1, 1, -3, 70000}); }),
    Example("", "", [] { SetMaskCount(); Abs(f(), f(), 100, 300, {}); SetMaskNorm(); }),
    Example("", "", [] { DataCopyParams p{1, 65536, 0, 0}; p.blockLen = 1; DataCopy(f(64), f(), p); }),
    Example("", "", [] { DataCopyParams p{2, 1, 65536, 0}; ASSIGNED(p, srcGap) = 0; DataCopy(f(64), f(), p); }),
    Example("", "", [] { DataCopyParams p{2, 1, -1, 0}; ASSIGNED(p, srcStride) += 2; DataCopy(f(64), f(), p); }),
  };
  // clang-format on
  ExpectFindings(examples);
  ExpectFindings(examples, {true});
}

TEST(NarrowValues, WrapAsOnTheChipAndNameBothLines) {
  Simulator simulator;
  const Array<float> out(std::vector<float>(16, 0));
  int made = 0;
  simulator.Run(1, [&] {
    Duplicate(f(), 7.0F, 16);
    Order<HardEvent::V_MTE3>();
    made = __LINE__ + 1;
    const DataCopyParams params{1, 65536 + 12, 0, 0};
    DataCopyPad(out.Tensor(), f(), params);
    DataCopyPad(out.Tensor()[8], f(), {1, 4, 0, 0, 0});
  });
  EXPECT_THAT(out.Download(), ElementsAre(7, 7, 7, 0, 0, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0));
  const std::vector<Finding> findings = simulator.TakeFindings();
  ASSERT_EQ(findings.size(), 1U);
  ASSERT_EQ(findings[0].places.size(), 2U);
  EXPECT_EQ(findings[0].places[0].line, made + 1);
  EXPECT_EQ(findings[0].places[1].line, made);
}

TEST(NarrowValues, LeaveMembersAndOtherStructsTheirTypes) {
  enum { kTwo = 2 };
  const float fraction = 1.5F;
  DataCopyParams params(kTwo, std::integral_constant<int, 9>(), fraction, {});
  static_assert(std::is_same_v<decltype(params.blockLen), uint16_t>);
  EXPECT_EQ(std::min(params.blockLen, uint16_t{20}), 9);
  EXPECT_EQ(&(ASSIGNED(params, srcGap) = ASSIGNED(params, dstGap) = {5}), &params.srcStride);
  assigned_fields::blockLen(&params)->blockLen *= 2.5;
  EXPECT_THAT((std::vector<int>{params.blockCount, params.blockLen, params.srcStride}),
              ElementsAre(2, 22, 5));
  struct {
    uint32_t blockLen : 20;
    const int* srcStride;
  } own{};
  ASSIGNED(own, blockLen) = 70000;
  assigned_fields::srcStride(&own)->srcStride = nullptr;
  EXPECT_EQ(own.blockLen, 70000U);
}

struct Buffers {
  Buffers() {
    pipe.InitBuffer(queue, 1, 256);
    pipe.InitBuffer(plain, 256);
  }
  TPipe pipe;
  TQue<TPosition::VECIN, 1> queue;
  TBuf<> plain;
};

TEST(CodeThatTheVendorRefuses, RunsWithAWarningOnItsLine) {
  // clang-format off
  ExpectFindings({
    Example(kRefused, "number of buffers", [] { Buffers b; b.pipe.InitBuffer(b.plain, 2, 64); }),
    Example(kRefused, "FreeTensor", [] { Buffers b; b.queue.FreeTensor(b.queue.AllocTensor<float>()); }),
    Example(kRefused, "FreeTensor", [] { Buffers b; const auto t = b.queue.AllocTensor<float>(); b.queue.FreeTensor(t); }),
    Example(kRefused, "const TBuf", [] { const Buffers b; EXPECT_EQ(b.plain.Get<float>().GetSize(), 64U); }),
    Example(kRefused, "const TBuf", [] { const Buffers b; EXPECT_EQ(b.plain.GetWithOffset<float>(8, 32).GetSize(), 8U); }),
    Example(kRefused, "const queue", [] { const Buffers b; EXPECT_TRUE(b.queue.VacantInQue()); }),
    Example(kRefused, "const array", [] { const uint64_t mask[2] = {1, 0}; Add(f(), f(), f(), mask, 1, {}); }),
    Example(kRefused, "constexpr", [] { constexpr UnaryRepeatParams kParams{1, 1, 8, 8}; Abs(f(), f(), 64, 1, kParams); }),
    Example(kRefused, "constexpr", [] { constexpr BinaryRepeatParams kParams; Add(f(), f(), f(), 64, 1, kParams); }),
    Example(kRefused, "GetTPipePtr", [] { Buffers b; EXPECT_EQ(AscendC::GetTPipePtr(), &b.pipe); }),
    Example(kRefused, "GetSysWorkSpacePtr", [] { EXPECT_EQ(AscendC::GetSysWorkSpacePtr(), nullptr); }),
    Example("", "", [] { Buffers b; EXPECT_EQ(GetTPipePtr(), PipeSeenFromInside()); }),
    Example("", "", [] { uint64_t mask[2] = {1, 0}; Add(f(), f(), f(), mask, 1, {}); }),
    Example("", "", [] { const uint64_t mask[2] = {1, 0}; Cast(h(), f(), RoundMode::CAST_NONE, mask, 1, {}); }),
    Example("", "", [] { const UnaryRepeatParams a{1, 1, 8, 8}, b, &c = {1, 1, 8, 8}; for (const auto& p : {a, b, c}) Abs(f(), f(), 64, 1, p); }),
  });
  // clang-format on
  Simulator simulator;
  const Array<float> out(1);
  simulator.Run(1, [&] {
    const GlobalTensor<float> tensor = out.Tensor();
    tensor.SetValue(0, 3);
  });
  EXPECT_THAT(Summaries(simulator), ElementsAre(HasSubstr("SetValue on a const GlobalTensor")));
  EXPECT_THAT(out.Download(), ElementsAre(3));
}

BEGIN_TILING_DATA_DEF(Tiling)
TILING_DATA_FIELD_DEF(uint32_t, rows)
END_TILING_DATA_DEF

TEST(CodeThatTheVendorRefuses, IncludesConstTilingObjects) {
  Simulator simulator;
  Tiling tiling;
  tiling.set_rows(5);
  uint32_t saved[2] = {};
  tiling.SaveToBuffer(saved, sizeof(saved));
  EXPECT_EQ(tiling.get_rows(), 5U);
  const int line = __LINE__;
  EXPECT_EQ(std::as_const(tiling).get_rows(), 5U);
  std::as_const(tiling).SaveToBuffer(saved, sizeof(saved));
  EXPECT_THAT(Summaries(simulator),
              ElementsAre(HasSubstr(fmt::format("warning {} the vendor's", line + 1)),
                          HasSubstr(fmt::format("warning {} the vendor's", line + 2))));
}

}  // namespace
}  // namespace ascsim::test
