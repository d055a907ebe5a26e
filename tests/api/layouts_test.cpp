// Layouts and TensorTrait. The indices are those of the reference's examples.
#include "support/simulator.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using Std::Int;

TEST(Layouts, MapCoordinatesToIndices) {
  EXPECT_EQ(Crd2Idx(MakeCoord(1, 2, 3), MakeShape(3, 4, 5), MakeStride(20, 5, 1)), 33);
  const auto nested = MakeLayout(MakeShape(MakeShape(2, 4), MakeShape(3, 5)),
                                 MakeStride(MakeStride(3, 6), MakeStride(1, 24)));
  EXPECT_EQ(nested(MakeCoord(11, 12)), 129);
  EXPECT_EQ(nested(MakeCoord(MakeCoord(1, 5), 12)), 129);
  EXPECT_EQ(Crd2Idx(3 + 8 * 12, nested), 1 * 3 + 1 * 6 + 4 * 24);
  static_assert(is_layout<std::decay_t<decltype(nested)>>::value && !is_layout<Stride<int>>::value);
}

TEST(Layouts, OfConstantsGiveConstants) {
  constexpr auto kLayout =
      MakeLayout(MakeShape(MakeShape(Int<13>{}, Int<0>{}), MakeShape(Int<14>{}, Int<0>{})),
                 MakeStride(MakeStride(Int<14>{}, Int<182>{}), MakeStride(Int<1>{}, Int<154>{})));
  static_assert(decltype(kLayout(MakeCoord(Int<20>{}, Int<30>{})))::value == 590);
}

TEST(TensorTraits, GiveStaticTensorsTheirPlaceAndSize) {
  const auto trait = MakeTensorTrait<half, TPosition::VECIN>(
      MakeLayout(MakeShape(Int<3>{}, Int<8>{}), MakeStride(Int<0>{}, Int<0>{})));
  using Trait = std::decay_t<decltype(trait)>;
  static_assert(is_tensorTrait<Trait>::value);
  Simulator().Run(1, [] {
    const LocalTensor<Trait> placed(128);
    EXPECT_EQ(static_cast<uint32_t>(placed.GetPhyAddr()), 128U);
    EXPECT_EQ(placed.GetSize(), 24U);
    EXPECT_EQ(placed.GetPosition(), static_cast<int>(TPosition::VECIN));
    LocalMemAllocator allocator;
    EXPECT_EQ(allocator.Alloc<Trait>().GetLength(), 48U);
    EXPECT_EQ(allocator.GetCurAddr(), 64U);
  });
}

// Sizes must come from the element, not from the trait, in every family of calls.
template <typename F32, typename F16, typename U8>
void UseEveryFamily(float* in, float* out) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> queue;
  TBuf<> buffer;
  pipe.InitBuffer(queue, 1, 1024);
  pipe.InitBuffer(buffer, 8192);
  GlobalTensor<F32> x, y;
  x.SetGlobalBuffer(in);
  y.SetGlobalBuffer(out);
  LocalTensor<F32> a = queue.template AllocTensor<F32>();
  DataCopy(a, x, 256);
  queue.EnQue(a);
  a = queue.template DeQue<F32>();
  const LocalTensor<F32> b = buffer.template Get<F32>();
  const LocalTensor<F16> narrow = b[1024].template ReinterpretCast<F16>();
  const LocalTensor<uint32_t> offsets = b[1536].template ReinterpretCast<uint32_t>();
  const LocalTensor<U8> bits = b[1792].template ReinterpretCast<U8>();
  for (uint32_t i = 0; i < 64; ++i) offsets.SetValue(i, 4 * (63 - i));
  Adds(b, a, 2.0F, 64, 2, {1, 1, 8, 8});
  Compare(bits, b, a[64], CMPMODE::LT, 64);
  Select(b[128], bits, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);
  Gather(b[192], a, offsets, 0, 64);
  Copy(b[256], a, 64, 1, {1, 1, 8, 8});
  Brcb(b[320], a, 1, {1, 8});
  Sort32(b[384], a, offsets, 1);
  Cast(narrow, a, RoundMode::CAST_NONE, 256);
  Transpose(narrow[256], narrow);
  Cast(b[448], narrow[256], RoundMode::CAST_NONE, 48);
  ReduceSum(b[496], a, b[512], 100);
  ReduceMax(b[497], a, b[512], 100);
  WholeReduceSum(b[498], a, 64, 2, 1, 1, 8);
  uint64_t kept = 0;
  GatherMask(b[504], a, 2, false, 0, {1, 1, 8, 0}, kept);
  b.SetValue(500, x.GetValue(7) + static_cast<float>(kept));
  Duplicate(b[512].template ReinterpretCast<float>(), 0.0F, 8);
  for (uint32_t i = 501; i < 504; ++i) b(i) = 0;
  Order<HardEvent::V_MTE3>();
  DataCopy(y, b, 512);
  queue.FreeTensor(a);
}

TEST(TensorTraits, ComputeWhatPlainTypesDo) {
  Simulator simulator;
  const Array<float> x(Ramp<float>(256)), plain(512), traited(512);
  simulator.Run(1, [&] { UseEveryFamily<float, half, uint8_t>(x.data(), plain.data()); });
  simulator.Run(1, [&] {
    UseEveryFamily<TensorTrait<float>, TensorTrait<half>, TensorTrait<uint8_t>>(x.data(),
                                                                                traited.data());
  });
  EXPECT_EQ(traited.Download(), plain.Download());
  EXPECT_EQ(traited.Download()[496], 4950);
}

}  // namespace
}  // namespace ascsim::test
