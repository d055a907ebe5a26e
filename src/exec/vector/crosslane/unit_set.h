// A set of equal pieces of UB: bytes, elements or blocks. It turns accesses in any order into the
// few runs that they cover.
#pragma once

#include <vector>

#include "exec/per_thread.h"
#include "machine/footprint.h"

namespace ascsim {

// The calls count in bytes. They take whole units inside the range that Clear was given.
class UnitSet {
 public:
  // `unit` is a power of two.
  void Clear(Address begin, Address end, uint32_t unit);

  void Insert(Address first, uint64_t bytes);
  // The unit at `base` plus each offset.
  void InsertEach(Address base, const uint32_t* offsets, size_t count);
  // Bit i stands for the i-th unit from `first`.
  void InsertBits(Address first, uint64_t bits) {
    const uint64_t at = IndexOf(first);
    words_[at / 64] |= bits << at % 64;
    if (at % 64 != 0) words_[at / 64 + 1] |= bits >> (64 - at % 64);
  }

  // These bytes may lie anywhere.
  bool Intersects(Address first, uint64_t bytes) const;
  uint64_t Bytes() const;
  void AddTo(Footprint& footprint, int operand) const;

 private:
  uint64_t IndexOf(Address address) const { return (address - begin_) >> shift_; }
  template <typename Visit>
  void ForEachWord(Address first, uint64_t bytes, Visit visit) const;

  Address begin_ = 0;
  int shift_ = 0;
  std::vector<uint64_t> words_;  // The last one stays empty, so that every run ends.
  Room<uint8_t> flags_;
};

}  // namespace ascsim
