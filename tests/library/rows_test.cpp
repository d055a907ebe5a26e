// The softmaxes, normalisations and reductions against plain loops in double precision.
#include <cmath>
#include <numeric>

#include "library/bench.h"
#include "tiling/tiling_api.h"

namespace ascsim::test {
namespace {

using namespace AscendC;

struct Grid {
  uint32_t rows, columns, used;

  uint32_t count() const { return rows * columns; }
  ge::Shape shape() const { return ge::Shape({1, rows, columns}); }
  // Combines value(row, column) over the used columns of each row.
  Numbers Sums(const std::function<double(size_t, size_t)>& value) const {
    return Table(rows, 1, [&](size_t row, size_t) {
      double sum = 0;
      for (size_t column = 0; column < used; ++column) sum += value(row, column);
      return sum;
    });
  }
  Numbers Maxima(const Numbers& x) const {
    return Table(rows, 1, [&](size_t row, size_t) {
      return *std::max_element(&x[row * columns], &x[row * columns] + used);
    });
  }
  Numbers Each(const std::function<double(size_t row, size_t index)>& value) const {
    return Table(rows, used,
                 [&](size_t row, size_t column) { return value(row, row * columns + column); });
  }
  template <typename T>
  Numbers Read(const LocalTensor<T>& tensor) const {
    return test::Read(tensor, rows, used, columns);
  }
};

// Short, padded and long rows; more rows than one instruction takes; and rows past the longest
// stride.
constexpr Grid kGrids[] = {{1, 16, 16}, {19, 48, 37}, {9, 336, 330}, {300, 16, 9}, {2, 4176, 4170}};

// Each shape, with the least scratch that the host gives and with more.
void ForEachGrid(const std::function<void(Bench&, const Grid&, uint32_t factor)>& test) {
  for (const Grid& grid : kGrids) {
    for (const uint32_t factor : {1U, grid.columns > 1000 ? 1U : 7U}) {
      SCOPED_TRACE(::testing::Message()
                   << grid.rows << " x " << grid.columns << ", scratch x " << factor);
      OnBench([&](Bench& bench) { test(bench, grid, factor); });
    }
  }
}

Numbers Widened(const Numbers& column, size_t width) {
  return Table(column.size(), width, [&](size_t row, size_t) { return column[row]; });
}

template <typename T>
void TestSoftmaxes(Bench& bench, const Grid& grid, uint32_t factor) {
  constexpr uint32_t kWidth = kBlockBytes / sizeof(T);
  const auto scratch = bench.Scratch(factor * GetSoftMaxMinTmpSize(grid.shape(), sizeof(T), false));
  const SoftMaxShapeInfo shape{grid.rows, grid.columns, grid.rows, grid.used};
  const Numbers x = Random(grid.count(), -4, 4);
  const Numbers max = grid.Maxima(x);
  const Numbers sum =
      grid.Sums([&](size_t r, size_t c) { return std::exp(x[r * grid.columns + c] - max[r]); });
  const Numbers shares =
      grid.Each([&](size_t r, size_t i) { return std::exp(x[i] - max[r]) / sum[r]; });
  const auto src = bench.Of<T>(x);
  const auto dst = bench.Empty<T>(grid.count());
  const auto sums = bench.Empty<T>(grid.rows * kWidth);
  const auto maxima = bench.Empty<T>(grid.rows * kWidth);
  const auto rescale = bench.Empty<T>(grid.rows * kWidth);

  SoftMax<T>(dst, sums, maxima, src, scratch, {}, shape);
  ExpectNear(grid.Read(dst), shares, kTolerance<T>);
  ExpectNear(Read(sums), Widened(sum, kWidth), kTolerance<T>);
  ExpectNear(Read(maxima), Widened(max, kWidth), 0);
  SimpleSoftMax<T>(dst, sums, maxima, src, scratch, {}, shape);
  ExpectNear(grid.Read(dst), shares, kTolerance<T>);
  LogSoftMax<T>(dst, sums, maxima, src, scratch, {}, shape);
  ExpectNear(grid.Read(dst), grid.Each([&](size_t r, size_t i) {
    return std::log10(std::exp(x[i] - max[r]) / sum[r]);
  }),
             kTolerance<T>);

  const Numbers old_max = Random(grid.rows, 2, 6);
  const Numbers old_sum = Random(grid.rows, 1, 9);
  const auto column = [&](const std::function<double(size_t)>& value) {
    return Table(grid.rows, kWidth, [&](size_t row, size_t) { return value(row); });
  };
  const auto top = [&](size_t r) { return std::max(max[r], old_max[r]); };
  const auto carried = [&](size_t r) { return std::exp(old_max[r] - top(r)) * old_sum[r]; };
  const auto total = [&](size_t r) { return sum[r] * std::exp(max[r] - top(r)) + carried(r); };
  const auto in_sums = bench.Of<T>(Widened(old_sum, kWidth));
  const auto in_maxima = bench.Of<T>(Widened(old_max, kWidth));
  SoftmaxFlash<T>(dst, sums, maxima, src, rescale, in_sums, in_maxima, scratch, {}, true, shape);
  ExpectNear(grid.Read(dst),
             grid.Each([&](size_t r, size_t i) { return std::exp(x[i] - top(r)) / total(r); }),
             kTolerance<T>);
  ExpectNear(Read(rescale), column([&](size_t r) { return carried(r) / total(r); }), kTolerance<T>);
  // Everything in place, as attention does it.
  SoftmaxFlashV2<T, true>(src, in_sums, in_maxima, src, rescale, in_sums, in_maxima, scratch, {},
                          shape);
  ExpectNear(grid.Read(src), grid.Each([&](size_t r, size_t i) { return std::exp(x[i] - top(r)); }),
             kTolerance<T>);
  ExpectNear(Read(in_sums), column(total), kTolerance<T>);
  ExpectNear(Read(in_maxima), column(top), 0);
  ExpectNear(Read(rescale), column([&](size_t r) { return carried(r) / old_sum[r]; }),
             kTolerance<T>);
}

TEST(LibrarySoftmax, Forward) {
  ForEachGrid(TestSoftmaxes<float>);
  ForEachGrid(TestSoftmaxes<half>);
}

template <typename T>
void TestSoftmaxGradients(Bench& bench, const Grid& grid, uint32_t factor) {
  constexpr uint32_t kWidth = kBlockBytes / sizeof(T);
  const auto scratch =
      bench.Scratch(factor * GetSoftMaxGradMinTmpSize(grid.shape(), sizeof(T), false, false));
  const SoftMaxShapeInfo shape{grid.rows, grid.columns, grid.rows, grid.used};
  const Numbers y = Random(grid.count(), 0, 0.25);
  const Numbers dy = Random(grid.count(), -1, 1);
  const Numbers sum = grid.Sums(
      [&](size_t r, size_t c) { return y[r * grid.columns + c] * dy[r * grid.columns + c]; });
  const auto src = bench.Of<T>(y);
  const auto gradient = bench.Of<T>(dy);
  const auto sums = bench.Empty<T>(grid.rows * kWidth);
  SoftmaxGradFront<T>(sums, gradient, src, scratch, {}, shape);
  ExpectNear(Read(sums), Widened(sum, kWidth), kTolerance<T>);
  SoftmaxGrad<T>(src, gradient, src, scratch, {}, false, shape);
  ExpectNear(grid.Read(src), grid.Each([&](size_t r, size_t i) { return (dy[i] - sum[r]) * y[i]; }),
             kTolerance<T>);
}

TEST(LibrarySoftmax, Gradients) {
  ForEachGrid(TestSoftmaxGradients<float>);
  ForEachGrid(TestSoftmaxGradients<half>);
}

constexpr SoftmaxConfig kPacked{false, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};

TEST(LibrarySoftmax, OtherLayouts) {
  OnBench([](Bench& bench) {
    const Grid grid{16, 96, 96};
    const Numbers x = Random(grid.count(), -4, 4);
    const Numbers max = grid.Maxima(x);
    const Numbers sum =
        grid.Sums([&](size_t r, size_t c) { return std::exp(x[r * 96 + c] - max[r]); });
    const Numbers shares =
        grid.Each([&](size_t r, size_t i) { return std::exp(x[i] - max[r]) / sum[r]; });
    const auto to_nz = [](const Numbers& nd) {
      return Table(6 * 16, 16,
                   [&](size_t r, size_t c) { return nd[r % 16 * 96 + r / 16 * 16 + c]; });
    };
    const SoftMaxShapeInfo shape{16, 96, 16, 96};
    const auto sums = bench.Empty<float>(16 * 8);
    const auto maxima = bench.Empty<float>(16 * 8);
    const auto floats = bench.Of<float>(to_nz(x));
    SoftMax<float, false, false, true>(floats, sums, maxima, floats, {}, shape);
    ExpectNear(Read(floats), to_nz(shares), kTolerance<float>);
    const auto halves = bench.Of<half>(to_nz(x));
    SoftMax<half, false, false, true>(halves, sums, maxima, halves, {}, shape);
    ExpectNear(Read(halves), to_nz(shares), kTolerance<half>);
    ExpectNear(Read(sums), Widened(sum, 8), kTolerance<float>);

    EXPECT_FALSE((AdjustSoftMaxRes<half, float, true>(halves, maxima, ScalarBits(9.0F), 7, shape)));
    EXPECT_TRUE(
        (AdjustSoftMaxRes<half, float, true>(halves, maxima, ScalarBits<float>(max[3]), 7, shape)));
    ExpectNear(
        Read(halves),
        to_nz(grid.Each([&](size_t r, size_t i) { return max[r] == max[3] ? 7 : shares[i]; })),
        kTolerance<half>);

    // The shape comes from the tensor.
    const uint32_t dimensions[] = {2, 8, 96};
    auto plain = bench.Of<float>(x);
    plain.SetShapeInfo({3, dimensions});
    SoftMax<float>(floats, plain, {});
    ExpectNear(Read(floats), shares, kTolerance<float>);

    const auto own = bench.Empty<float>(16);
    const auto rescale = bench.Empty<float>(16);
    const auto old_sums = bench.Of<float>(Numbers(16, 2));
    const auto old_maxima = bench.Of<float>(Numbers(16, 5));
    SoftmaxFlashV2<float, true, false, false, false, kPacked>(
        floats, own, old_sums, old_maxima, plain, rescale, old_sums, old_maxima, {}, shape);
    ExpectNear(Read(own), max, 0);
    ExpectNear(Read(rescale), Numbers(16, 1), 0);
    ExpectNear(Read(old_sums),
               Table(16, 1, [&](size_t r, size_t) { return 2 + sum[r] * std::exp(max[r] - 5); }),
               kTolerance<float>);
  });
}

TEST(LibrarySoftmax, FlashV3) {
  OnBench([](Bench& bench) {
    const Grid grid{8, 640, 640};
    constexpr double kWeight = 0.9375 / (1 - 0.9375);
    Numbers x = Random(grid.count(), -1, 1);
    const auto src = bench.Of<half>(x);
    const Numbers mean = grid.Sums([&](size_t r, size_t c) { return x[r * 640 + c] / 640; });
    const Numbers local = Table(8, 8, [&](size_t r, size_t segment) {
      return grid.Sums([&](size_t row, size_t c) {
        return (c < 512 ? c / 64 : c % 64 / 8) == segment ? x[row * 640 + c] / 80 : 0;
      })[r];
    });
    x = grid.Each([&](size_t r, size_t i) {
      return x[i] - (mean[r] - local[r * 8 + i % 640 / 80]) * kWeight;
    });
    const Numbers max = grid.Maxima(x);
    // The earlier two rounds had a mean of 0, a maximum of 3 and a sum of 2.
    const auto moved = [&](size_t r) { return mean[r] * 2 / 3 * kWeight; };
    const auto old_max = [&](size_t r) { return 3 - mean[r] / 3 * kWeight; };
    const auto top = [&](size_t r) { return std::max(max[r] + moved(r), old_max(r)); };
    const Numbers powers =
        grid.Each([&](size_t r, size_t i) { return std::exp(x[i] - top(r) + moved(r)); });
    const Numbers sum = grid.Sums([&](size_t r, size_t c) { return powers[r * 640 + c]; });
    const auto means = bench.Of<float>(Numbers(64, 0));
    const auto maxima = bench.Of<float>(Numbers(64, 3));
    const auto sums = bench.Of<float>(Numbers(64, 2));
    uint32_t most = 0;
    uint32_t least = 0;
    GetSoftMaxFlashV3MaxMinTmpSize(grid.shape(), 2, 4, most, least, true);
    SoftmaxFlashV3<half, float, true>(src, means, sums, maxima, src, bench.Empty<half>(128), means,
                                      sums, maxima, bench.Scratch(least), {},
                                      {8, 640, 8, 640, 3, 8, 0.9375F});
    ExpectNear(Read(src), powers, kTolerance<half>);
    ExpectNear(Read(means), Table(8, 8, [&](size_t r, size_t) { return mean[r] / 3; }),
               kTolerance<float>);
    ExpectNear(
        Read(sums),
        Table(8, 8, [&](size_t r, size_t) { return sum[r] + 2 * std::exp(old_max(r) - top(r)); }),
        kTolerance<float>);
  });
}

constexpr double kEpsilon = 1.0 / 1024;

struct Statistics {
  Statistics(const Grid& grid, const Numbers& x)
      : mean(grid.Sums([&](size_t r, size_t c) { return x[r * grid.columns + c] / grid.used; })),
        variance(grid.Sums([&](size_t r, size_t c) {
          return std::pow(x[r * grid.columns + c] - mean[r], 2) / grid.used;
        })) {}
  double Scale(size_t row) const { return 1 / std::sqrt(variance[row] + kEpsilon); }
  double Normalized(size_t row, double value) const { return (value - mean[row]) * Scale(row); }

