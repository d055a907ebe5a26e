#include "native.h"

#define HWY_COMPILE_ONLY_STATIC
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cmath>
#include <vector>

HWY_BEFORE_NAMESPACE();
namespace native {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;

constexpr Floats d;
constexpr size_t kLanes = hn::MaxLanes(d);
constexpr size_t kMostColumns = 8192;
constexpr size_t kPrefetchBytes = 4096;

HWY_INLINE Vector All(float value) { return hn::Set(d, value); }
HWY_INLINE void Prefetch(const void* at, size_t bytes) {
  __builtin_prefetch(static_cast<const char*>(at) + bytes, 0, 2);
}

// 2^x to about 3e-6, with no care for NaN or subnormals: less than the simulator has to do.
HWY_INLINE Vector Exp2(Vector x) {
  const hn::RebindToSigned<Floats> di;
  x = hn::Min(hn::Max(x, All(-125)), All(125));
  const Vector shifted = hn::Add(x, All(0x1.8p23F));
  const Vector r = hn::Sub(x, hn::Sub(shifted, All(0x1.8p23F)));
  Vector series = hn::MulAdd(r, All(0.0013333558F), All(0.0096181291F));
  series = hn::MulAdd(r, hn::MulAdd(r, series, All(0.0555041087F)), All(0.2402265070F));
  series = hn::MulAdd(r, hn::MulAdd(r, series, All(0.6931471806F)), All(1));
  return hn::BitCast(d,
                     hn::Add(hn::BitCast(di, series), hn::ShiftLeft<23>(hn::BitCast(di, shifted))));
}
constexpr float kLog2E = 1.44269504F;

// Folds visit(i, accumulator) over a row, in four chains so that latency does not limit it.
template <typename Visit, typename Join>
HWY_INLINE Vector FoldRow(size_t columns, Vector start, Visit visit, Join join) {
  Vector a = start, b = start, c = start, e = start;
  for (size_t i = 0; i < columns; i += 4 * kLanes) {
    a = visit(i, a);
    b = visit(i + kLanes, b);
    c = visit(i + 2 * kLanes, c);
    e = visit(i + 3 * kLanes, e);
  }
  return join(join(a, b), join(c, e));
}

template <typename Visit>
HWY_INLINE float SumRow(size_t columns, Visit visit) {
  const auto add = [](Vector a, Vector b) HWY_ATTR { return hn::Add(a, b); };
  return hn::GetLane(hn::SumOfLanes(d, FoldRow(columns, All(0), visit, add)));
}

constexpr hn::Rebind<hwy::float16_t, Floats> halves;
constexpr hn::Rebind<uint16_t, Floats> half_bits;

HWY_INLINE Vector LoadHalves(const uint16_t* from) {
  return hn::PromoteTo(d, hn::BitCast(halves, hn::Load(half_bits, from)));
}
HWY_INLINE auto ToHalves(Vector lanes) {
  return hn::BitCast(half_bits, hn::DemoteTo(halves, lanes));
}

// Three rounds of interleaving row i with row i + 4 transpose 8 x 8 elements.
HWY_INLINE void TransposeEight(uint16_t* to, size_t to_stride, const uint16_t* from,
                               size_t from_stride) {
  const hn::FixedTag<uint16_t, 8> eight;
  hn::Vec<decltype(eight)> rows[8], next[8];
#pragma GCC unroll 8
  for (size_t i = 0; i < 8; ++i) rows[i] = hn::Load(eight, from + i * from_stride);
#pragma GCC unroll 3
  for (int round = 0; round < 3; ++round) {
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; ++i) {
      next[2 * i] = hn::InterleaveLower(eight, rows[i], rows[i + 4]);
      next[2 * i + 1] = hn::InterleaveUpper(eight, rows[i], rows[i + 4]);
    }
    std::copy_n(next, 8, rows);
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < 8; ++i) hn::Store(rows[i], eight, to + i * to_stride);
}

constexpr size_t kHead = 64;

// c += a b for matrices of 64 x 64, with half of the registers as sums.
void AddProduct(float* c, const float* a, const float* b) {
  constexpr size_t kHeight = 4;
  constexpr size_t kWidth = kLanes == 16 ? 4 : 2;
  for (size_t row = 0; row < kHead; row += kHeight) {
    for (size_t column = 0; column < kHead; column += kWidth * kLanes) {
      const auto place = [&](size_t i) {
        return c + (row + i / kWidth) * kHead + column + i % kWidth * kLanes;
      };
      Vector sums[kHeight * kWidth];
#pragma GCC unroll 16
      for (size_t i = 0; i < kHeight * kWidth; ++i) sums[i] = hn::Load(d, place(i));
      for (size_t k = 0; k < kHead; ++k) {
#pragma GCC unroll 16
        for (size_t i = 0; i < kHeight * kWidth; ++i) {
          sums[i] = hn::MulAdd(All(a[(row + i / kWidth) * kHead + k]),
                               hn::LoadU(d, b + k * kHead + column + i % kWidth * kLanes), sums[i]);
        }
      }
#pragma GCC unroll 16
      for (size_t i = 0; i < kHeight * kWidth; ++i) hn::Store(sums[i], d, place(i));
    }
  }
}

}  // namespace

