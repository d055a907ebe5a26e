// The calls that take raw pointers, against scalar loops. Strides all differ, so that a swap shows.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "library/bench.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

template <typename T>
T* Raw(const LocalTensor<T>& tensor) {
  return reinterpret_cast<T*>(tensor.GetPhyAddr());
}

// Where a float lane of two repeats lies.
size_t Lane(size_t lane, size_t block_stride, size_t repeat_stride) {
  return (lane / 64 * repeat_stride + lane % 64 / 8 * block_stride) * 8 + lane % 8;
}

TEST(Intrinsics, ArithmeticFollowsStridesAndTheMask) {
  OnBench([](Bench& bench) {
    const Numbers a = Random(512, 1, 4), b = Random(512, 1, 4);
    float* x = Raw(bench.Of<float>(a));
    float* y = Raw(bench.Of<float>(b));
    const auto result = bench.Of<float>(Numbers(512, 0));
    float* z = Raw(result);
    Numbers expected(512, 0);
    const auto expect = [&](const std::function<double(double, double)>& rule) {
      for (size_t i = 0; i < 128; ++i) {
        if (i % 64 < 60) expected[Lane(i, 2, 16)] = rule(a[Lane(i, 1, 9)], b[Lane(i, 3, 25)]);
      }
      ExpectNear(Read(result), expected, kTolerance<float>);
    };
    set_vector_mask(0, ~uint64_t{0} >> 4);
    vsub(z, x, y, 2, 2, 1, 3, 16, 9, 25);
    expect(std::minus<>());
    vmax(z, x, y, 2, 2, 1, 3, 16, 9, 25);
    expect([](double p, double q) { return std::max(p, q); });
    vmuls(z, x, 3, 2, 2, 1, 16, 9);
    expect([](double p, double) { return 3 * p; });
    vexp(z, y, 2, 2, 3, 16, 25);
    expect([](double, double q) { return std::exp(q); });
    vector_dup(z, 7, 2, 2, 1, 16, 8);
    expect([](double, double) { return 7; });
    vconv_f322f32f(z, x, 2, 2, 1, 16, 9);
    expect([](double p, double) { return std::floor(p); });
    vconv_f322f32c(z, x, 2, 2, 1, 16, 9);
    expect([](double p, double) { return std::ceil(p); });
  });
}

TEST(Intrinsics, ComparisonsAndSelections) {
  OnBench([](Bench& bench) {
    const Numbers a = Random(64, -1, 1), b = Random(64, -1, 1);
    float* x = Raw(bench.Of<float>(a));
    float* y = Raw(bench.Of<float>(b));
    uint8_t* bits = Raw(bench.Of<uint8_t>(Numbers(32, 0)));
    const auto result = bench.Empty<float>(64);
    const auto expect = [&](const std::function<double(size_t, size_t)>& rule) {
      ExpectNear(Read(result), Table(1, 64, rule), 0);
    };
    set_vector_mask(~uint64_t{0}, ~uint64_t{0});
    vcmp_lt(x, y, 1, 1, 1, 1, 8, 8, 8);
    pipe_barrier(PIPE_V);
    vsel(Raw(result), x, y, 1, 1, 1, 1, 8, 8, 8);
    expect([&](size_t, size_t i) { return std::min(a[i], b[i]); });

    vcmpv_gt(bits, x, y, 1, 1, 1, 1, 8, 8, 8);
    pipe_barrier(PIPE_V);
    set_cmpmask(bits);
    pipe_barrier(PIPE_V);
    vsel(Raw(result), x, y, 1, 1, 1, 1, 8, 8, 8, 0);
    expect([&](size_t, size_t i) { return std::max(a[i], b[i]); });

    vcmpvs_ge(bits, x, 0, 1, 1, 1, 8, 8);
    set_cmpmask(Raw(bench.Of<float>(Numbers(8, 5))));
    pipe_barrier(PIPE_ALL);
    vsel(Raw(result), x, bits, 1, 1, 1, 1, 8, 8, 8, 1);
    expect([&](size_t, size_t i) { return a[i] >= 0 ? a[i] : 5; });
  });
}

