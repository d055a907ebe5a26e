// The device's allocator starts every allocation on a cache line, but adopted memory may start
// anywhere. Its lines count from its own first byte, so that a kernel meets the lines that it would
// meet on the chip, and no line begins outside its allocation.
#pragma once

#include <cstdint>
#include <map>

#include "ascsim/isa/instruction.h"

namespace ascsim {

inline constexpr uint64_t kLineBytes = 64;

// Changed only between launches.
class LineOrigins {
 public:
  static void Add(Address begin, Address end) {
    if (begin % kLineBytes != 0) begin_by_end->emplace(end, begin);
  }
  static void Remove(Address end) { begin_by_end->erase(end); }

  // An address from which the lines around this one count.
  static Address Of(Address address) {
    if (begin_by_end->empty()) return 0;
    const auto range = begin_by_end->upper_bound(address);
    return range != begin_by_end->end() && range->second <= address ? range->second : 0;
  }

 private:
  // Never destroyed: programs launch kernels from their own static destructors.
  static inline auto* const begin_by_end = new std::map<Address, Address>;
};

}  // namespace ascsim
