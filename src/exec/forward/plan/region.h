#pragma once

#include "exec/forward/byte_range.h"
#include "machine/footprint.h"

namespace ascsim {

// Rows of bytes, whose offset counts from the start of UB or of a load.
struct Region {
  static constexpr Region Run(uint64_t offset, uint64_t bytes) {
    return {static_cast<uint32_t>(offset), static_cast<uint32_t>(bytes), 0, 1};
  }

  ByteRange Extent() const { return {offset, offset + uint64_t{rows - 1} * stride + bytes}; }
  bool IsContiguous() const { return rows == 1 || stride == bytes; }
  // It may be true of two that share no byte.
  bool Overlaps(const Region& other) const {
    return Extent().Overlaps(other.Extent()) &&
           MayMeet({offset, bytes, stride, rows, 0},
                   {other.offset, other.bytes, other.stride, other.rows, 0});
  }
  // It may be false of one that it does cover.
  bool Covers(const Region& other) const {
    return IsContiguous() ? Extent().Covers(other.Extent()) : HasColumns(other);
  }
  // The other is the same part of each of its rows.
  bool HasColumns(const Region& other) const {
    return rows == other.rows && stride == other.stride && offset <= other.offset &&
           other.offset + other.bytes <= offset + bytes;
  }
  bool operator==(const Region& other) const { return HasColumns(other) && bytes == other.bytes; }
  bool operator!=(const Region& other) const { return !(*this == other); }

  uint32_t offset;
  uint32_t bytes;   // Of each row.
  uint32_t stride;  // 0 if it has one row.
  uint32_t rows;
};

}  // namespace ascsim