TEST(Intrinsics, ReductionsAndGathers) {
  OnBench([](Bench& bench) {
    const Numbers a = Random(192, -1, 1);
    float* x = Raw(bench.Of<float>(a));
    const auto result = bench.Empty<float>(64);
    const auto rows = [&](auto reduce) {
      return Table(2, 1, [&](size_t r, size_t) { return reduce(&a[r * 128], &a[r * 128] + 64); });
    };
    set_vector_mask(~uint64_t{0}, ~uint64_t{0});
    vcadd(Raw(result), x, 2, 3, 1, 16, false);
    ExpectNear(Read(result, 2, 1, 3), rows([](auto p, auto q) { return std::reduce(p, q); }), 0);
    vcadd(nullptr, x, 3, 1, 1, 8, true);
    pipe_barrier(PIPE_ALL);
    EXPECT_NEAR(ElementFromBits<float>(get_acc_val()), std::reduce(a.begin(), a.end()), 1e-4);
    vcmax(Raw(result), x, 2, 3, 1, 16, ONLY_VALUE);
    ExpectNear(Read(result, 2, 1, 3), rows([](auto p, auto q) { return *std::max_element(p, q); }),
               0);

    const auto offsets = bench.Of<uint32_t>(Table(64, 1, [](size_t i, size_t) { return i * 8; }));
    vgather(Raw(result), Raw(offsets), static_cast<uint32_t>(reinterpret_cast<uint64_t>(x + 8)), 8,
            1);
    ExpectNear(Read(result), Table(64, 1, [&](size_t i, size_t) { return a[8 + 2 * i]; }), 0);

    set_ctrl(sbitset1(get_ctrl(), 56));
    set_vector_mask(0, 20);
    vreducev2(Raw(result), x, nullptr, 1, 1, 2, 8, 0);
    ExpectNear(Read(result, 1, 10, 0), Table(10, 1, [&](size_t i, size_t) { return a[2 * i + 1]; }),
               0);
    EXPECT_EQ(get_rsvd_cnt(), 10);
    EXPECT_EQ(get_ctrl() >> 56, 1);
    set_mask_norm();
    ResetMask();
  });
}

TEST(Intrinsics, CopiesFollowGapsAndPad) {
  Simulator simulator;
  const Array<int32_t> source(Ramp<int32_t>(64)), target(std::vector<int32_t>(32, -1));
  simulator.Run(1, [&] {
    int32_t* ub = Raw(Ub<int32_t>(64, 256));
    copy_gm_to_ubuf(ub, source.data(), 0, 2, 1, 3, 1);  // 0..7, a gap, 32..39.
    set_mov_pad_val(99);
    copy_gm_to_ubuf_align_b32(ub + 32, source.data() + 5, 0, 1, 8, 1, 5, 0, 0);
    pipe_barrier(PIPE_ALL);
    copy_ubuf_to_ubuf(ub + 8, ub + 32, 0, 1, 1, 0, 0);
    pipe_barrier(PIPE_ALL);
    copy_ubuf_to_gm_align_b32(target.data(), ub, 0, 3, 16, 0, 0, 0, 4);
  });
  std::vector<int32_t> stored = target.Download();
  stored.resize(15);
  EXPECT_THAT(stored, ElementsAre(0, 1, 2, 3, -1, 99, 5, 6, 99, -1, 32, 33, 34, 35, -1));
}

TEST(Intrinsics, AddressRegistersGiveTheRowsOfATranspose) {
  OnBench([](Bench& bench) {
    const Numbers values = Random(256, 0, 999, 1);
    const auto source = bench.Of<uint16_t>(values), result = bench.Empty<uint16_t>(256);
    for (const ub_addr8_t which : {VA0, VA1, VA2, VA3}) {
      uint64_t rows[8];
      for (int row = 0; row < 8; ++row)
        rows[row] = (which < VA2 ? result : source).GetPhyAddr((which % 2 * 8 + row) * 16);
      set_va_reg_sb(which, rows);
    }
    scatter_vnchwconv_b16(VA0, VA2, 1, 0, 0);
    ExpectNear(Read(result), Table(16, 16, [&](size_t i, size_t j) { return values[j * 16 + i]; }),
               0);
  });
}

TEST(Intrinsics, TheCheckerSeesThemAtTheCallersLine) {
  int line = 0;
  const auto findings = FindingsOf([&](Bench& bench) {
    float* x = Raw(bench.Of<float>(Numbers(256, 1)));
    set_vector_mask(~uint64_t{0}, ~uint64_t{0});
    line = __LINE__ + 1;
    vadds(x + 129, x, 1, 1, 1, 1, 8, 8);
  });
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_THAT(findings[0], HasSubstr("misaligned"));
  EXPECT_THAT(findings[0], HasSubstr("intrinsics_test.cpp:" + std::to_string(line)));
}

// The reference lists none of these, but the vendor's operators use them.
TEST(TypesBeyondTheReference, Work) {
  Simulator simulator;
  const Array<uint8_t> source(Ramp<uint8_t>(32, 100)), sums(Ramp<uint8_t>(32));
  simulator.Run(1, [&] {
    GlobalTensor<int4b_t> nibbles;
    nibbles.SetGlobalBuffer(reinterpret_cast<int4b_t*>(source.data()));
    DataCopyPad(Ub<int4b_t>(0, 64), nibbles, DataCopyExtParams{1, 32, 0, 0, 0}, {});
    Duplicate(Ub<float>(256, 64), ToFloat(2.0F), 64);
    PipeBarrier<PIPE_ALL>();
    CompareScalar(Ub<uint16_t>(32, 16), Ub<float>(256, 64), 2.0F, CMPMODE::EQ, 64);
    SetAtomicAdd<uint8_t>();
    DataCopy(sums.Tensor(), Ub<uint8_t>(0, 32), 32);
    SetAtomicNone();
    PipeBarrier<PIPE_ALL>();
    EXPECT_EQ(Ub<uint16_t>(32, 16).GetValue(3), 0xFFFF);
  });
  EXPECT_EQ(sums.Download()[31], 162);
}

}  // namespace
}  // namespace ascsim::test
