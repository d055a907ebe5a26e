#include "exec/simd/matrix.h"

#include <cmath>
#include <vector>

#include "exec/simd/arm_names.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exec/simd/matrix.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "exec/simd/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {
namespace {

constexpr size_t kSide = 16;
constexpr size_t kLineBytes = 32;
constexpr size_t kPanelColumns = 2 * kSide;
// So many products of int8_t add up exactly in a float.
constexpr size_t kExactTerms = 1024;

using Floats = hn::CappedTag<float, kSide>;
constexpr size_t kLanes = hn::MaxLanes(Floats());
// Half of the vector registers hold sums.
constexpr size_t kBlockRows = kLanes == kSide ? 8 : 4;

// Interleaving the two halves of a matrix moves the top bit of each element's row number to the
// bottom of its index. Doing so once for each such bit transposes it.
template <size_t kRows, size_t kCount, typename T>
HWY_INLINE void Transpose(T* dst, const T* src) {
  const hn::CappedTag<T, kCount / 2> d;
  HWY_ALIGN T next[kCount];
  T* out = kRows == 2 ? dst : next;
#pragma GCC unroll 8
  for (size_t i = 0; i < kCount / 2; i += hn::MaxLanes(d))
    hn::StoreInterleaved2(hn::LoadU(d, src + i), hn::LoadU(d, src + kCount / 2 + i), d,
                          out + 2 * i);
  if constexpr (kRows > 2) Transpose<kRows / 2, kCount>(dst, next);
}

template <size_t kRows, size_t kBytes, typename T>
HWY_NOINLINE void TransposeAs(void* dst, const void* src) {
  Transpose<kRows, kBytes / sizeof(T)>(static_cast<T*>(dst), static_cast<const T*>(src));
}

template <typename T, size_t kCount>
HWY_INLINE void Widen(float* dst, const uint8_t* src) {
  const hn::CappedTag<float, std::min(kCount, kSide)> d;
  for (size_t i = 0; i < kCount; i += hn::MaxLanes(d)) {
    using Stored = typename Element<T>::Stored;
    const auto stored =
        hn::LoadU(hn::Rebind<Stored, decltype(d)>(), reinterpret_cast<const Stored*>(src) + i);
    if constexpr (std::is_same_v<T, int8_t>) {
      hn::StoreU(hn::ConvertTo(d, hn::PromoteTo(hn::RebindToSigned<decltype(d)>(), stored)), d,
                 dst + i);
    } else {
      hn::StoreU(Element<T>::Widen(d, stored), d, dst + i);
    }
  }
}

// Row-major floats.
template <typename T>
void WidenA(const TileProduct& product, float* dst, size_t pitch) {
  constexpr size_t kWidth = kLineBytes / sizeof(T);
  for (size_t row = 0; row < product.rows; ++row) {
    const uint8_t* src =
        product.a.data + row / kSide * product.a.line_stride + row % kSide * kLineBytes;
    for (size_t k = 0; k < product.k; k += kWidth, src += product.a.k_stride)
      Widen<T, kWidth>(dst + row * pitch + k, src);
  }
}

// One strip, with 16 floats for each k.
template <typename T>
void WidenB(const TileProduct& product, size_t strip, float* dst) {
  constexpr size_t kWidth = kLineBytes / sizeof(T);
  const uint8_t* src = product.b.data + strip * product.b.line_stride;
  for (size_t k = 0; k < product.k; k += kWidth, src += product.b.k_stride) {
    HWY_ALIGN uint8_t turned[kSide * kLineBytes];
    TransposeAs<kSide, sizeof(turned), hwy::UnsignedFromSize<sizeof(T)>>(turned, src);
    Widen<T, kSide * kWidth>(dst + k * kSide, turned);
  }
}

// Values in strips of 16 columns. A stride of 0 repeats them.
struct Strips {
  const float* first;
  size_t row_stride;
  size_t strip_stride;

