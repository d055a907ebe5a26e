#include "native.h"

#define HWY_COMPILE_ONLY_STATIC
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <cmath>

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
  const hn::Rebind<hwy::float16_t, Floats> halves;
  const auto rounded = [&](size_t i) HWY_ATTR {
    const auto* from = reinterpret_cast<const hwy::float16_t*>(x + i);
    return hn::NearestInt(hn::Mul(hn::PromoteTo(d, hn::Load(halves, from)), All(scale)));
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

}  // namespace native
HWY_AFTER_NAMESPACE();
