#include "check/races/stored_values.h"

#include <cstring>

#include "machine/state_hash.h"

namespace ascsim {
namespace {

// Fletcher's checksum on wide words. It runs on every store, so it must keep up with a copy.
#ifdef __x86_64__
[[gnu::target_clones("avx2", "default")]]
#endif
uint64_t
Checksum(const uint8_t* data, uint64_t bytes) {
  using Words [[gnu::vector_size(32)]] = uint64_t;
  Words sums[2] = {};
  Words sums_of_sums[2] = {};
  uint64_t at = 0;
  for (; at + sizeof(sums) <= bytes; at += sizeof(sums)) {
    Words even;
    Words odd;
    std::memcpy(&even, data + at, sizeof(even));
    std::memcpy(&odd, data + at + sizeof(even), sizeof(odd));
    sums_of_sums[0] += sums[0] += even;
    sums_of_sums[1] += sums[1] += odd;
  }
  StateHash hash;
  for (int lane = 0; at != 0 && lane < 4; ++lane)
    hash.Add(sums[0][lane] + Scramble(sums_of_sums[0][lane]),
             sums[1][lane] + Scramble(sums_of_sums[1][lane]));
  if (at != bytes) hash.AddBytes(AddressOf(data + at), AddressOf(data + bytes));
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
