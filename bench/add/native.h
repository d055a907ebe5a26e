// The baseline: the best fused Add that we can write for this machine. Build with -march=native.
// Arrays are aligned to 64 bytes, and counts are multiples of 64 per thread.
#pragma once

#include <algorithm>
#include <chrono>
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
constexpr int kTrials = 3;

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
#elif defined(__AVX2__)
struct Line {
  __m256i low, high;
};

inline Line AddLine(const float* x, const float* y) {
  const auto sum = [&](int at) {
    return _mm256_castps_si256(_mm256_add_ps(_mm256_load_ps(x + at), _mm256_load_ps(y + at)));
  };
  return {sum(0), sum(8)};
}
inline Line AddLine(const uint16_t* x, const uint16_t* y) {
  const auto widen = [](const uint16_t* at) {
    return _mm256_cvtph_ps(_mm_load_si128(reinterpret_cast<const __m128i*>(at)));
  };
  const auto sum = [&](int at) {
    return _mm256_cvtps_ph(_mm256_add_ps(widen(x + at), widen(y + at)), 0);
  };
  return {_mm256_setr_m128i(sum(0), sum(8)), _mm256_setr_m128i(sum(16), sum(24))};
}
inline void StreamLine(void* z, const Line& line) {
  _mm256_stream_si256(static_cast<__m256i*>(z), line.low);
  _mm256_stream_si256(static_cast<__m256i*>(z) + 1, line.high);
}
#else  // For aarch64, whose compilers vectorise these loops.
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
inline Line AddLine(const uint16_t* x, const uint16_t* y) {
  return AddLanes(reinterpret_cast<const __fp16*>(x), reinterpret_cast<const __fp16*>(y));
}
inline void StreamLine(void* z, const Line& line) { *static_cast<Line*>(z) = line; }
#endif

enum class Method { kCached, kStreamed, kPrefetched };

template <typename T>
void AddRange(T* z, const T* x, const T* y, size_t count, Method method) {
  constexpr size_t kStep = kLineBytes / sizeof(T);
  if (method == Method::kCached) {
    for (size_t i = 0; i < count; i += kStep)
      *reinterpret_cast<Line*>(z + i) = AddLine(x + i, y + i);
    return;
  }
  for (size_t i = 0; i < count; i += kStep) {
    if (method == Method::kPrefetched) {
      __builtin_prefetch(x + i + kPrefetchBytes / sizeof(T), 0, 2);
      __builtin_prefetch(y + i + kPrefetchBytes / sizeof(T), 0, 2);
    }
    StreamLine(z + i, AddLine(x + i, y + i));
  }
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

template <typename T>
void AddOnThreads(T* z, const T* x, const T* y, size_t count, unsigned threads, Method method) {
  const size_t share = count / threads / kLineBytes * kLineBytes;
  std::vector<std::thread> helpers;
  for (size_t first = 0; first < (threads - 1) * share; first += share) {
    helpers.emplace_back(AddRange<T>, z + first, x + first, y + first, share, method);
  }
  const size_t last = (threads - 1) * share;
  AddRange(z + last, x + last, y + last, count - last, method);
  for (std::thread& helper : helpers) helper.join();
}

// z = x + y, for float or uint16_t (half). Prefetching helps some processors and hinders others,
// so the first large call tries both ways and keeps the faster.
template <typename T>
void Add(T* z, const T* x, const T* y, size_t count, unsigned threads) {
  if (count * sizeof(T) < kStreamedBytes) return AddRange(z, x, y, count, Method::kCached);
  const auto least_time = [&](Method method) {
    auto least = std::chrono::steady_clock::duration::max();
    for (int trial = 0; trial < kTrials; ++trial) {
      const auto start = std::chrono::steady_clock::now();
      AddOnThreads(z, x, y, count, threads, method);
      least = std::min(least, std::chrono::steady_clock::now() - start);
    }
    return least;
  };
  static const Method best = least_time(Method::kStreamed) < least_time(Method::kPrefetched)
                                 ? Method::kStreamed
                                 : Method::kPrefetched;
  AddOnThreads(z, x, y, count, threads, best);
}

}  // namespace native