void Softmax(float* y, const float* x, size_t rows, size_t columns) {
  HWY_ALIGN float powers[kMostColumns];
  const auto max = [](Vector a, Vector b) HWY_ATTR { return hn::Max(a, b); };
  for (; rows != 0; --rows, x += columns, y += columns) {
    const auto larger = [&](size_t i, Vector most)
                            HWY_ATTR { return max(most, hn::Load(d, x + i)); };
    const Vector shift =
        hn::Mul(hn::MaxOfLanes(d, FoldRow(columns, All(-INFINITY), larger, max)), All(-kLog2E));
    const float sum = SumRow(columns, [&](size_t i, Vector total) HWY_ATTR {
      Prefetch(x + i, columns * sizeof(float));
      const Vector power = Exp2(hn::MulAdd(hn::Load(d, x + i), All(kLog2E), shift));
      hn::Store(power, d, powers + i);
      return hn::Add(total, power);
    });
    for (size_t i = 0; i < columns; i += kLanes) {
      hn::Stream(hn::Mul(hn::Load(d, powers + i), All(1 / sum)), d, y + i);
    }
  }
  hwy::FlushStream();
}

void LayerNorm(float* y, const float* x, const float* gamma, const float* beta, size_t rows,
               size_t columns, float epsilon) {
  for (; rows != 0; --rows, x += columns, y += columns) {
    const float sum = SumRow(columns, [&](size_t i, Vector total)
                                          HWY_ATTR { return hn::Add(total, hn::Load(d, x + i)); });
    const Vector mean = All(sum / columns);
    const float squares = SumRow(columns, [&](size_t i, Vector total) HWY_ATTR {
      const Vector centred = hn::Sub(hn::Load(d, x + i), mean);
      return hn::MulAdd(centred, centred, total);
    });
    const Vector scale = All(1 / std::sqrt(squares / columns + epsilon));
    for (size_t i = 0; i < columns; i += kLanes) {
      Prefetch(x + i, columns * sizeof(float));
      const Vector normal = hn::Mul(hn::Sub(hn::Load(d, x + i), mean), scale);
      hn::Stream(hn::MulAdd(normal, hn::Load(d, gamma + i), hn::Load(d, beta + i)), d, y + i);
    }
  }
  hwy::FlushStream();
}

void Gelu(float* y, const float* x, size_t count) {
  constexpr float kLinear = -1.5957691F * kLog2E;
  for (size_t i = 0; i < count; i += kLanes) {
    Prefetch(x + i, kPrefetchBytes);
    const Vector value = hn::Load(d, x + i);
    const Vector slope = hn::MulAdd(hn::Mul(value, value), All(kLinear * 0.044715F), All(kLinear));
    hn::Stream(hn::Div(value, hn::Add(Exp2(hn::Mul(value, slope)), All(1))), d, y + i);
  }
  hwy::FlushStream();
}

