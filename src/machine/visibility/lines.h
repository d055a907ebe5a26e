// GM as the scalar unit's data cache sees it: in lines of 64 bytes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "machine/memory/line_origins.h"
#include "machine/memory/mapping.h"

namespace ascsim {

inline Address LineOf(Address address) {
  return address - (address - LineOrigins::Of(address)) % kLineBytes;
}

// Neighbouring lines get neighbouring values, so that a walk through an array also walks through a
// table, with few clashes.
constexpr uint64_t HashOfLine(Address line) {
  return line / kLineBytes + ((line >> 16) * 0x9E37'79B9'7F4A'7C15 >> 40);
}

// Copies 1, 2, 4 or 8 bytes, without the call that memcpy would make. False for other sizes.
[[gnu::always_inline]] inline bool CopyWord(void* to, const void* from, uint32_t bytes) {
  if (__builtin_expect(bytes == 4, 1)) {
    std::memcpy(to, from, 4);
  } else if (bytes == 2) {
    std::memcpy(to, from, 2);
  } else if (bytes == 8) {
    std::memcpy(to, from, 8);
  } else if (bytes == 1) {
    std::memcpy(to, from, 1);
  } else {
    return false;
  }
  return true;
}

inline void CopyBytes(void* to, const void* from, uint32_t bytes) {
  if (!CopyWord(to, from, bytes)) std::memcpy(to, from, bytes);
}

inline constexpr uint64_t kWholeLine = ~uint64_t{0};

// The bytes of a line that lie in [begin, end), one bit each.
constexpr uint64_t LineMask(Address line, Address begin, Address end) {
  const uint64_t first = begin > line ? begin - line : 0;
  const uint64_t last = std::min(end - line, kLineBytes);
  return (last == kLineBytes ? kWholeLine : (uint64_t{1} << last) - 1) >> first << first;
}
// For the line in which the access begins.
inline uint64_t LineMask(Address line, const ScalarAccess& access) {
  const uint64_t bytes = access.bytes < kLineBytes ? (uint64_t{1} << access.bytes) - 1 : kWholeLine;
  return bytes << (access.view.address - line);
}

template <typename Visit>
void ForEachByte(uint64_t mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(__builtin_ctzll(mask));
}

// Calls visit(address, bytes) for each run of the mask's bytes.
template <typename Visit>
void ForEachRunOf(Address line, uint64_t mask, Visit visit) {
  while (mask != 0) {
    const int first = __builtin_ctzll(mask);
    const uint64_t carried = mask + (mask & -mask);  // Its lowest bit follows the lowest run.
    visit(line + first, (carried == 0 ? kLineBytes : __builtin_ctzll(carried)) - first);
    mask &= carried;
  }
}

// Some bytes of a line, and what they held before they were stored to.
struct OlderBytes {
  uint64_t mask = 0;
  std::array<uint8_t, kLineBytes> values{};

  // Call it before the store.
  void Save(Address line, uint64_t bytes) {
    ForEachByte(bytes, [&](int byte) { values[byte] = *Pointer(line + byte); });
    mask |= bytes;
  }
  // Takes the `wanted` bytes of `other`, over any that it has.
  void Take(const OlderBytes& other, uint64_t wanted) {
    ForEachByte(other.mask & wanted, [&](int byte) { values[byte] = other.values[byte]; });
    mask |= other.mask & wanted;
  }
};

// A byte that a read is to see in place of what memory holds.
struct OlderByte {
  Address address;
  uint8_t value;
};

}  // namespace ascsim
