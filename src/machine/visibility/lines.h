// GM as the scalar unit's data cache sees it: in lines of 64 bytes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "machine/memory/line_origins.h"
#include "machine/memory/mapping.h"

namespace ascsim {

inline Address LineOf(Address address) {
  return address - (address - LineOrigins::Of(address)) % kLineBytes;
}

// The bytes of a line that lie in [begin, end), one bit each.
constexpr uint64_t LineMask(Address line, Address begin, Address end) {
  const uint64_t first = begin > line ? begin - line : 0;
  const uint64_t last = std::min(end - line, kLineBytes);
  return (last == kLineBytes ? ~uint64_t{0} : (uint64_t{1} << last) - 1) >> first << first;
}
inline uint64_t LineMask(const ScalarAccess& access) {
  const Address address = access.view.address;
  const uint64_t bytes =
      access.bytes < kLineBytes ? (uint64_t{1} << access.bytes) - 1 : ~uint64_t{0};
  return bytes << (address - LineOf(address));
}

template <typename Visit>
void ForEachByte(uint64_t mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(__builtin_ctzll(mask));
}

// Calls visit(address, bytes) for each run of the mask's bytes.
template <typename Visit>
void ForEachRunOf(Address line, uint64_t mask, Visit visit) {
  while (mask != 0) {
    const uint64_t rest = mask & (mask + (mask & -mask));  // Without its lowest run of bits.
    visit(line + __builtin_ctzll(mask), static_cast<uint64_t>(__builtin_popcountll(mask ^ rest)));
    mask = rest;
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
