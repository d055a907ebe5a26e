// The calls that move, sort, choose and quantise elements, and what all calls report.
#include <cmath>
#include <numeric>

#include "library/bench.h"
#include "tiling/tiling_api.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::StartsWith;

const platform_ascendc::PlatformAscendC& Platform() {
  return *platform_ascendc::PlatformAscendCManager::GetInstance();
}

template <typename T>
void TestBroadcast(Bench& bench) {
  for (const uint32_t rows : {1, 70}) {
    for (const uint32_t columns : {1, 7, 8, 24, 96}) {
      const Numbers x = Random(std::max(rows, columns), -100, 100, 1);
      const auto src = bench.Of<T>(x);
      const auto dst = bench.Empty<T>(rows * columns);
      const uint32_t to[] = {rows, columns};
      const uint32_t column[] = {rows, 1};
      const uint32_t row[] = {1, columns};
      uint32_t most = 0;
      uint32_t least = 0;
      GetBroadCastMaxMinTmpSize(Platform(), ge::Shape({rows, 1}), ge::Shape({rows, columns}),
                                sizeof(T), false, most, least);
      Broadcast<T, 2, 1>(dst, src, to, column, bench.Scratch(least));
      ExpectNear(Read(dst), Table(rows, columns, [&](size_t r, size_t) { return x[r]; }), 0);
      BroadCast<T, 1, 0>(dst, src, &to[1], row);
      ExpectNear(Read(dst, 1, columns, 0), Numbers(columns, x[0]), 0);
      if (columns != 96) continue;
      Broadcast<T, 2, 0>(dst, src, to, row);
      ExpectNear(Read(dst), Table(rows, columns, [&](size_t, size_t c) { return x[c]; }), 0);
    }
  }
}

TEST(LibraryShape, Broadcast) {
  OnBench(TestBroadcast<int8_t>);
  OnBench(TestBroadcast<half>);
  OnBench(TestBroadcast<float>);
}

template <typename T>
void TestRows(Bench& bench) {
  const auto line = bench.Empty<T>(333);
  Arange<T>(line, -5, 3, 333);
  ExpectNear(Read(line), Table(1, 333, [](size_t, size_t i) { return 3.0 * i - 5; }), 0);

  const Numbers x = Random(21 * 176, -99, 99, 1);
  const auto src = bench.Of<T>(x);
  const auto dst = bench.Empty<T>(21 * 176);
  PadTiling pad;
  PadTilingFunc(ge::Shape({21, 171}), ge::Shape({21, 171}), 0, sizeof(T), pad);
  Pad(dst, src, {2, 3, 777}, bench.Scratch(256), pad);
  ExpectNear(
      Read(dst),
      Table(21, 176,
            [&](size_t r, size_t c) { return c < 2 || c >= 173 ? 777 : x[r * 171 + c - 2]; }),
      0);
  PadTilingFunc(ge::Shape({21, 176}), ge::Shape({21, 171}), 0, sizeof(T), pad);
  Pad(dst, src, {0, 5, -1}, pad);
  ExpectNear(Read(dst),
             Table(21, 176, [&](size_t r, size_t c) { return c >= 171 ? -1 : x[r * 176 + c]; }), 0);
  UnPadTiling trim;
  UnPadTilingFunc(ge::Shape({21, 176}), 0, sizeof(T), trim);
  UnPad(dst, src, {0, 5}, trim);
  ExpectNear(Read(dst, 21, 171, 171), Read(src, 21, 171, 176), 0);
}

TEST(LibraryShape, ProgressionsAndPadding) {
  OnBench(TestRows<half>);
  OnBench(TestRows<int32_t>);
}

// Where element (batch, head, place, column) lies, in the layouts that the reference draws.
struct HeadIndex {
  size_t heads, length, width;

  static size_t Fractal(size_t row, size_t column, size_t rows) {
    return column / 16 * rows * 16 + row * 16 + column % 16;
  }
  size_t Of(char layout, size_t b, size_t n, size_t s, size_t h) const {
    const size_t padded = RoundUp(width, 16);
    const size_t merged = RoundUp(heads * width, 16);
    if (layout == 'S') return (b * heads + n) * length * padded + Fractal(s, h, length);
    if (layout == 's') return ((b * heads + n) * length + s) * padded + h;
    if (layout == 'M') return b * length * merged + Fractal(s, n * width + h, length);
    if (layout == 'm') return (b * length + s) * merged + n * width + h;
    return (b * length + s) * heads * width + Fractal(n, h, heads);
  }
};

