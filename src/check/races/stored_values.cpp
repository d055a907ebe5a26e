#include "check/races/stored_values.h"

#include <cstring>

#include "machine/state_hash.h"

namespace ascsim {
namespace {

// Fewer than this many bytes are not worth vectors, and every width divides it.
constexpr uint64_t kRowBytes = 256;

// Goes on from `sum`.
inline uint64_t ChecksumOfFew(uint64_t sum, const uint8_t* data, uint64_t bytes) {
  for (; bytes >= 2 * sizeof(sum); bytes -= 2 * sizeof(sum), data += 2 * sizeof(sum)) {
    uint64_t words[2];
    std::memcpy(words, data, sizeof(words));
    const auto product = __uint128_t{words[0] ^ Scramble(1)} * (words[1] ^ (sum + Scramble(2)));
    sum = static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  }
  if (bytes == 0) return sum;
  return Scramble(sum + std::hash<std::string_view>()({Pointer<char>(AddressOf(data)), bytes}));
}

// Fletcher's checksum in each lane of a few vectors. It runs on every store, so it must be several
// times as fast as a copy. Its value depends on the width, which is one for the whole process.
template <typename Words>
[[gnu::always_inline]] inline uint64_t ChecksumIn(const uint8_t* data, uint64_t bytes) {
  constexpr int kVectors = 4;
  constexpr int kLanes = sizeof(Words) / sizeof(uint64_t);
  const uint8_t* const end = data + bytes;
  const uint8_t* const tail = end - bytes % kRowBytes;
  Words sums[kVectors] = {};
  Words sums_of_sums[kVectors] = {};
  do {
#pragma GCC unroll 4
    for (int i = 0; i < kVectors; ++i, data += sizeof(Words)) {
      Words words;
      std::memcpy(&words, data, sizeof(words));
      sums_of_sums[i] += sums[i] += words;
    }
  } while (data != tail);
  // Each lane starts from a value of its own, so that no two can change places.
  Words start = {};
#pragma GCC unroll 8
  for (int lane = 0; lane < kLanes; ++lane) start[lane] = Scramble(lane + 1);
  Words mixed = {};
#pragma GCC unroll 4
  for (int i = 0; i < kVectors; ++i) {
    Words own = start + Scramble(kLanes + 1 + i);
#pragma GCC unroll 2
    for (const Words& sum : {sums[i], sums_of_sums[i]}) {
      own += sum;
      own = (own ^ own >> 31) * 0x9E37'79B9'7F4A'7C15;
      own ^= own >> 29;
    }
    mixed += own;
  }
  uint64_t total = 0;
#pragma GCC unroll 8
  for (int lane = 0; lane < kLanes; ++lane) total += mixed[lane];
  return ChecksumOfFew(Scramble(total), tail, end - tail);
}

using Words128 [[gnu::vector_size(16)]] = uint64_t;

#ifdef __x86_64__
using Words256 [[gnu::vector_size(32)]] = uint64_t;
using Words512 [[gnu::vector_size(64)]] = uint64_t;

[[gnu::target("avx2")]] uint64_t ChecksumWithAvx2(const uint8_t* data, uint64_t bytes) {
  return ChecksumIn<Words256>(data, bytes);
}

[[gnu::target("avx512f,avx512dq")]] uint64_t ChecksumWithAvx512(const uint8_t* data,
                                                                uint64_t bytes) {
  return ChecksumIn<Words512>(data, bytes);
}
#endif

uint64_t Checksum(const uint8_t* data, uint64_t bytes) {
  if (bytes < kRowBytes) return ChecksumOfFew(0, data, bytes);
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512dq")) return ChecksumWithAvx512(data, bytes);
  if (__builtin_cpu_supports("avx2")) return ChecksumWithAvx2(data, bytes);
#endif
  return ChecksumIn<Words128>(data, bytes);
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
