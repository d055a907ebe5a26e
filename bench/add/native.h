// The baseline: the best fused Add that we can write for this machine. Build with -march=native.
// Arrays are aligned to 64 bytes, and counts are multiples of 64 per thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <thread>
#include <vector>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace native {

constexpr size_t kLineBytes = 64;
constexpr size_t kStreamedBytes = size_t{8} << 20;
constexpr size_t kPrefetchBytes = 2048;

// One cache line of each operand. uint16_t stands for half.
#if defined(__AVX512F__)
using Line = __m512i;

inline Line AddLine(const float* x, const float* y) {
  return _mm512_castps_si512(_mm512_add_ps(_mm512_load_ps(x), _mm512_load_ps(y)));
}
inline Line AddLine(const uint16_t* x, const uint16_t* y) {
  const auto widen = [](const uint16_t* at) {
    return _mm512_maskz_cvtph_ps(0xFFFF, _mm256_load_si256(reinterpret_cast<const __m256i*>(at)));
  };
  const auto sum = [&](int at) {
    return _mm512_maskz_cvtps_ph(0xFFFF, _mm512_add_ps(widen(x + at), widen(y + at)), 0);
  };
  return _mm512_maskz_inserti64x4(0xFF, _mm512_castsi256_si512(sum(0)), sum(16), 1);
}
inline void StreamLine(void* z, Line line) { _mm512_stream_si512(static_cast<Line*>(z), line); }
#else
struct Line {
  alignas(kLineBytes) unsigned char bytes[kLineBytes];
};

template <typename T>
Line AddLanes(const T* x, const T* y) {
  Line line;
  for (size_t i = 0; i < kLineBytes / sizeof(T); ++i)
    reinterpret_cast<T*>(line.bytes)[i] = x[i] + y[i];
  return line;
}
inline Line AddLine(const float* x, const float* y) { return AddLanes(x, y); }
#if defined(__x86_64__)
inline Line AddLine(const uint16_t* x, const uint16_t* y) {
  const auto widen = [](const uint16_t* at) {
    return _mm256_cvtph_ps(_mm_load_si128(reinterpret_cast<const __m128i*>(at)));
  };
  Line line;
  for (int i = 0; i < 4; ++i) {
    reinterpret_cast<__m128i*>(line.bytes)[i] =
        _mm256_cvtps_ph(_mm256_add_ps(widen(x + 8 * i), widen(y + 8 * i)), 0);
  }
  return line;
}
inline void StreamLine(void* z, const Line& line) {
  for (int i = 0; i < 2; ++i)
    _mm256_stream_si256(static_cast<__m256i*>(z) + i,
                        reinterpret_cast<const __m256i*>(line.bytes)[i]);
}
#else
inline Line AddLine(const uint16_t* x, const uint16_t* y) {
  return AddLanes(reinterpret_cast<const __fp16*>(x), reinterpret_cast<const __fp16*>(y));
}
inline void StreamLine(void* z, const Line& line) { *static_cast<Line*>(z) = line; }
#endif
#endif

template <typename T>
void AddRange(T* z, const T* x, const T* y, size_t count, bool stream) {
  constexpr size_t kStep = kLineBytes / sizeof(T);
  if (!stream) {
    for (size_t i = 0; i < count; i += kStep)
      *reinterpret_cast<Line*>(z + i) = AddLine(x + i, y + i);
    return;
  }
  for (size_t i = 0; i < count; i += kStep) {
    __builtin_prefetch(x + i + kPrefetchBytes / sizeof(T), 0, 2);
    __builtin_prefetch(y + i + kPrefetchBytes / sizeof(T), 0, 2);
    StreamLine(z + i, AddLine(x + i, y + i));
  }
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

// z = x + y, for float or uint16_t (half).
template <typename T>
void Add(T* z, const T* x, const T* y, size_t count, unsigned threads) {
  const bool large = count * sizeof(T) >= kStreamedBytes;
  if (!large) return AddRange(z, x, y, count, false);
  const size_t share = count / threads / kLineBytes * kLineBytes;
  std::vector<std::thread> helpers;
  for (size_t first = 0; first < (threads - 1) * share; first += share) {
    helpers.emplace_back(AddRange<T>, z + first, x + first, y + first, share, true);
  }
  const size_t last = (threads - 1) * share;
  AddRange(z + last, x + last, y + last, count - last, true);
  for (std::thread& helper : helpers) helper.join();
}

}  // namespace native