template <typename T>
void TestTransposes() {
  // Split or merged heads, in capitals for the NZ format; L has a matrix for each place.
  const char* const scenes[] = {"Sm", "SL", "MS", "Ms", "Sm", "SM"};
  for (uint32_t scene = 1; scene <= 6; ++scene) {
    for (const uint32_t width : {32, 21, 5}) {
      if (scene <= 2 && width != 32) continue;
      SCOPED_TRACE(::testing::Message() << "scene " << scene << ", width " << width);
      OnBench([&](Bench& bench) {
        const HeadIndex index{scene == 2 ? 16U : 3U, scene == 2 ? 16U : 32U, width};
        const Numbers x = Random(2 * index.heads * index.length * 32, -999, 999, 1);
        const auto dst = bench.Empty<T>(x.size());
        const ge::Shape shape({2, int64_t(index.heads), int64_t(index.length), width});
        uint32_t most = 0;
        uint32_t least = 0;
        ConfusionTransposeTiling tiling;
        GetTransposeMaxMinTmpSize(shape, sizeof(T), scene, most, least);
        GetTransposeTilingInfo(shape, least, sizeof(T), scene, tiling);
        Transpose(dst, bench.Of<T>(x), bench.Scratch(least), static_cast<TransposeType>(scene),
                  tiling);
        PipeBarrier<PIPE_ALL>();
        const auto each = [&](int side, const std::function<double(size_t)>& at) {
          return Table(2 * index.heads, index.length * width, [&](size_t r, size_t c) {
            return at(index.Of(scenes[scene - 1][side], r / index.heads, r % index.heads, c / width,
                               c % width));
          });
        };
        ExpectNear(each(1, [&](size_t i) { return dst.GetValue(i); }),
                   each(0, [&](size_t i) { return x[i]; }), 0);
      });
    }
  }
  OnBench([](Bench& bench) {
    const Numbers x = Random(32 * 48, -999, 999, 1);
    const auto dst = bench.Empty<T>(x.size());
    ConfusionTransposeTiling tiling;
    GetTransposeTilingInfo(ge::Shape({32, 48}), 0, sizeof(T), 7, tiling);
    Transpose(dst, bench.Of<T>(x), TransposeType::TRANSPOSE_ND2ND_ONLY, tiling);
    ExpectNear(Read(dst), Table(48, 32, [&](size_t r, size_t c) { return x[c * 48 + r]; }), 0);
  });
}

TEST(LibraryShape, Transpose) {
  TestTransposes<half>();
  TestTransposes<float>();
}

constexpr TransDataConfig kToGroups{DataFormat::NCDHW, DataFormat::NDC1HWC0};
constexpr TransDataConfig kFromGroups{DataFormat::NDC1HWC0, DataFormat::NCDHW};
constexpr TransDataConfig kToFractal{DataFormat::NCDHW, DataFormat::FRACTAL_Z_3D};
constexpr TransDataConfig kFromFractal{DataFormat::FRACTAL_Z_3D, DataFormat::NCDHW};

