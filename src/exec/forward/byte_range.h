#pragma once

#include "ascsim/isa/instruction.h"

namespace ascsim {

// Bytes in any memory.
struct ByteRange {
  Address begin;
  Address end;

  uint64_t bytes() const { return end - begin; }
  bool Overlaps(const ByteRange& other) const { return begin < other.end && other.begin < end; }
  bool Covers(const ByteRange& other) const { return begin <= other.begin && other.end <= end; }
  bool operator==(const ByteRange& other) const { return begin == other.begin && end == other.end; }
  bool operator!=(const ByteRange& other) const { return !(*this == other); }
};

}  // namespace ascsim