  Numbers mean, variance;
};

template <typename T>
void TestRowNorms(Bench& bench, const Grid& grid, uint32_t factor) {
  const ge::Shape original({1, grid.rows, grid.used});
  uint32_t most = 0;
  uint32_t least = 0;
  GetLayerNormMaxMinTmpSize(grid.shape(), sizeof(T), false, most, least);
  const auto scratch = bench.Scratch(factor * least);
  const Numbers x = Random(grid.count(), -2, 4);
  const Numbers g = Random(grid.columns, -1, 1);
  const Numbers b = Random(grid.columns, -1, 1);
  const Statistics of(grid, x);
  const Numbers y = grid.Each([&](size_t r, size_t i) {
    return of.Normalized(r, x[i]) * g[i % grid.columns] + b[i % grid.columns];
  });
  const auto src = bench.Of<T>(x);
  const auto gamma = bench.Of<T>(g);
  const auto beta = bench.Of<T>(b);
  const auto dst = bench.Empty<T>(grid.count());
  const auto mean = bench.Empty<T>(grid.rows);
  const auto variance = bench.Empty<T>(grid.rows);

  RmsNormTiling rms;
  ASSERT_TRUE(GetRmsNormTilingInfo(grid.shape(), original, least, sizeof(T), rms));
  RmsNorm(dst, src, gamma, scratch, T(kEpsilon), rms);
  ExpectNear(grid.Read(dst), grid.Each([&](size_t r, size_t i) {
    return x[i] / std::sqrt(of.variance[r] + of.mean[r] * of.mean[r] + kEpsilon) *
           g[i % grid.columns];
  }),
             kTolerance<T>);

  // Twice x, less x.
  DeepNormTiling deep;
  ASSERT_TRUE(GetDeepNormTilingInfo(grid.shape(), original, least, sizeof(T), false, false, deep));
  Muls(dst, src, T(-1), grid.count());
  PipeBarrier<PIPE_V>();
  DeepNorm(dst, mean, variance, src, dst, beta, gamma, scratch, T(2), T(kEpsilon), deep);
  ExpectNear(grid.Read(dst), y, kTolerance<T>);
  ExpectNear(Read(variance), of.variance, kTolerance<T>);

  const auto float_mean = bench.Empty<float>(grid.rows);
  const auto scale = bench.Empty<float>(grid.rows);
  const Numbers scales = Table(grid.rows, 1, [&](size_t r, size_t) { return of.Scale(r); });
  LayerNorm<T, T>(dst, float_mean, scale, src, gamma, beta, kEpsilon, scratch,
                  {grid.rows, grid.used, grid.columns}, {});
  ExpectNear(grid.Read(dst), y, kTolerance<T>);
  ExpectNear(Read(scale), scales, kTolerance<float>);
  Normalize<T, T>(dst, scale, float_mean, bench.Of<float>(of.variance), src, gamma, beta, scratch,
                  kEpsilon, {grid.rows, grid.used, grid.columns});
  ExpectNear(grid.Read(dst), y, kTolerance<T>);
  ExpectNear(Read(scale), scales, kTolerance<float>);

  LayerNormTiling layer;
  GetLayerNormNDTilingInfo(ge::Shape({1, grid.rows, grid.columns, grid.used}), least, sizeof(T),
                           false, layer);
  LayerNorm(src, mean, variance, src, gamma, beta, scratch, T(kEpsilon), layer);
  ExpectNear(grid.Read(src), y, kTolerance<T>);
  ExpectNear(Read(mean), of.mean, kTolerance<T>);
  ExpectNear(Read(variance), of.variance, kTolerance<T>);
}

TEST(LibraryNorm, AlongRows) {
  ForEachGrid(TestRowNorms<float>);
  ForEachGrid(TestRowNorms<half>);
}

template <typename T>
void TestNormGradients(Bench& bench, const Grid& grid, uint32_t factor) {
  if (grid.columns > 1000) return;  // Five such matrices do not fit.
  const ge::Shape shape({1, grid.rows, grid.columns, grid.used});
  uint32_t most = 0;
  uint32_t least = 0;
  GetLayerNormGradMaxMinTmpSize(shape, sizeof(T), false, most, least);
  const auto scratch = bench.Scratch(factor * least);
  const Numbers x = Random(grid.count(), -2, 2);
  const Numbers dy = Random(grid.count(), -1, 1);
  const Numbers g = Random(grid.columns, -1, 1);
  const Numbers mean = Random(grid.rows, -0.25, 0.25);
  const Numbers variance = Random(grid.rows, 1, 2);
  // The reference's formulas.
  const auto scale = [&](size_t r) { return std::pow(variance[r] + kEpsilon, -0.5); };
  const auto centred = [&](size_t r, size_t c) { return x[r * grid.columns + c] - mean[r]; };
  const auto scaled = [&](size_t r, size_t c) { return dy[r * grid.columns + c] * g[c]; };
  const Numbers by_variance = grid.Sums([&](size_t r, size_t c) {
    return -0.5 * scaled(r, c) * centred(r, c) * std::pow(scale(r), 3);
  });
  const Numbers by_mean = grid.Sums([&](size_t r, size_t c) {
    return -scaled(r, c) * scale(r) - 2 * by_variance[r] * centred(r, c) / grid.used;
  });
  const auto dx = bench.Empty<T>(grid.count());
  const auto normalized = bench.Empty<T>(grid.count());
  const auto gradient = bench.Of<T>(dy);
  LayerNormGradTiling tiling;
  GetLayerNormGradNDTilingInfo(shape, least, sizeof(T), false, tiling);
  LayerNormGrad(dx, normalized, gradient, bench.Of<T>(x), bench.Of<T>(variance), bench.Of<T>(mean),
                bench.Of<T>(g), scratch, T(kEpsilon), tiling);
  ExpectNear(grid.Read(dx),
             Table(grid.rows, grid.used,
                   [&](size_t r, size_t c) {
                     return scaled(r, c) * scale(r) +
                            (2 * by_variance[r] * centred(r, c) + by_mean[r]) / grid.used;
                   }),
             kTolerance<T>);
  ExpectNear(
      grid.Read(normalized),
      Table(grid.rows, grid.used, [&](size_t r, size_t c) { return centred(r, c) * scale(r); }),
      kTolerance<T>);

  LayerNormGradBetaTiling weights;
  GetLayerNormGradBetaNDTilingInfo(shape, least, sizeof(T), false, weights);
  GetLayerNormGradBetaMaxMinTmpSize(shape, sizeof(T), false, most, least);
  const auto by_gamma = bench.Empty<T>(grid.columns);
  const auto by_beta = bench.Empty<T>(grid.columns);
  LayerNormGradBeta(by_gamma, by_beta, bench.Of<T>(x), gradient, bench.Scratch(factor * least),
                    weights);
  const Grid turned{grid.columns, grid.rows, grid.rows};
  ExpectNear(Read(by_beta),
             turned.Sums([&](size_t c, size_t r) { return dy[r * grid.columns + c]; }),
             kTolerance<T>);
  ExpectNear(Read(by_gamma), turned.Sums([&](size_t c, size_t r) {
    return dy[r * grid.columns + c] * x[r * grid.columns + c];
  }),
             kTolerance<T>);
}

TEST(LibraryNorm, Gradients) {
  ForEachGrid(TestNormGradients<float>);
  ForEachGrid(TestNormGradients<half>);
}

template <typename T>
void TestBatchesAndGroups(Bench& bench) {
  uint32_t most = 0;
  uint32_t least = 0;
  const Numbers x = Random(12 * 208, -2, 4);
  const Numbers g = Random(12, -1, 1);
  const Numbers b = Random(12, -1, 1);
  const auto src = bench.Of<T>(x);
  const auto dst = bench.Empty<T>(x.size());
  const auto mean = bench.Empty<T>(208);
  const auto variance = bench.Empty<T>(208);

  const ge::Shape batches({12, 13, 16});
  BatchNormTiling batch;
  GetBatchNormMaxMinTmpSize(batches, batches, sizeof(T), false, most, least);
  ASSERT_TRUE(GetBatchNormNDTilingInfo(batches, batches, least, sizeof(T), false, batch));
  BatchNorm(dst, mean, variance, src, bench.Of<T>(g), bench.Of<T>(b), bench.Scratch(least),
            T(kEpsilon), batch);
  const Statistics columns({208, 12, 12},
                           Table(208, 12, [&](size_t c, size_t r) { return x[r * 208 + c]; }));
  ExpectNear(Read(dst),
             Table(12, 208,
                   [&](size_t r, size_t c) {
                     return columns.Normalized(c, x[r * 208 + c]) * g[r] + b[r];
                   }),
             kTolerance<T>);
  ExpectNear(Read(mean), columns.mean, kTolerance<T>);
  ExpectNear(Read(variance), columns.variance, kTolerance<T>);

  // Two images of six channels, in two groups; 203 pixels are padded to 208.
  const ge::Shape images({2, 6, 7, 29});
  GroupNormTiling group;
  GetGroupNormMaxMinTmpSize(images, sizeof(T), false, 2, most, least);
  GetGroupNormNDTilingInfo(images, least, sizeof(T), false, 2, group);
  GroupNorm(dst, mean, variance, src, bench.Of<T>(g), bench.Of<T>(b), bench.Scratch(least),
            T(kEpsilon), group);
  const Grid channels{12, 208, 203};
  const Statistics groups({4, 609, 609}, channels.Each([&](size_t, size_t i) { return x[i]; }));
  ExpectNear(channels.Read(dst), channels.Each([&](size_t r, size_t i) {
    return groups.Normalized(r / 3, x[i]) * g[r % 6] + b[r % 6];
  }),
             kTolerance<T>);
  ExpectNear(Read(mean, 1, 4, 0), groups.mean, kTolerance<T>);
  ExpectNear(Read(variance, 1, 4, 0), groups.variance, kTolerance<T>);
}

TEST(LibraryNorm, BatchesAndGroups) {
  OnBench(TestBatchesAndGroups<float>);
  OnBench(TestBatchesAndGroups<half>);
}

constexpr WelfordUpdateConfig kKeepRest{true};

TEST(LibraryNorm, WelfordGivesTheMomentsOfAllSamples) {
  OnBench([](Bench& bench) {
    // Three whole rounds of 160, and a tail of 37.
    const Numbers x = Random(3 * 160 + 37, -2, 6);
    const Statistics of({1, 517, 517}, x);
    const auto src = bench.Of<half>(x);
    const LocalTensor<float> means[] = {bench.Of<float>(Numbers(160)), bench.Empty<float>(160)};
    const LocalTensor<float> squares[] = {bench.Of<float>(Numbers(160)), bench.Empty<float>(160)};
    const auto scratch = bench.Scratch(512);
    for (uint32_t i = 0; i < 4; ++i) {
      WelfordUpdate<half, float, false, kKeepRest>(
          means[1 - i % 2], squares[1 - i % 2], means[i % 2], squares[i % 2], src[i * 160], scratch,
          {1, 160, i < 3 ? 160U : 37U, 1.0F / (i + 1)});
    }
    const auto mean = bench.Empty<float>(1);
    const auto variance = bench.Empty<float>(1);
    const WelfordFinalizePara para{4, 160, 4, 37, 3, 123, 1.0F / 160, 1.0F / 517};
    const auto counts =
        bench.Of<int32_t>(Table(1, 160, [](size_t, size_t i) { return i < 37 ? 4 : 3; }));
    for (const bool counted : {false, true}) {
      counted ? WelfordFinalize(mean, variance, means[0], squares[0], counts, scratch, para)
              : WelfordFinalize(mean, variance, means[0], squares[0], scratch, para);
      ExpectNear(Read(mean), of.mean, kTolerance<float>);
      ExpectNear(Read(variance), of.variance, kTolerance<float>);
    }
  });
}

// One result for each row, and then one for each column.
Numbers FoldBothWays(const Grid& grid, const Numbers& x, double (*fold)(double, double)) {
  Numbers results(grid.rows + grid.used);
  for (size_t r = 0; r < grid.rows; ++r) {
    for (size_t c = 0; c < grid.used; ++c) {
      const double value = x[r * grid.columns + c];
      results[r] = c == 0 ? value : fold(results[r], value);
      results[grid.rows + c] = r == 0 ? value : fold(results[grid.rows + c], value);
    }
  }
  return results;
}

template <typename T>
Numbers Joined(const LocalTensor<T>& first, const LocalTensor<T>& second) {
  Numbers both = Read(first);
  for (const double value : Read(second)) both.push_back(value);
  return both;
}

#define REDUCE_BOTH_WAYS(Name, T, x)                                              \
  [&] {                                                                           \
    const auto src = bench.Of<T>(x);                                              \
    const auto by_row = bench.Empty<T>(grid.rows);                                \
    const auto by_column = bench.Empty<T>(grid.used);                             \
    Name<T, Pattern::Reduce::RA>(by_column, src, scratch, shape, true);           \
    factor == 1 ? Name<T, Pattern::Reduce::AR>(by_row, src, scratch, shape, true) \
                : Name<T, Pattern::Reduce::AR, true>(by_row, src, shape, true);   \
    return Joined(by_row, by_column);                                             \
  }()

double Plus(double a, double b) { return a + b; }
double Times(double a, double b) { return a * b; }
double Larger(double a, double b) { return std::max(a, b); }
double Smaller(double a, double b) { return std::min(a, b); }

TEST(LibraryReduce, AlongEitherAxis) {
  for (int call = 0; call < 3; ++call) {
    ForEachGrid([&](Bench& bench, Grid grid, uint32_t factor) {
      const uint32_t shape[] = {grid.rows, grid.used};
      uint32_t most = 0;
      uint32_t least = 0;
      GetReduceSumMaxMinTmpSize(grid.shape(), ge::DT_FLOAT, ReducePattern::AR, true, false, most,
                                least);
      const auto scratch = bench.Scratch(least);
      grid.columns = RoundUp(grid.used, call == 0 ? 8 : call == 1 ? 16 : 32);
      const Numbers x = Random(grid.count(), -4, 4);
      if (call == 0) {
        Numbers sums = FoldBothWays(grid, x, Plus);
        ExpectNear(REDUCE_BOTH_WAYS(ReduceSum, float, x), sums, 0);
        for (size_t i = 0; i < sums.size(); ++i) sums[i] /= i < grid.rows ? grid.used : grid.rows;
        ExpectNear(REDUCE_BOTH_WAYS(ReduceMean, float, x), sums, kTolerance<float>);
        const Numbers factors = Table(1, grid.count(), [&](size_t, size_t i) {
          return x[i] > 3.9 ? 2 : x[i] < -3.9 ? 0.5 : x[i] < 0 ? -1 : 1;
        });
        ExpectNear(REDUCE_BOTH_WAYS(ReduceProd, float, factors), FoldBothWays(grid, factors, Times),
                   0);
      } else if (call == 1) {
        ExpectNear(REDUCE_BOTH_WAYS(ReduceMax, half, x), FoldBothWays(grid, x, Larger), 0);
        ExpectNear(REDUCE_BOTH_WAYS(ReduceMin, half, x), FoldBothWays(grid, x, Smaller), 0);
      } else {
        const Numbers few = Table(1, grid.count(), [&](size_t, size_t i) { return x[i] > 3.9; });
        const Numbers many = Table(1, grid.count(), [&](size_t, size_t i) { return 1 - few[i]; });
        ExpectNear(REDUCE_BOTH_WAYS(ReduceAny, uint8_t, few), FoldBothWays(grid, few, Larger), 0);
        ExpectNear(REDUCE_BOTH_WAYS(ReduceAll, uint8_t, many), FoldBothWays(grid, many, Smaller),
                   0);
      }
    });
  }
}

constexpr CumSumConfig kDownColumns{false, false, true};

template <typename T>
void TestSums(Bench& bench, const Grid& grid, uint32_t factor) {
  uint32_t most = 0;
  uint32_t least = 0;
  // Small whole numbers, whose sums are exact even in half.
  const Numbers x = Random(grid.count(), -2, 2, 1);
  const auto src = bench.Of<T>(x);
  const auto results = bench.Empty<T>(grid.rows);
  GetSumMaxMinTmpSize(grid.used, sizeof(T), false, most, least);
  Sum(results, src, bench.Scratch(least), {grid.rows, grid.columns, grid.used});
  ExpectNear(Read(results), grid.Sums([&](size_t r, size_t c) { return x[r * grid.columns + c]; }),
             0);
  const Numbers means =
      grid.Sums([&](size_t r, size_t c) { return x[r * grid.columns + c] / grid.used; });
  Mean(results, src, {grid.rows, grid.columns, grid.used});
  ExpectNear(Read(results), means, kTolerance<T>);
  GetMeanMaxMinTmpSize(grid.used, sizeof(T), sizeof(float), false, most, least);
  Mean<T, float>(results, src, bench.Scratch(least), {grid.rows, grid.columns, grid.used});
  ExpectNear(Read(results), means, kTolerance<T>);

  GetCumSumMaxMinTmpSize(grid.shape(), sizeof(T), true, false, most, least);
  const auto scratch = bench.Scratch(factor * least);
  const auto dst = bench.Empty<T>(grid.count());
  const auto last = bench.Empty<T>(grid.columns);
  Numbers across = x;
  Numbers down = x;
  for (size_t i = 0; i < x.size(); ++i) {
    if (i % grid.columns != 0) across[i] += across[i - 1];
    if (i >= grid.columns) down[i] += down[i - grid.columns];
  }
  CumSum(dst, last, src, scratch, {grid.rows, grid.columns});
  ExpectNear(Read(dst), across, 0);
  CumSum<T, kDownColumns>(dst, last, src, scratch, {grid.rows, grid.columns});
  ExpectNear(Read(dst), down, 0);
  ExpectNear(Read(last), {down.end() - grid.columns, down.end()}, 0);
}

TEST(LibraryReduce, SumsMeansAndRunningSums) {
  ForEachGrid(TestSums<float>);
  ForEachGrid(TestSums<half>);
}

TEST(LibraryReduce, RowsOfMoreThan255Repeats) {
  OnBench([](Bench& bench) {
    const Numbers x = Random(20003, -4, 4, 1);
    const auto sum = bench.Empty<float>(1);
    const uint32_t shape[] = {1, 20003};
    ReduceSum<float, Pattern::Reduce::AR, true>(sum, bench.Of<float>(x), shape, true);
    ExpectNear(Read(sum), {std::accumulate(x.begin(), x.end(), 0.0)}, 0);
  });
}

TEST(LibraryReduce, XorSumSaturates) {
  OnBench([](Bench& bench) {
    const auto sum = bench.Empty<int16_t>(1);
    const auto fives = bench.Of<int16_t>(Numbers(999, 5));
    ReduceXorSum(sum, fives, bench.Of<int16_t>(Numbers(999, 3)), bench.Scratch(1024), 999);
    ExpectNear(Read(sum), {999 * 6}, 0);
    ReduceXorSum(sum, fives, bench.Of<int16_t>(Numbers(999, -300)), 999);
    ExpectNear(Read(sum), {-32768}, 0);
  });
}

}  // namespace
}  // namespace ascsim::test