  const float* At(size_t row, size_t column) const {
    return first + row * row_stride + column / kSide * strip_stride + column % kSide;
  }
};

// Some rows of A times up to two strips of B.
struct Panel {
  Strips sums;
  Strips start;
  const float* a;
  size_t a_pitch;
  Strips b;
  size_t k;
  bool integers;
  bool exact;  // Every product fits a float, so it needs no fusing.
};

template <class V>
HWY_INLINE V AddSaturated(V start, V sum) {
  const hn::RebindToSigned<Floats> di;
  const auto a = hn::BitCast(di, start);
  const auto b = hn::ConvertTo(di, sum);
  const auto wrapped = hn::Add(a, b);
  const auto overflowed = hn::Lt(hn::AndNot(hn::Xor(a, b), hn::Xor(a, wrapped)), hn::Zero(di));
  const auto limit = hn::Xor(hn::ShiftRight<31>(a), hn::Set(di, INT32_MAX));
  return hn::BitCast(Floats(), hn::IfThenElse(overflowed, limit, wrapped));
}

template <size_t kRows, size_t kVectors>
HWY_NOINLINE void MultiplyBlock(const Panel& panel, size_t row, size_t column) {
  const Floats d;
  hn::Vec<Floats> sums[kRows * kVectors];
  const auto at = [&](const Strips& strips, size_t i) {
    return strips.At(row + i / kVectors, column + i % kVectors * kLanes);
  };
#pragma GCC unroll 16
  for (size_t i = 0; i < kRows * kVectors; ++i)
    sums[i] = panel.integers ? hn::Zero(d) : hn::LoadU(d, at(panel.start, i));
  const float* a = panel.a + row * panel.a_pitch;
  const float* b[] = {panel.b.At(0, column), panel.b.At(0, column + (kVectors - 1) * kLanes)};
  for (size_t k = 0; k < panel.k; ++k) {
#pragma GCC unroll 16
    for (size_t i = 0; i < kRows * kVectors; ++i) {
      sums[i] = hn::MulAdd(hn::Set(d, a[i / kVectors * panel.a_pitch + k]),
                           hn::LoadU(d, b[i % kVectors] + k * kSide), sums[i]);
    }
  }
  const Panel after = panel;  // Stores could otherwise be taken to change it.
#pragma GCC unroll 16
  for (size_t i = 0; i < kRows * kVectors; ++i) {
    hn::StoreU(after.integers ? AddSaturated(hn::LoadU(d, at(after.start, i)), sums[i])
                              : hn::IfThenElse(hn::Eq(sums[i], sums[i]), sums[i], hn::Set(d, NAN)),
               d, const_cast<float*>(at(after.sums, i)));
  }
}

// For processors whose vector unit cannot fuse.
void MultiplyOneByOne(const Panel& panel, size_t rows, size_t columns) {
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < columns; ++column) {
      float sum = *panel.start.At(row, column);
      for (size_t k = 0; k < panel.k; ++k)
        sum = std::fma(panel.a[row * panel.a_pitch + k], *panel.b.At(k, column), sum);
      *const_cast<float*>(panel.sums.At(row, column)) = std::isnan(sum) ? NAN : sum;
    }
  }
}

void MultiplyPanel(const Panel& panel, size_t rows, size_t columns) {
  if (!HWY_NATIVE_FMA && !panel.exact) return MultiplyOneByOne(panel, rows, columns);
  for (size_t column = 0; column < columns;) {
    const bool pair = rows != 1 && column + 2 * kLanes <= columns;
    if (rows == 1) MultiplyBlock<1, 1>(panel, 0, column);
    for (size_t row = 0; row + kBlockRows <= rows; row += kBlockRows) {
      if (kLanes < kSide || pair) {
        MultiplyBlock<kBlockRows, 2>(panel, row, column);
      } else {
        MultiplyBlock<kBlockRows, 1>(panel, row, column);
      }
    }
    column += pair ? 2 * kLanes : kLanes;
  }
}

struct Wideners {
  void (*a)(const TileProduct&, float*, size_t);
  void (*b)(const TileProduct&, size_t, float*);
};

Wideners WidenersOf(DType type) {
  if (type == DType::kInt8) return {WidenA<int8_t>, WidenB<int8_t>};
  if (type == DType::kHalf) return {WidenA<half>, WidenB<half>};
  if (type == DType::kBfloat16) return {WidenA<bfloat16_t>, WidenB<bfloat16_t>};
  return {WidenA<float>, WidenB<float>};
}

template <typename T>
void NarrowAs(float* values, size_t count, bool saturate) {
  const Floats d;
  const auto largest = hn::Set(d, Element<T>::kLargest);
  for (size_t i = 0; i < count; i += kLanes) {
    auto lanes = hn::LoadU(d, values + i);
    if (saturate)
      lanes = hn::IfThenElseZero(hn::Eq(lanes, lanes), hn::Clamp(lanes, hn::Neg(largest), largest));
    hn::StoreU(Element<T>::Narrow(d, lanes), hn::Rebind<uint16_t, Floats>(),
               reinterpret_cast<uint16_t*>(values) + i);
  }
}

}  // namespace

