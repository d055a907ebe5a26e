#include "check/races/stored_values.h"

#include <cstring>

#include "machine/state_hash.h"

namespace ascsim {
namespace {

// Fletcher's checksum on wide words. It runs on every store, so it must keep up with a copy.
uint64_t Checksum(const uint8_t* data, uint64_t bytes) {
  using Words [[gnu::vector_size(16)]] = uint64_t;
  constexpr int kChains = 4;
  Words sums[kChains] = {};
  Words sums_of_sums[kChains] = {};
  uint64_t at = 0;
  for (; at + sizeof(sums) <= bytes; at += sizeof(sums)) {
#pragma GCC unroll 4
    for (int chain = 0; chain < kChains; ++chain) {
      Words words;
      std::memcpy(&words, data + at + chain * sizeof(words), sizeof(words));
      sums_of_sums[chain] += sums[chain] += words;
    }
  }
  StateHash hash;
  for (int chain = 0; at != 0 && chain < kChains; ++chain)
    hash.Add(sums[chain][0] + Scramble(sums_of_sums[chain][0]),
             sums[chain][1] + Scramble(sums_of_sums[chain][1]));
  hash.AddBytes(AddressOf(data + at), AddressOf(data + bytes));
  return hash.value();
}

}  // namespace

StoredValue StoredValue::Of(const void* data, uint64_t bytes) {
  return {Checksum(static_cast<const uint8_t*>(data), bytes), static_cast<uint32_t>(bytes)};
}

StoredValue StoredValue::Of(const Instruction& store) {
  const Operand& dst = store.operands[0];
  const Operand& src = store.operands[1];
  if (InfoOf(store.op).shape != Shape::kCopy || dst.use != Use::kWrite ||
      src.burst_bytes != dst.burst_bytes) {
    return {};
  }
  StoredValue value{0, static_cast<uint32_t>(src.burst_bytes)};
  for (uint32_t burst = 0; burst < src.bursts; ++burst)
    value.sum += Checksum(Pointer(src.view.address + burst * src.stride), src.burst_bytes);
  return value;
}

bool StoredValue::IsStillIn(const Span& span) const {
  if (piece_bytes == 0 || span.bytes % piece_bytes != 0) return false;
  uint64_t now = 0;
  span.ForEachRun([&](Address begin, Address end) {
    for (; begin != end; begin += piece_bytes) now += Checksum(Pointer(begin), piece_bytes);
  });
  return now == sum;
}

}  // namespace ascsim