TEST(LibraryShape, TransDataThereAndBack) {
  OnBench([](Bench& bench) {
    // 3 volumes of 19 channels, 2 slices, and 3 by 7 pixels that are padded to 32.
    const Layout plain = MakeLayout(MakeShape(3, 19, 2, 3, 7), MakeStride());
    const Layout groups = MakeLayout(MakeShape(3, 2, 2, 3, 7, 16), MakeStride());
    const Layout fractal = MakeLayout(MakeShape(2, 2, 3, 7, 1, 16, 16), MakeStride());
    using Plain = std::remove_const_t<decltype(plain)>;
    using Groups = std::remove_const_t<decltype(groups)>;
    using Fractal = std::remove_const_t<decltype(fractal)>;
    const Numbers x = Random(3 * 19 * 2 * 32, 1, 999, 1);
    const auto at = [&](size_t n, size_t c, size_t d, size_t pixel) {
      return n < 3 && c < 19 ? x[((n * 19 + c) * 2 + d) * 32 + pixel] : 0;
    };
    const auto src = bench.Of<half>(x);
    const auto back = bench.Empty<half>(x.size());
    const auto grouped = bench.Empty<half>(3 * 2 * 2 * 21 * 16);
    TransData<kToGroups>(grouped, src, TransDataParams<Plain, Groups>{plain, groups});
    ExpectNear(Read(grouped),
               Table(12, 21 * 16,
                     [&](size_t r, size_t c) {
                       return at(r / 4, r % 2 * 16 + c % 16, r / 2 % 2, c / 16);
                     }),
               0);
    TransData<kFromGroups>(back, grouped, TransDataParams<Groups, Plain>{groups, plain});
    ExpectNear(Read(back, 114, 21, 32), Read(src, 114, 21, 32), 0);

    const auto blocked = bench.Empty<half>(2 * 2 * 21 * 256);
    TransData<kToFractal>(blocked, src, TransDataParams<Plain, Fractal>{plain, fractal});
    ExpectNear(Read(blocked),
               Table(4 * 21, 256,
                     [&](size_t r, size_t c) {
                       return at(c / 16, r / 21 % 2 * 16 + c % 16, r / 42, r % 21);
                     }),
               0);
    const auto again = bench.Empty<half>(x.size());
    TransData<kFromFractal>(again, blocked, TransDataParams<Fractal, Plain>{fractal, plain});
    ExpectNear(Read(again, 114, 21, 32), Read(src, 114, 21, 32), 0);
  });
}

// The places of `count` values from `first` on, by falling `sign` * value, and equal ones in order.
Numbers Ranking(const Numbers& x, size_t first, size_t count, double sign = 1) {
  Numbers places = Table(1, count, [](size_t, size_t i) { return i; });
  std::stable_sort(places.begin(), places.end(),
                   [&](size_t a, size_t b) { return sign * x[first + a] > sign * x[first + b]; });
  return places;
}

template <typename T>
void TestSort() {
  for (const int32_t repeats : {1, 2, 5, 18, 70, 255}) {
    OnBench([&](Bench& bench) {
      const uint32_t count = repeats * 32;
      const Numbers x = Random(count, -9, 9, 0.25);
      const auto scores = bench.Of<T>(x);
      const auto indices = bench.Of<uint32_t>(Table(1, count, [](size_t, size_t i) { return i; }));
      const auto records = bench.Empty<T>(GetSortLen<T>(count));
      const auto scratch = bench.Empty<T>(GetSortTmpSize(Platform(), count, sizeof(T)) / sizeof(T));
      LocalTensor<T> joined;
      Concat(joined, scores, scratch, count / 16);
      Sort<T, true>(records, joined, indices, scratch, repeats);
      Extract(scores, indices, records, repeats);
      const Numbers places = Ranking(x, 0, count);
      ExpectNear(Read(indices), places, 0);
      ExpectNear(Read(scores), Table(1, count, [&](size_t, size_t i) { return x[places[i]]; }), 0);
    });
  }
}

TEST(LibrarySort, SortsStably) {
  TestSort<half>();
  TestSort<float>();
}

TEST(LibrarySort, MergeStopsAtTheFirstEmptyQueue) {
  OnBench([](Bench& bench) {
    const auto records = bench.Empty<float>(128);
    const auto merged = bench.Empty<float>(128);
    // 0 to 31, and 16.5 to 47.5.
    const auto scores =
        bench.Of<float>(Table(2, 32, [](size_t r, size_t c) { return c + 16.5 * r; }));
    Sort<float, false>(records, scores, bench.Of<uint32_t>(Numbers(64)), merged, 2);
    const uint16_t lengths[] = {32, 32, 0, 0};
    uint32_t taken[4] = {};
    MrgSort<float, true>(merged, {records, records[GetSortOffset<float>(32)], records, records},
                         lengths, taken, 3, 1);
    EXPECT_THAT(taken, ElementsAre(15, 32, 0, 0));
  });
}