void MultiplyOnTarget(const TileProduct& product, float* scratch, size_t pitch) {
  static constexpr float kZeros[kSide] = {};
  const Wideners widen = WidenersOf(product.type);
  const bool integers = product.type == DType::kInt8;
  const size_t sums_stride = std::max(product.rows, kSide) * kSide;
  float* a = scratch + kPanelColumns * pitch;
  widen.a(product, a, pitch);
  for (size_t column = 0; column < product.columns; column += kPanelColumns) {
    const size_t columns = std::min(kPanelColumns, product.columns - column);
    for (size_t i = 0; i < columns; i += kSide)
      widen.b(product, (column + i) / kSide, scratch + i * pitch);
    const Strips sums{product.sums + column / kSide * sums_stride, kSide, sums_stride};
    Strips start = product.accumulates ? sums : Strips{kZeros, 0, 0};
    if (product.bias != nullptr) start = {product.bias + column, 0, kSide};
    for (size_t k = 0; k < product.k; k += kExactTerms, start = sums) {
      MultiplyPanel({sums,
                     start,
                     a + k,
                     pitch,
                     {scratch + k * kSide, kSide, kSide * pitch},
                     std::min(kExactTerms, product.k - k),
                     integers,
                     integers || product.type == DType::kHalf},
                    product.rows, columns);
    }
  }
}

void TransposeOnTarget(uint8_t* dst, const uint8_t* src, size_t element_bytes) {
  if (element_bytes == 2) return TransposeAs<kSide, kSide * kLineBytes, uint16_t>(dst, src);
  if (element_bytes == 4) return TransposeAs<8, 8 * kLineBytes, uint32_t>(dst, src);
  HWY_ALIGN uint8_t dense[kLineBytes * kSide];
  for (size_t row = 0; row < kLineBytes; ++row)
    std::memcpy(dense + row * kSide, src + row * kLineBytes, kSide);
  TransposeAs<kLineBytes, sizeof(dense), uint8_t>(dst, dense);
}

void TransposeBlocksOnTarget(const ScatteredRows& rows) {
  const hn::CappedTag<uint8_t, kLineBytes> d;
  const auto move_block = [&](void* to, const void* from) HWY_ATTR {
    for (size_t at = 0; at < kLineBytes; at += hn::MaxLanes(d))
      hn::StoreU(hn::LoadU(d, static_cast<const uint8_t*>(from) + at), d,
                 static_cast<uint8_t*>(to) + at);
  };
  HWY_ALIGN uint8_t gathered[kSide][kLineBytes];
  HWY_ALIGN uint8_t turned[kSide][kLineBytes];
  for (size_t repeat = 0; repeat < rows.repeats; ++repeat) {
    for (size_t i = 0; i < kSide; ++i)
      move_block(gathered[i], reinterpret_cast<void*>(rows.src[i] + repeat * rows.src_stride));
    rows.element_bytes == 2 ? TransposeAs<kSide, sizeof(turned), uint16_t>(turned, gathered)
                            : TransposeAs<kSide, sizeof(turned), uint32_t>(turned, gathered);
    for (size_t i = 0; i < kSide; ++i)
      move_block(reinterpret_cast<void*>(rows.dst[i] + repeat * rows.dst_stride), turned[i]);
  }
}

void NarrowOnTarget(float* values, size_t count, DType type, bool saturate) {
  (type == DType::kHalf ? NarrowAs<half> : NarrowAs<bfloat16_t>)(values, count, saturate);
}

}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim {

HWY_EXPORT(MultiplyOnTarget);
HWY_EXPORT(TransposeOnTarget);
HWY_EXPORT(TransposeBlocksOnTarget);
HWY_EXPORT(NarrowOnTarget);

void MultiplyTiles(const TileProduct& product) {
  struct alignas(64) CacheLine {
    float values[16];
  };
  thread_local std::vector<CacheLine> scratch;
  // An odd number of lines, so that the rows of A fall into different sets of the cache.
  const size_t lines = (product.k + 31) / 32 * 2 + 1;
  scratch.resize(std::max(scratch.size(), lines * (product.rows + 32)));
  HWY_DYNAMIC_DISPATCH(MultiplyOnTarget)
  (product, reinterpret_cast<float*>(scratch.data()), lines * 16);
}

void TransposeBlocks(const ScatteredRows& rows) {
  HWY_DYNAMIC_DISPATCH(TransposeBlocksOnTarget)(rows);
}

void TransposeRows(uint8_t* dst, const uint8_t* src, size_t element_bytes) {
  HWY_DYNAMIC_DISPATCH(TransposeOnTarget)(dst, src, element_bytes);
}

void NarrowInPlace(float* values, size_t count, DType type, bool saturate) {
  HWY_DYNAMIC_DISPATCH(NarrowOnTarget)(values, count, type, saturate);
}

}  // namespace ascsim
#endif
