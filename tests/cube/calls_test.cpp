// Every load, product and store against a scalar model, over random shapes.
#include <hwy/targets.h>

#include <cfloat>
#include <cmath>

#include "cube/support.h"

namespace ascsim::test {

void OnEveryTarget(const std::function<void()>& test) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

namespace {

class CubeCalls : public ::testing::Test {
 protected:
  void Run(const std::function<void()>& kernel) { simulator.Run(KernelKind::kCube, 1, kernel); }
  void Repeat(int times, const std::function<void()>& test) {
    OnEveryTarget([&] {
      for (int i = 0; i < times && !HasFailure(); ++i) test();
    });
  }
  std::vector<uint8_t> After(TPosition position, const std::function<void()>& kernel) {
    std::vector<uint8_t> bytes;
    Run([&] {
      kernel();
      bytes = Contents(position);
    });
    return bytes;
  }

  template <typename T>
  void CheckSquares(TPosition position);
  template <typename T>
  void CheckImage(TPosition position, bool transposes);
  template <typename T, typename Sum>
  void CheckProduct(int most_k = 100);
  template <typename To, typename From>
  void CheckStore(QuantMode_t mode, const std::function<To(From, float)>& convert);

  Simulator simulator{{true}};
  Dice dice{1};
  const std::vector<uint8_t> noise = dice.Bytes(65536);
};

TEST_F(CubeCalls, NdToNzCutsStripsAndFillsTheLastWithZeros) {
  const Array<uint8_t> source(noise);
  for (int i = 0; i < 30; ++i) {
    Nd2NzParams p(dice(1, 2), dice(1, 20), dice(1, 70), dice(0, 900), dice(1, 90), 0, dice(1, 2),
                  8192);
    p.dstNzC0Stride = p.nValue * p.dstNzNStride + dice(0, 3);
    std::vector<uint8_t> expected(65536, 0xFF);
    for (size_t matrix = 0; matrix < p.ndNum; ++matrix) {
      for (size_t row = 0; row < p.nValue; ++row) {
        for (size_t byte = 0; byte < Up(p.dValue * 2, 32); ++byte) {
          const size_t from = (matrix * p.srcNdMatrixStride + row * p.srcDValue) * 2 + byte;
          expected[matrix * 16384 + (row * p.dstNzNStride + byte / 32 * p.dstNzC0Stride) * 32 +
                   byte % 32] = byte / 2 < p.dValue ? noise[from] : 0;
        }
      }
    }
    ASSERT_TRUE(expected == After(TPosition::A1, [&] {
                  DataCopy(At<half>(TPosition::A1), source.Tensor().ReinterpretCast<half>(), p);
                }));
  }
}

TEST_F(CubeCalls, LoadDataMovesAndTransposesFractals) {
  const Array<uint8_t> source(noise);
  Repeat(8, [&] {
    const bool from_gm = dice(0, 2) == 0;
    const LoadData2DParams p(dice(20, 30), dice(1, 6), dice(0, 3), 0, dice(0, 2),
                             !from_gm && dice(0, 1) != 0, from_gm && dice(0, 1) != 0);
    const std::vector<uint8_t> got = After(TPosition::B2, [&] {
      if (from_gm)
        return LoadData(At<half>(TPosition::B2), source.Tensor().ReinterpretCast<half>(), p);
      LoadData(At<half>(TPosition::B2), Holding<half>(TPosition::B1, noise), p);
    });
    for (int i = 0; i < p.repeatTimes * 256; ++i) {
      const int fractal = p.startIndex + i / 256 * (p.addrMode != 0 ? -p.srcStride : p.srcStride);
      const int within = p.ifTranspose ? i % 16 * 16 + i / 16 % 16 : i % 256;
      ASSERT_EQ(BitsAt(got, i / 256 * (p.dstGap + 1) * 256 + i % 256, 16),
                BitsAt(noise, fractal * 256 + within, 16));
    }
  });
}

template <typename T>
void CubeCalls::CheckSquares(TPosition position) {
  const size_t width = kWidth<T>;
  const size_t side = std::max<size_t>(width, 16);
  const size_t fractal = 16 * width;
  const uint16_t repeats = dice(1, 3);
  const bool interleaved = dice(0, 1) != 0;
  const LoadData2dTransposeParams p(dice(0, 3), repeats, dice(0, 2), interleaved ? 0 : 4,
                                    interleaved ? repeats - 1 : 0);
  const std::vector<uint8_t> got = After(position, [&] {
    LoadDataWithTranspose(At<T>(position), Holding<T>(TPosition::A1, noise), p);
  });
  for (size_t i = 0; i < repeats * side * side; ++i) {
    const size_t repeat = i / (side * side);
    const size_t from = ZzIndex(i / side % side, i % side, side, width);
    const size_t to = ZzIndex(i % side, i / side % side, side, width);
    ASSERT_EQ(
        BitsAt(
            got,
            (repeat * (p.dstGap + 1) + to / fractal * (p.dstFracGap + 1)) * fractal + to % fractal,
            256 / width),
        BitsAt(noise, (p.startIndex + repeat * p.srcStride) * side * side + from, 256 / width));
  }
}

TEST_F(CubeCalls, LoadDataWithTransposeTurnsSquares) {
  Repeat(3, [&] {
    CheckSquares<int4b_t>(TPosition::B2);
    CheckSquares<int8_t>(TPosition::A2);
    CheckSquares<half>(TPosition::B2);
    CheckSquares<float>(TPosition::A2);
  });
}

template <typename T>
void CubeCalls::CheckImage(TPosition position, bool transposes) {
  const int width = kWidth<T>;
  LoadData3DParamsV2<T> p;
  const bool plain = dice(0, 2) == 0;
  p.l1H = plain ? 1 : dice(5, 8);
  p.l1W = plain ? 48 : dice(5, 20);
  p.channelSize = dice(1, 2) * width + (plain ? 0 : dice(0, 1) * 4);
  if (!plain) {
    for (uint8_t& padding : p.padList) padding = dice(0, 2);
    for (uint8_t* each : {&p.strideW, &p.strideH, &p.dilationFilterW, &p.dilationFilterH})
      *each = dice(1, 2);
    for (uint8_t* each : {&p.filterW, &p.filterH}) *each = dice(1, 3);
  }
  p.padValue = static_cast<T>(3);
  p.enTranspose = transposes;
  const int across =
      (p.l1W + p.padList[0] + p.padList[1] - (p.filterW - 1) * p.dilationFilterW - 1) / p.strideW +
      1;
  const int down =
      (p.l1H + p.padList[2] + p.padList[3] - (p.filterH - 1) * p.dilationFilterH - 1) / p.strideH +
      1;
  // Each column of the unfolded matrix.
  struct Column {
    int plane, depth, channel, x, y;
  };
  std::vector<Column> columns;
  for (int first = 0; first < p.channelSize; first += width) {
    const int depth = std::min(width, p.channelSize - first);
    for (int i = 0; i < p.filterH * p.filterW * depth; ++i)
      columns.push_back({first, depth, i % depth, i / depth % p.filterW, i / depth / p.filterW});
  }
  const int all_columns = static_cast<int>(columns.size());
  p.mStartPt = dice(0, across * down - 1);
  p.mExtension = std::min(across * down - p.mStartPt, dice(1, 3) * 16);
  p.kStartPt = dice(0, (all_columns - 1) / width) * width;
  p.kExtension = std::min(all_columns - p.kStartPt, dice(1, 3) * width);
  const std::vector<uint8_t> got =
      After(position, [&] { LoadData(At<T>(position), Holding<T>(TPosition::A1, noise), p); });
  for (int i = 0; i < p.mExtension * p.kExtension; ++i) {
    const int m = i / p.kExtension;
    const int k = i % p.kExtension;
    const Column& column = columns[p.kStartPt + k];
    const int x =
        (p.mStartPt + m) % across * p.strideW + column.x * p.dilationFilterW - p.padList[0];
    const int y =
        (p.mStartPt + m) / across * p.strideH + column.y * p.dilationFilterH - p.padList[2];
    const size_t to = position == TPosition::B2 ? ZnIndex(k, m, Up(p.kExtension, 16), width)
                      : transposes              ? ZzIndex(k, m, Up(p.mExtension, 16), width)
                                                : ZzIndex(m, k, Up(p.kExtension, width), width);
    const int from = column.plane * p.l1H * p.l1W + (y * p.l1W + x) * column.depth + column.channel;
    ASSERT_EQ(BitsAt(got, to, 256 / width), x < 0 || y < 0 || x >= p.l1W || y >= p.l1H
                                                ? ScalarBits(p.padValue)
                                                : BitsAt(noise, from, 256 / width));
  }
}

TEST_F(CubeCalls, LoadData3DUnfoldsAnImage) {
  Repeat(6, [&] {
    CheckImage<int8_t>(TPosition::A2, false);
    CheckImage<half>(TPosition::A2, dice(0, 1) != 0);
    CheckImage<float>(TPosition::A2, dice(0, 1) != 0);
    CheckImage<half>(TPosition::B2, false);
    CheckImage<float>(TPosition::B2, false);
  });
}

TEST_F(CubeCalls, LoadData3DRepeatsAndWraps) {
  const std::vector<uint8_t> got = After(TPosition::A2, [&] {
    const uint8_t none[4] = {};
    SetLoadDataRepeat({3, 2, 0});
    SetLoadDataBoundary(1024);
    LoadData(At<half>(TPosition::A2), Holding<half>(TPosition::A1, noise),
             {none, 1, 64, 16, 16, 16, 0, 0, 1, 1, 1, 1, 1, 1, false, false, 0});
  });
  // Rows 48 to 63 lie at 1536, which wraps to 512.
  EXPECT_TRUE(std::equal(got.begin(), got.begin() + 1024, noise.begin()));
  EXPECT_EQ(got[1024], 0xFF);
}

TEST_F(CubeCalls, FillCountsBlocksInL1AndFractalsInL0) {
  for (const auto& [place, unit] : {std::pair{TPosition::A1, 16}, {TPosition::B2, 256}}) {
    const TPosition position = place;
    const auto got = After(position, [&] { Fill(At<uint16_t>(position), {3, 2, 1, 7}); });
    for (int i = 0; i < 10 * unit; ++i)
      ASSERT_EQ(BitsAt(got, i, 16), i / unit % 3 < 2 && i < 9 * unit ? 7 : 0xFFFF);
  }
}

template <typename T, typename Sum>
void CubeCalls::CheckProduct(int most_k) {
  const size_t width = kWidth<T>;
  const int side = most_k > 100 ? 16 : 50;
  MmadParams p(dice(0, 3) == 0 ? 1 : dice(2, side), dice(1, side), dice(most_k - 99, most_k), 0,
               false, false);
  const int start = dice(0, 2);  // Zero, the bias, or L0C.
  const bool hf32 = std::is_same_v<T, float> && dice(0, 1) != 0;
  const bool away = dice(0, 1) != 0;
  p.cmatrixInitVal = start == 0;
  p.kDirectionAlign = std::is_same_v<T, float> && dice(0, 1) != 0;
  std::vector<uint8_t> a(65536);
  std::vector<uint8_t> b(65536);
  std::vector<uint8_t> c(65536);
  std::vector<uint8_t> bias(1024);
  const auto draw = [&](std::vector<uint8_t>& bytes, size_t index) {
    const float value = dice.Value<T>();
    Put<T>(bytes, index, value);
    if (!hf32 || value == 0) return value;
    const float unit = std::ldexp(1.0F, std::ilogb(value) - 11);
    return (away ? std::round(value / unit) : std::nearbyint(value / unit)) * unit;
  };
  std::vector<float> rows;
  std::vector<float> columns;
  for (size_t i = 0; i < size_t{p.m} * p.k; ++i) {
    const size_t padded = Up(p.k, p.kDirectionAlign ? 16 : width);
    rows.push_back(draw(a, p.m == 1 ? i : ZzIndex(i / p.k, i % p.k, padded, width)));
  }
  for (size_t i = 0; i < size_t{p.n} * p.k; ++i)
    columns.push_back(draw(b, ZnIndex(i / p.k, i % p.k, Up(p.n, 16), width)));
  for (size_t i = 0; i < 4096; ++i) Put<Sum>(c, i, static_cast<float>(i % 97));
  for (size_t i = 0; i < p.n; ++i) Put<Sum>(bias, i, static_cast<float>(i) - 9);
  const std::vector<uint8_t> got = After(TPosition::CO1, [&] {
    SetHF32Mode(hf32);
    SetHF32TransMode(away);
    const LocalTensor<Sum> sums = Holding<Sum>(TPosition::CO1, c);
    Mmad(sums, Holding<T>(TPosition::A2, a), Holding<T>(TPosition::B2, b),
         start == 1 ? Holding<Sum>(TPosition::C2, bias) : sums, p);
  });
  for (size_t i = 0; i < size_t{p.m} * p.n; ++i) {
    const size_t at = ZnIndex(i / p.n, i % p.n, Up(p.m, 16), 16);
    Sum sum = start == 0   ? 0
              : start == 1 ? static_cast<Sum>(i % p.n) - 9
                           : static_cast<Sum>(at % 97);
    const float* row = &rows[i / p.n * p.k];
    const float* column = &columns[i % p.n * p.k];
    for (size_t k = 0; k < p.k; ++k) {
      if constexpr (std::is_integral_v<Sum>) {
        sum += static_cast<Sum>(row[k] * column[k]);
      } else {
        sum = std::fma(row[k], column[k], sum);
      }
    }
    ASSERT_EQ(BitsAt(got, at, 32), ScalarBits(sum)) << p.m << " x " << p.n << " x " << p.k;
  }
}

TEST_F(CubeCalls, MmadAddsItsProductsInOrder) {
  Repeat(4, [&] {
    CheckProduct<half, float>();
    CheckProduct<bfloat16_t, float>();
    CheckProduct<float, float>();
    CheckProduct<int8_t, int32_t>();
    CheckProduct<int4b_t, int32_t>();
  });
  Repeat(1, [&] { CheckProduct<int8_t, int32_t>(2200); });
}

TEST_F(CubeCalls, MmadAtTheEdgesOfItsTypes) {
  const auto first_sum = [&](auto factor, auto sum, bool saturate) {
    using T = decltype(factor);
    return BitsAt(After(TPosition::CO1,
                        [&] {
                          SetCtrlSpr<48, 48>(saturate ? 0 : 1);
                          const std::vector<uint8_t> factors(4096, ScalarBits(factor) & 0xFF);
                          std::vector<uint8_t> start(4);
                          std::memcpy(start.data(), &sum, 4);
                          Mmad(Holding<decltype(sum)>(TPosition::CO1, start),
                               Holding<T>(TPosition::A2, factors),
                               Holding<T>(TPosition::B2, std::vector<uint8_t>(65536, factors[0])),
                               {1, 16, std::is_integral_v<T> ? 4095 : 2, 0, false, false});
                        }),
                  0, 32);
  };
  OnEveryTarget([&] {
    EXPECT_EQ(first_sum(int8_t{127}, 0, false), 127 * 127 * 4095);
    EXPECT_EQ(first_sum(int8_t{127}, INT32_MAX - 5, false), INT32_MAX);
    EXPECT_EQ(first_sum(half::FromBits(0xFFFF), 0.0F, false), 0x7FC00000);
    EXPECT_EQ(first_sum(half::FromBits(0xFFFF), 0.0F, true), 0);
    EXPECT_EQ(first_sum(half(0), -INFINITY, true), ScalarBits(-FLT_MAX));
  });
}

TEST_F(CubeCalls, SparseBPicksTwoOfEachFourValuesOfA) {
  std::vector<uint8_t> indices(512);
  for (size_t i = 0; i < 2048; ++i) indices[i / 4] |= dice(0, 2) << i % 4 * 2;
  std::vector<uint8_t> kept = dice.Bytes(2048);
  for (uint8_t& value : kept) value = static_cast<uint8_t>(static_cast<int8_t>(value) / 2);
  const std::vector<uint8_t> got = After(TPosition::CO1, [&] {
    LoadDataWithSparse(At<int8_t>(TPosition::B2), Holding<int8_t>(TPosition::B1, kept),
                       Holding<uint8_t>(TPosition::B1, indices, 65536), {0, 4, 0, 0, 0, false, 0});
    MmadWithSparse(At<int32_t>(TPosition::CO1), Holding<int8_t>(TPosition::A2, noise),
                   At<int8_t>(TPosition::B2), {20, 32, 128, 0, false, true});
  });
  for (size_t i = 0; i < size_t{20} * 32; ++i) {
    int32_t sum = 0;
    for (size_t k = 0; k < 64; ++k) {
      const size_t at = ZnIndex(i % 32, k, 32, 32);
      const size_t picked = k / 2 * 4 + k % 2 + (indices[at / 4] >> at % 4 * 2 & 3);
      sum += static_cast<int8_t>(kept[at]) *
             static_cast<int8_t>(noise[ZzIndex(i / 32, picked, 128, 32)]);
    }
    ASSERT_EQ(BitsAt(got, ZnIndex(i / 32, i % 32, 32, 16), 32), ScalarBits(sum));
  }
}

// Scales are signed, with an offset of -3.
template <typename To, typename From>
void CubeCalls::CheckStore(QuantMode_t mode, const std::function<To(From, float)>& convert) {
  const bool row_major = dice(0, 1) != 0;
  const bool per_column = mode == VDEQF16 || mode == VREQ8 || mode == VQF322B8_PRE;
  const uint16_t rows = dice(1, 20);
  const uint16_t columns = row_major ? dice(1, 300) : dice(1, 19) * 16;
  FixpipeParamsV220 p(columns, rows, Up(rows, 16), columns + dice(0, 5), dice(0, 1) != 0, mode);
  p.isChannelSplit = !row_major && std::is_same_v<To, float> && dice(0, 1) != 0;
  const size_t strip = p.isChannelSplit ? 8 : sizeof(To) == 1 ? 32 : 16;
  if (!row_major) p.dstStride = (rows + dice(0, 2)) * strip * sizeof(To) / 32;
  const auto scale_of = [&](size_t column) {
    return per_column ? static_cast<float>(column % 7 + 1) / 64 : 0.375F;
  };
  const auto word_of = [&](size_t column) {
    return ScalarBits(scale_of(column)) | 0x1FFF | uint64_t{0x3FD} << 37;
  };
  p.deqScalar = word_of(0);
  std::vector<From> sums(16384);
  for (From& sum : sums) sum = static_cast<From>(dice.Value<float>() * 900);
  std::vector<uint8_t> bytes(65536);
  std::memcpy(bytes.data(), sums.data(), bytes.size());
  const Array<To> out(std::vector<To>(8192, To(77)));
  Run([&] {
    const LocalTensor<uint64_t> scales = At<uint64_t>(TPosition::C1);
    for (size_t i = 0; i < columns; ++i)
      reinterpret_cast<uint64_t*>(scales.GetPhyAddr())[i] = word_of(i);
    const LocalTensor<From> src = Holding<From>(TPosition::CO1, bytes);
    if (row_major) return Fixpipe(out.Tensor(), src, scales, p);
    Fixpipe<To, From, CFG_NZ>(out.Tensor(), src, scales, p);
  });
  std::vector<To> expected(8192, To(77));
  for (size_t i = 0; i < size_t{rows} * columns; ++i) {
    const size_t row = i / columns;
    const size_t column = i % columns;
    const From sum = sums[ZnIndex(row, column, p.srcStride, 16)];
    const size_t breadth = std::min(strip, columns - column / strip * strip);
    expected[row_major ? row * p.dstStride + column
                       : column / strip * p.dstStride * 32 / sizeof(To) + row * breadth +
                             column % strip] =
        convert(p.reluEn && sum < 0 ? 0 : sum, scale_of(column));
  }
  ASSERT_EQ(std::memcmp(out.Download().data(), expected.data(), out.bytes()), 0) << mode;
}

TEST_F(CubeCalls, FixpipeConvertsAndLaysOut) {
  const auto cast = [](auto sum, float /*scale*/) { return sum; };
  const auto scale = [](auto sum, float factor) { return static_cast<float>(sum) * factor; };
  const auto quantise = [&](auto sum, float factor) {
    return static_cast<int8_t>(std::clamp(std::nearbyint(scale(sum, factor)) - 3, -128.0F, 127.0F));
  };
  Repeat(2, [&] {
    CheckStore<float, float>(NoQuant, cast);
    CheckStore<int32_t, int32_t>(NoQuant, cast);
    CheckStore<half, float>(F322F16, cast);
    CheckStore<bfloat16_t, float>(F322BF16, cast);
    for (const QuantMode_t mode : {DEQF16, VDEQF16}) CheckStore<half, int32_t>(mode, scale);
    for (const QuantMode_t mode : {REQ8, VREQ8}) CheckStore<int8_t, int32_t>(mode, quantise);
    for (const QuantMode_t mode : {QF322B8_PRE, VQF322B8_PRE})
      CheckStore<int8_t, float>(mode, quantise);
  });
}

TEST_F(CubeCalls, FixpipeWithoutScalesTakesThoseOfSetFixPipeConfig) {
  std::vector<uint8_t> sums(1024);
  std::vector<uint8_t> scales(128);
  for (size_t i = 0; i < 2; ++i) {
    Put<int32_t>(sums, i, 8);
    Put<float>(scales, 2 * i, i == 0 ? 0.5F : 2);
  }
  const Array<half> out(2);
  Run([&] {
    const LocalTensor<uint64_t> buffer(TPosition::C2PIPE2GM, 0, 16);
    DataCopy(buffer, Holding<uint64_t>(TPosition::C1, scales), {1, 1, 0, 0});
    SetFixPipeConfig(buffer);
    FixpipeParamsV220 params(2, 1, 16, 2, false);
    params.quantPre = VDEQF16;
    Fixpipe(out.Tensor(), Holding<int32_t>(TPosition::CO1, sums), params);
  });
  const std::vector<half> got = out.Download();
  EXPECT_THAT(std::vector<float>(got.begin(), got.end()), ::testing::ElementsAre(4, 16));
}

TEST_F(CubeCalls, TheOlderFixpipeCountsBurstsAndGaps) {
  std::vector<uint8_t> sums(4096);
  for (size_t i = 0; i < 1024; ++i) Put<float>(sums, i, static_cast<float>(i));
  for (const bool row_major : {true, false}) {
    const Array<half> out(std::vector<half>(1024, -1));
    // 2 bursts of 10 rows, with 6 rows between them in L0C.
    FixpipeParams<float> p(2, 10 * 16 * 4 / 32, 6, row_major ? 40 : 3);
    p.quantParams = {F322F16};
    p.nz2ndParams = {row_major, 1, 0, 0, 30};
    Run([&] { Fixpipe(out.Tensor(), Holding<float>(TPosition::CO1, sums), p); });
    std::vector<float> expected(1024, -1);
    for (size_t row = 0; row < 10; ++row) {
      for (size_t column = 0; column < (row_major ? 30U : 32U); ++column) {
        expected[row_major ? row * 40 + column : ZnIndex(row, column, 13, 16)] =
            static_cast<float>(ZnIndex(row, column, 16, 16));
      }
    }
    const std::vector<half> got = out.Download();
    EXPECT_EQ(std::vector<float>(got.begin(), got.end()), expected);
  }
}

TEST_F(CubeCalls, DataCopyFromL0cUsesTheStickySettingsAndTheAtomicMode) {
  std::vector<uint8_t> sums(2048);
  for (size_t i = 0; i < 512; ++i) Put<int32_t>(sums, i, static_cast<float>(i * 8));
  const Array<half> out(std::vector<half>(4, 1));
  Run([&] {
    SetFixpipeNz2ndFlag(2, 1, 2);
    SetFixpipePreQuantFlag(ScalarBits(0.5F) | uint64_t{0x11} << 32);  // Shifts by 2.
    SetAtomicAdd<half>();
    DataCopy(out.Tensor(), Holding<int32_t>(TPosition::CO1, sums),
             DataCopyCO12DstParams(2, 1, 2, 16, DEQF16, 0, false, true));
    SetAtomicNone();
  });
  const std::vector<half> got = out.Download();
  EXPECT_THAT(std::vector<float>(got.begin(), got.end()), ::testing::ElementsAre(1, 2, 257, 258));
}

}  // namespace
}  // namespace ascsim::test