// The product stays in float, which is cheaper than the kernel's rounding to half.
void Quantize(int8_t* y, const uint16_t* x, size_t count, float scale) {
  const auto rounded = [&](size_t i) HWY_ATTR {
    return hn::NearestInt(hn::Mul(LoadHalves(x + i), All(scale)));
  };
  for (size_t first = 0; first < count; first += 64) {
    Prefetch(x + first, kPrefetchBytes);
    Prefetch(x + first + 32, kPrefetchBytes);
#if HWY_ARCH_X86 && HWY_TARGET == HWY_AVX2
    for (size_t i = first; i < first + 64; i += 32) {
      const __m256i mixed =
          _mm256_packs_epi16(_mm256_packs_epi32(rounded(i).raw, rounded(i + 8).raw),
                             _mm256_packs_epi32(rounded(i + 16).raw, rounded(i + 24).raw));
      _mm256_stream_si256(
          reinterpret_cast<__m256i*>(y + i),
          _mm256_permutevar8x32_epi32(mixed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
    }
#else
    const hn::Rebind<int8_t, Floats> bytes;
    alignas(64) int8_t results[64];
#pragma GCC unroll 16
    for (size_t i = 0; i < 64; i += kLanes)
      hn::Store(hn::DemoteTo(bytes, rounded(first + i)), bytes, results + i);
    for (size_t i = 0; i < 64; i += 16) {
      const hn::CappedTag<int8_t, 16> part;
      hn::Stream(hn::Load(part, results + i), part, y + first + i);
    }
#endif
  }
  hwy::FlushStream();
}

void RmsNorm(float* y, const float* x, const float* gamma, size_t rows, size_t columns,
             float epsilon) {
  for (; rows != 0; --rows, x += columns, y += columns) {
    const float squares = SumRow(columns, [&](size_t i, Vector total) HWY_ATTR {
      return hn::MulAdd(hn::Load(d, x + i), hn::Load(d, x + i), total);
    });
    const Vector scale = All(1 / std::sqrt(squares / columns + epsilon));
    for (size_t i = 0; i < columns; i += kLanes) {
      Prefetch(x + i, kPrefetchBytes);
      hn::Stream(hn::Mul(hn::Mul(hn::Load(d, x + i), scale), hn::Load(d, gamma + i)), d, y + i);
    }
  }
  hwy::FlushStream();
}

void SwiGlu(uint16_t* y, const uint16_t* x, size_t rows, size_t columns) {
  for (; rows != 0; --rows, x += 2 * columns, y += columns) {
    for (size_t i = 0; i < columns; i += kLanes) {
      Prefetch(x + 2 * i, 2 * columns * sizeof(*x));
      const Vector gate = LoadHalves(x + i);
      const Vector product = hn::Mul(gate, LoadHalves(x + columns + i));
      hn::Stream(ToHalves(hn::Div(product, hn::Add(Exp2(hn::Mul(gate, All(-kLog2E))), All(1)))),
                 half_bits, y + i);
    }
  }
  hwy::FlushStream();
}

void Transpose(uint16_t* y, size_t y_columns, const uint16_t* x, size_t rows, size_t columns) {
  constexpr size_t kSide = kTransposedRows;
  const hn::CappedTag<uint16_t, 32> line;
  HWY_ALIGN uint16_t turned[kSide * kSide];
  for (size_t row = 0; row < rows; row += kSide) {
    for (size_t column = 0; column < columns; column += kSide) {
      for (size_t i = 0; i < kSide; i += 8) {
        for (size_t j = 0; j < kSide; j += 8) {
          const uint16_t* from = x + (row + i) * columns + column;
          for (size_t k = j / 4; k < j / 4 + 2; ++k)
            Prefetch(from + k / 4 * columns + k % 4 * 32, kSide * sizeof(*x));
          TransposeEight(turned + j * kSide + i, kSide, from + j, columns);
        }
      }
      for (size_t i = 0; i < kSide * kSide; i += hn::Lanes(line))
        hn::Stream(hn::Load(line, turned + i), line,
                   y + (column + i / kSide) * y_columns + row + i % kSide);
    }
  }
  hwy::FlushStream();
}

// The scores are held transposed, so that each query has a lane and nothing crosses lanes.
void Attention(uint16_t* o, const uint16_t* q, size_t queries, const uint16_t* k, const uint16_t* v,
               size_t keys) {
  constexpr size_t kTile = kHead * kHead;
  HWY_ALIGN uint16_t turned[kTile];
  const auto turn = [](uint16_t* to, const uint16_t* from) HWY_ATTR {
    for (size_t i = 0; i < kHead; i += 8) {
      for (size_t j = 0; j < kHead; j += 8)
        TransposeEight(to + j * kHead + i, kHead, from + i * kHead + j, kHead);
    }
  };
  const auto widen = [](float* to, const uint16_t* from, float scale) HWY_ATTR {
    for (size_t i = 0; i < kTile; i += kLanes)
      hn::StoreU(hn::Mul(LoadHalves(from + i), All(scale)), d, to + i);
  };
  std::vector<float> wide_keys(keys * kHead), turned_values(keys * kHead);
  for (size_t at = 0; at < keys * kHead; at += kTile) {
    widen(&wide_keys[at], k + at, 1);
    turn(turned, v + at);
    widen(&turned_values[at], turned, 1);
  }
  for (; queries != 0; queries -= kHead, q += kTile, o += kTile) {
    HWY_ALIGN float turned_queries[kTile], output[kTile] = {}, most[kHead], sum[kHead] = {};
    std::fill_n(most, kHead, -1e30F);
    turn(turned, q);
    widen(turned_queries, turned, kLog2E / 8);
    for (size_t at = 0; at < keys * kHead; at += kTile) {
      HWY_ALIGN float scores[kTile] = {};
      AddProduct(scores, &wide_keys[at], turned_queries);
      for (size_t j = 0; j < kHead; j += kLanes) {
        Vector largest = hn::Load(d, most + j);
        for (size_t i = j; i < kTile; i += kHead)
          largest = hn::Max(largest, hn::Load(d, scores + i));
        const Vector correction = Exp2(hn::Sub(hn::Load(d, most + j), largest));
        Vector total = hn::Mul(hn::Load(d, sum + j), correction);
        for (size_t i = j; i < kTile; i += kHead) {
          const Vector weight = Exp2(hn::Sub(hn::Load(d, scores + i), largest));
          total = hn::Add(total, weight);
          hn::Store(weight, d, scores + i);
          hn::Store(hn::Mul(hn::Load(d, output + i), correction), d, output + i);
        }
        hn::Store(largest, d, most + j);
        hn::Store(total, d, sum + j);
      }
      AddProduct(output, &turned_values[at], scores);
    }
    for (size_t i = 0; i < kTile; i += kLanes) {
      hn::Store(ToHalves(hn::Div(hn::Load(d, output + i), hn::Load(d, sum + i % kHead))), half_bits,
                turned + i);
    }
    turn(o, turned);
  }
}

}  // namespace native
HWY_AFTER_NAMESPACE();
