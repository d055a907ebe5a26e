#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "machine/memory/mapping.h"

namespace ascsim {

constexpr uint64_t Scramble(uint64_t word) {
  word = (word ^ word >> 31) * 0x9E37'79B9'7F4A'7C15;
  return word ^ word >> 29;
}

// Stands for some of the machine's state, so that the scheduler can tell when that comes back.
class StateHash {
 public:
  template <typename... Words>
  void Add(Words... words) {
    ((value_ = Scramble(value_ + static_cast<uint64_t>(words) + 1)), ...);
  }
  void AddBytes(Address begin, Address end) {
    Add(std::hash<std::string_view>()({Pointer<char>(begin), end - begin}));
  }
  uint64_t value() const { return value_; }

 private:
  uint64_t value_ = 0;
};

}  // namespace ascsim