TEST(LibrarySort, TopK) {
  for (const bool largest : {true, false}) {
    OnBench([&](Bench& bench) {
      const Numbers x = Random(3 * 160, -9, 9, 0.5);
      const auto src = bench.Of<half>(x);
      const auto values = bench.Empty<half>(3 * 32);
      const auto indices = bench.Empty<int32_t>(3 * 32);
      const auto best = [&](size_t rows, size_t stride, size_t n, size_t k) {
        return Table(rows, k, [&](size_t r, size_t c) {
          return Ranking(x, r * stride, n, largest ? 1 : -1)[c];
        });
      };
      uint32_t most = 0;
      uint32_t least = 0;
      GetTopKMaxMinTmpSize(Platform(), 160, 3, false, false, TopKMode::TOPK_NORMAL, largest, 2,
                           most, least);
      TopK<half, false, true>(values, indices, src, {}, bench.Of<bool>({0, 0, 1}),
                              bench.Scratch(least), 19, {}, {3, 160, 150}, largest);
      Numbers places = best(3, 160, 150, 19);
      ExpectNear(Read(values, 3, 19, 32),
                 Table(3, 19, [&](size_t r, size_t c) { return x[r * 160 + places[r * 19 + c]]; }),
                 0);
      std::fill(places.begin() + 2 * 19, places.end(), 150);
      ExpectNear(Read(indices, 3, 19, 24), places, 0);

      const auto own =
          bench.Of<int32_t>(Table(15, 32, [](size_t r, size_t c) { return 100 * r + c; }));
      TopK<half, true, false, false, TopKMode::TOPK_NSMALL>(values, indices, src, own, {}, 5, {},
                                                            {15, 32, 30}, largest);
      places = best(15, 32, 30, 5);
      ExpectNear(Read(values, 15, 5, 5),
                 Table(15, 5, [&](size_t r, size_t c) { return x[r * 32 + places[r * 5 + c]]; }),
                 0);
      ExpectNear(Read(indices, 15, 5, 5),
                 Table(15, 5, [&](size_t r, size_t c) { return 100 * r + places[r * 5 + c]; }), 0);
    });
  }
}

TEST(LibraryQuantize, AllThreeWays) {
  OnBench([](Bench& bench) {
    const auto each = [](const std::function<double(size_t, size_t)>& value) {
      return Table(8, 128, value);
    };
    const Numbers x = Random(1024, -50, 50, 0.25);
    const Numbers scale = Random(256, -4, 4, 0.5);
    const Numbers offset = Random(256, -7, 7, 1);
    const auto scratch = bench.Scratch(512);
    const auto bytes = bench.Empty<int8_t>(1024);
    const auto to_byte = [](double value) {
      return std::clamp(std::nearbyint(value), -128.0, 127.0);
    };
    AscendQuant(bytes, bench.Of<float>(x), scratch, 2.0F, 1.0F);
    ExpectNear(Read(bytes),
               each([&](size_t r, size_t c) { return to_byte(2 * x[r * 128 + c] + 1); }), 0);
    AscendQuant(bytes, bench.Of<half>(x), scratch, bench.Of<half>(scale), bench.Of<half>(offset),
                128, 128, 1024);
    ExpectNear(Read(bytes), each([&](size_t r, size_t c) {
                 return to_byte(x[r * 128 + c] * scale[c] + offset[c]);
               }),
               0);

    const Numbers whole = Random(1024, -8, 7, 1);
    const auto restored = [&](const std::function<size_t(size_t, size_t)>& group) {
      return each([&](size_t r, size_t c) {
        return (whole[r * 128 + c] + offset[group(r, c)]) * scale[group(r, c)];
      });
    };
    const auto halves = bench.Empty<half>(1024);
    const auto brains = bench.Empty<bfloat16_t>(1024);
    const auto src = bench.Of<int8_t>(whole);
    AscendAntiQuant<int8_t, bfloat16_t, false>(brains, src, bench.Of<bfloat16_t>(offset),
                                               bench.Of<bfloat16_t>(scale), scratch, 8,
                                               {2, 128, 2, 128});
    ExpectNear(Read(brains), restored([](size_t r, size_t c) { return r / 4 * 128 + c; }), 0);
    AscendAntiQuant<int8_t, half, true>(halves, src, bench.Of<half>(offset), bench.Of<half>(scale),
                                        scratch, 128, {8, 2, 8, 2});
    ExpectNear(Read(halves), restored([](size_t r, size_t c) { return r * 2 + c / 64; }), 0);
    const auto nibbles = bench.Of<uint8_t>(Table(1, 512, [&](size_t, size_t i) {
      return (static_cast<int>(whole[2 * i]) & 15) | (static_cast<int>(whole[2 * i + 1]) & 15) << 4;
    }));
    AscendAntiQuant<int4b_t, half, false>(halves, nibbles.ReinterpretCast<int4b_t>(),
                                          half(offset[0]), half(scale[0]), 8);
    ExpectNear(Read(halves), restored([](size_t, size_t) { return 0; }), 0);

    // Rows of 24 become rows of 32.
    const auto sums = bench.Of<int32_t>(whole);
    const Numbers products =
        Table(5, 21, [&](size_t r, size_t c) { return whole[r * 24 + c] * scale[c]; });
    AscendDequant(brains, sums, bench.Of<float>(scale), scratch, {5, 24, 21});
    ExpectNear(Read(brains, 5, 21, 32), products, 0);
    const auto pairs = bench.Of<float>(
        Table(24, 2, [&](size_t i, size_t word) { return word == 0 ? scale[i] : 9; }));
    AscendDequant(halves, sums, pairs.ReinterpretCast<uint64_t>(), {5, 24, 21});
    ExpectNear(Read(halves, 5, 21, 32), products, 0);
    const auto floats = bench.Empty<float>(1024);
    AscendDequant(floats, sums, bench.Of<bfloat16_t>(scale), {1, 1024, 128});
    ExpectNear(Read(floats),
               each([&](size_t r, size_t c) { return whole[r * 128 + c] * scale[c]; }), 0);
    AscendDequant(floats, sums, 0.5F, {8, 128, 128});
    ExpectNear(Read(floats), each([&](size_t r, size_t c) { return whole[r * 128 + c] / 2; }), 0);
  });
}

