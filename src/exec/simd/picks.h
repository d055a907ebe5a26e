// Inner loops of the operations that pick elements by offsets or by bits.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace ascsim {

struct OffsetBounds {
  uint32_t lowest;
  uint32_t highest;
  uint32_t any_bits;  // Those that are set in some offset.
};
// There must be at least one offset.
OffsetBounds BoundsOf(const uint32_t* offsets, size_t count);

// Sets flags[(offset - lowest) >> shift] to 1 for each offset.
void RaiseFlags(uint8_t* flags, const uint32_t* offsets, size_t count, uint32_t lowest, int shift);
// Sets bit i of the words wherever flags[i] is not 0.
void AddFlagsToWords(uint64_t* words, const uint8_t* flags, size_t word_count);

// Lays the units at `base` plus each offset end to end, or the reverse. A unit has 1, 2, 4 or 32
// bytes, and offsets are multiples of it.
void GatherUnits(uint8_t* dst, const uint8_t* base, const uint32_t* offsets, size_t count,
                 uint32_t unit);
void ScatterUnits(uint8_t* base, const uint8_t* src, const uint32_t* offsets, size_t count,
                  uint32_t unit);

// Rows of whole 32-byte blocks, with a bit for each element that says whether it is kept.
struct PatternedRows {
  uintptr_t data;
  uint64_t row_stride;
  uint64_t block_stride;
  uint32_t element_bytes;  // 2 or 4.
  uint64_t rows;
  uint64_t row_elements;
  uint64_t total_elements;  // It may cut the last row short.
  const uint8_t* pattern;   // If null, every byte of the pattern is `fixed_bits`.
  uint64_t pattern_stride;
  uint8_t fixed_bits;

  uint64_t ElementsOf(uint64_t row) const {
    return std::min(row_elements, total_elements - row * row_elements);
  }
  // The bits of up to 64 elements of a row. `first` is a multiple of 64.
  uint64_t BitsFrom(uint64_t row, uint64_t first) const {
    const uint64_t left = ElementsOf(row) - first;
    uint64_t bits = fixed_bits * 0x0101010101010101U;
    if (pattern != nullptr) {
      const uint8_t* const bytes = pattern + row * pattern_stride + first / 8;
      bits = 0;
      if (left >= 64) std::memcpy(&bits, bytes, sizeof(bits));
      for (uint64_t bit = 0; left < 64 && bit < left; bit += 8)
        bits |= uint64_t{bytes[bit / 8]} << bit;
    }
    return left >= 64 ? bits : bits & ((uint64_t{1} << left) - 1);
  }
};
// Lays the kept elements end to end, and counts them. It may write one block more.
uint64_t KeepElements(uint8_t* dst, const PatternedRows& rows);

}  // namespace ascsim
