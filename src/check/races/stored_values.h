// Tells whether two racing stores wrote the same bytes, without keeping what they wrote. Each has a
// checksum, and if GM still matches both when the launch has ended, neither has changed the other.
#pragma once

#include <cstdint>

#include "machine/footprint.h"

namespace ascsim {

struct StoredValue {
  static StoredValue Of(const void* data, uint64_t bytes);
  // For a plain copy. Otherwise it is unknown.
  static StoredValue Of(const Instruction& store);

  // Whether a store that continues this one, which has `bytes`, can be added to it.
  bool CanTake(uint64_t bytes, const StoredValue& next) const {
    return next.piece_bytes == piece_bytes && (piece_bytes == 0 || bytes % piece_bytes == 0);
  }
  bool IsStillIn(const Span& span) const;

  uint64_t sum = 0;          // Over pieces of the store,
  uint32_t piece_bytes = 0;  // of this size. 0 if the value is unknown.
};

}  // namespace ascsim