template <typename T, typename Mask>
void TestFilters(Bench& bench) {
  const Numbers x = Random(5 * 160, 1, 9);
  const auto src = bench.Of<T>(x);
  const auto dst = bench.Empty<T>(x.size());
  const auto scratch = bench.Scratch(512);
  for (const uint32_t columns : {160, 192}) {
    const Numbers mask = Random(5 * columns, 0, 100, 100);
    const auto expect = [&](const std::function<double(double, bool)>& choose) {
      ExpectNear(Read(dst),
                 Table(5, 160,
                       [&](size_t r, size_t c) {
                         return choose(x[r * 160 + c], mask[r * columns + c] != 0);
                       }),
                 0);
    };
    Select(dst, src, T(-1), bench.Of<Mask>(mask), scratch, {5, 160, columns});
    expect([](double value, bool set) { return set ? -1 : value; });
    SelectWithBytesMask(dst, T(-1), src, bench.Of<Mask>(mask), scratch, {5, 160, columns});
    expect([](double value, bool set) { return set ? value : -1; });
    DropOut(dst, src, bench.Of<uint8_t>(mask), scratch, 0.5F, {5, 160, columns});
    expect([](double value, bool set) { return set ? 2 * value : 0; });
    const Numbers bits = Table(5 * columns / 8, 1, [&](size_t byte, size_t) {
      int packed = 0;
      for (int bit = 0; bit < 8; ++bit) packed |= (mask[byte * 8 + bit] != 0) << bit;
      return packed;
    });
    DropOut(dst, src, bench.Of<uint8_t>(bits), 0.25F, {5, 160, columns / 8});
    expect([](double value, bool set) { return set ? 4 * value : 0; });
  }
}

TEST(LibraryFilter, SelectAndDropOut) {
  OnBench(TestFilters<half, uint8_t>);
  OnBench(TestFilters<float, int16_t>);
  OnBench(TestFilters<half, uint32_t>);
}

// One finding, whose last place is the given line of this file.
auto IsOnly(const char* start, int line) {
  return ElementsAre(AllOf(StartsWith(start), EndsWith("moves_test.cpp:" + std::to_string(line))));
}
#define EXPECT_FINDING(start, ...)                                               \
  EXPECT_THAT(FindingsOf([](Bench& bench) {                                      \
                [[maybe_unused]] const auto x = bench.Of<float>(Numbers(64, 1)); \
                [[maybe_unused]] const auto y = bench.Empty<float>(64);          \
                __VA_ARGS__;                                                     \
              }),                                                                \
              IsOnly(start, __LINE__))

