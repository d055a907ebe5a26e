// Plain models of the cube's layouts, and ways to put matrices into its memories and get them out.
#pragma once

#include <cstring>
#include <random>

#include "support/simulator.h"

namespace ascsim::test {

using namespace AscendC;

template <typename T>
inline constexpr uint32_t kWidth = 256 / BitsOf(kDTypeOf<T>);

inline uint32_t Up(uint32_t value, uint32_t unit) { return (value + unit - 1) / unit * unit; }

class Dice {
 public:
  explicit Dice(uint32_t seed) : engine_(seed) {}
  uint16_t operator()(int low, int high) { return low + engine_() % (high - low + 1); }
  std::vector<uint8_t> Bytes(size_t count) {
    std::vector<uint8_t> bytes(count);
    for (uint8_t& byte : bytes) byte = engine_();
    return bytes;
  }
  // A value that T holds exactly.
  template <typename T>
  float Value() {
    if constexpr (std::is_same_v<T, int4b_t>) {
      return static_cast<float>((*this)(0, 15) - 8);
    } else if constexpr (std::is_integral_v<T>) {
      return static_cast<float>((*this)(0, 255) - 128);
    } else {
      return static_cast<T>(std::uniform_real_distribution<float>(-2, 2)(engine_));
    }
  }

 private:
  std::mt19937 engine_;
};

// The bits of element `index`.
inline uint32_t BitsAt(const std::vector<uint8_t>& bytes, size_t index, uint32_t bits) {
  if (bits == 4) return bytes.at(index / 2) >> index % 2 * 4 & 0xF;
  uint32_t value = 0;
  std::memcpy(&value, &bytes.at(index * bits / 8), bits / 8);
  return value;
}

template <typename T>
void Put(std::vector<uint8_t>& bytes, size_t index, float value) {
  if constexpr (std::is_same_v<T, int4b_t>) {
    bytes.at(index / 2) |= (static_cast<int>(value) & 0xF) << index % 2 * 4;
  } else {
    const auto element = static_cast<T>(value);
    std::memcpy(&bytes.at(index * sizeof(T)), &element, sizeof(T));
  }
}

// Where element k of row `line` of A, or of column `line` of B, lies.
inline size_t ZzIndex(size_t line, size_t k, size_t padded_k, size_t width) {
  return line / 16 * 16 * padded_k + k / width * 16 * width + line % 16 * width + k % width;
}
inline size_t ZnIndex(size_t line, size_t k, size_t padded_lines, size_t width) {
  return k / width * width * padded_lines + line * width + k % width;
}

// 64 KiB at the start of a memory.
template <typename T>
LocalTensor<T> At(TPosition position, uint32_t offset = 0, Site site = {}) {
  return LocalTensor<uint8_t>(position, offset, position == TPosition::C2 ? 1024 : 65536, site)
      .ReinterpretCast<T>();
}

// These go past the pipes and the checker, so they are for fast mode.
template <typename T>
LocalTensor<T> Holding(TPosition position, const std::vector<uint8_t>& bytes, uint32_t offset = 0) {
  const LocalTensor<T> tensor = At<T>(position, offset);
  std::memcpy(reinterpret_cast<void*>(tensor.GetPhyAddr()), bytes.data(), bytes.size());
  return tensor;
}
inline std::vector<uint8_t> Contents(TPosition position) {
  const auto* first = reinterpret_cast<const uint8_t*>(At<uint8_t>(position).GetPhyAddr());
  return {first, first + 65536};
}

// Runs `test` once for each SIMD target of this processor.
void OnEveryTarget(const std::function<void()>& test);

}  // namespace ascsim::test