// clang-format off
TEST(LibraryFindings, NameTheCallAndItsLine) {
  EXPECT_FINDING("bad-parameter: Tanh has a destination that overlaps", Tanh(x, x));
  EXPECT_FINDING("warning bad-parameter: Log has a destination that overlaps", Log(x, x));
  EXPECT_FINDING("warning bad-parameter: Broadcast has a destination", const uint32_t to[] = {4, 16}, from[] = {1, 16}; Broadcast<float, 2, 0>(x, x, to, from));
  EXPECT_FINDING("bad-parameter: Erf has scratch that overlaps", Erf(y, x, x.ReinterpretCast<uint8_t>()));
  EXPECT_FINDING("bad-parameter: Floor has scratch that overlaps", Floor(y, x, y.ReinterpretCast<uint8_t>()));
  EXPECT_FINDING("buffer-overflow: Sin needs at least", Sin(y, x, bench.Scratch(32)));
  EXPECT_FINDING("buffer-overflow: Sin needs at least", bench.Scratch(192 * 1024 - 512); Sin(y, x));
  EXPECT_FINDING("out-of-bounds: Cos writes 260 bytes", Cos(y, x, 65));
  EXPECT_FINDING("bad-parameter: Sum needs rows that span", Sum(y, x, {2, 5, 5}));
  EXPECT_FINDING("bad-parameter: SoftMax needs a shape", SoftMax<float>(y, x, {}));
  EXPECT_FINDING("misaligned: Tanh's destination", Tanh(y[1], x, 8));
  EXPECT_FINDING("pipe-race", Duplicate(x, 2.0F, 64); Log(y, x));
}

TEST(LibraryFindings, TellAKernelThatKeepsDataInTheScratch) {
  EXPECT_FINDING("uninitialized-read", auto kept = bench.Of<uint8_t>(Numbers(4096)); Floor(y, x, kept); Read(kept[4000]));
  EXPECT_FINDING("uninitialized-read", auto kept = Ub<float>(100000, 8); kept.SetValue(0, 1); PipeBarrier<PIPE_ALL>(); Tanh(y, x); Read(kept, 1, 1, 0));
  EXPECT_FINDING("uninitialized-read", Sin<float, true>(y, x); Read(x));
}
// clang-format on

TEST(LibraryFindings, ScratchCutFromALargerBufferEndsWhereTheCallStopsUsingIt) {
  OnBench([](Bench& bench) {
    const auto all = bench.Of<float>(Numbers(4096, 0.5));
    Tanh(all[3000], all, all[64].ReinterpretCast<uint8_t>(), 64);
    ExpectNear(Read(all[3000], 1, 64, 0), Numbers(64, std::tanh(0.5)), 1e-6);
    ExpectNear(Read(all[2000], 1, 64, 0), Numbers(64, 0.5), 0);
  });
}

TEST(LibraryFindings, CallsWorkInCounterModeAndLeaveTheDefaultMask) {
  OnBench([](Bench& bench) {
    const auto x = bench.Of<float>(Numbers(4 * 8, 1));
    const auto sums = bench.Empty<float>(4);
    SetMaskCount();
    Sum(sums, x, {4, 8, 5});
    ExpectNear(Read(sums), Numbers(4, 5), 0);
    EXPECT_FALSE(CoreRegisters().counter_mode);
    EXPECT_EQ(CoreRegisters().mask[0], FULL_MASK);
  });
}

BEGIN_TILING_DATA_DEF(Nested)
TILING_DATA_FIELD_DEF(uint32_t, length);
TILING_DATA_FIELD_DEF_STRUCT(optiling::SoftMaxTiling, softmax);
END_TILING_DATA_DEF

TEST(LibraryHost, ATilingReachesTheKernelsStruct) {
  Nested host;
  host.set_length(7);
  SoftMaxTilingFunc(ge::Shape({2, 3, 64}), 4, 1024, host.softmax);
  EXPECT_EQ(host.softmax.get_srcM(), 6U);
  struct {
    uint32_t length;
    SoftMaxTiling softmax;
  } kernel{};
  ASSERT_EQ(host.GetDataSize(), sizeof(kernel));
  host.SaveToBuffer(&kernel, sizeof(kernel));
  EXPECT_EQ(kernel.length, 7U);
  EXPECT_EQ(kernel.softmax.srcK, 64U);
}

TEST(LibraryHost, AFactorCoversTheMostScratch) {
  uint32_t most = 0;
  uint32_t least = 0;
  uint32_t factor = 0;
  uint32_t extra = 0;
  GetErfMaxMinTmpSize(ge::Shape({3, 1000}), 2, false, most, least);
  GetErfTmpBufferFactorSize(2, factor, extra);
  EXPECT_LT(least, most);
  EXPECT_LE(most, factor * 6000 + extra);
}

}  // namespace
}  // namespace ascsim::test
