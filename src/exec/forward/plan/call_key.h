// A kernel's call as the planner sees it: without its scalar, and without any address in GM. So the
// calls of one turn of a loop are equal to those of a later turn, on any core.
#pragma once

#include <cstdint>
#include <cstring>

#include "ascsim/abi/short_calls.h"
#include "exec/forward/plan/region.h"
#include "support/short_ways.h"

namespace ascsim {

// A number that is known only when a plan runs: an offset from what one of the forwarder's slots
// holds then. A slot holds the start of UB, where a copy goes in GM or comes from, or a scalar.
struct Location {
  static constexpr uint32_t kUb = 0;
  static constexpr uint32_t kSpare = 1;  // For a value that no debt will need.
  static constexpr uint32_t kSlots = 128;

  uint32_t slot;
  uint32_t offset;

  bool operator==(Location other) const { return slot == other.slot && offset == other.offset; }
};

inline constexpr uint32_t kStreamedLineBytes = 64;

// What a call that runs at once does to a range of UB.
enum class Need : uint8_t {
  kRead,
  kReadAnywhere,  // It could as well read the GM that the bytes were loaded from,
  kReadAligned,   // or could if that starts on a block, as UB's operands do.
  kSum,    // The same, or it could take the sums of each four floats, at the address in its slot.
  kWrite,  // It may leave some of the bytes as they were.
  kOverwrite,
};

// Whole words, which are quicker to build and compare than members would be.
struct CallKey {
  enum class Kind : uint8_t {
    kNone,
    kLoad,
    kStore,
    kLanes,
    kRows,
    kTouch,   // Any other use of up to three ranges.
    kJoin,    // The scalars that a plan has asked about are equal.
    kSpoil,   // The GM in a slot is about to change.
    kSettle,  // Everything must become real.
  };
  enum Flag : uint8_t {
    kBlockAligned = 1,  // Of a load's GM.
    kStreams = 2,
    kEager = 4,  // A store is to write its result to UB as well.
    kSaturates = 16,
    kSaturatesCasts = 32,
  };
  struct Operand {
    Region region;
    Need need;
  };

  // An Operand as one word. Rows that it has no room for become one run. UB is under 512 KiB.
  [[gnu::always_inline]] static uint64_t Pack(const Span& span, uint64_t offset, Need need) {
    const bool has_rows = span.count > 1 && span.count < 512 && span.stride % kBlockBytes == 0 &&
                          span.stride < 1 << 19;
    const uint64_t rows =
        has_rows ? (span.stride / kBlockBytes << 38) + (uint64_t{span.count - 1} << 52) : 0;
    const uint64_t bytes = has_rows ? span.bytes : span.Extent();
    return bytes == 0 ? 0 : offset + (bytes << 19) + rows + (static_cast<uint64_t>(need) << 61);
  }
  static Operand Unpack(uint64_t word) {
    const auto field = [word](int first, int end) {
      return static_cast<uint32_t>(word >> first & ((1U << (end - first)) - 1));
    };
    return {{field(0, 19), field(19, 38), field(38, 52) * kBlockBytes, field(52, 61) + 1},
            static_cast<Need>(field(61, 64))};
  }
  static constexpr CallKey Of(Kind kind, uint64_t flags = 0, uint64_t count = 0, uint64_t dst = 0,
                              uint64_t first = 0, uint64_t second = 0) {
    return {static_cast<uint64_t>(kind) + (flags << 8) + (count << 32), dst, first, second, 0, 0};
  }
  // Makes kRows of kLanes.
  [[gnu::always_inline]] void SetRows(uint64_t rows, const LaneStrides& given) {
    uint32_t last_two;
    std::memcpy(&strides, &given, sizeof(strides));
    std::memcpy(&last_two, &given.repeat[1], sizeof(last_two));
    head += (rows << 16) + static_cast<int>(Kind::kRows) - static_cast<int>(Kind::kLanes);
    second += uint64_t{last_two} << 32;
  }

  Kind kind() const { return static_cast<Kind>(head & UINT8_MAX); }
  bool Has(Flag flag) const { return (head >> 8 & flag) != 0; }
  uint32_t count() const { return head >> 32; }  // Of lanes, of a copy's bytes, or a slot.
  uint32_t rows() const { return head >> 16 & UINT16_MAX; }
  LaneStrides lane_strides() const {
    const uint64_t words[] = {strides, second >> 32};
    LaneStrides given;
    std::memcpy(&given, words, sizeof(given));
    return given;
  }
  LaneForm lane_form() const { return __builtin_bit_cast(LaneForm, form); }
  // Of a store's GM, up to kStreamedLineBytes.
  uint32_t alignment() const { return static_cast<uint32_t>(first); }

  // Words that a kind does not use are 0, so its callers may leave them out.
  template <int kWords = 6>
  [[gnu::always_inline]] bool Equals(const CallKey& other) const {
    return ASCSIM_LIKELY(
        head == other.head && dst == other.dst && (kWords < 3 || first == other.first) &&
        (kWords < 4 || second == other.second) && (kWords < 5 || form == other.form) &&
        (kWords < 6 || strides == other.strides));
  }

  uint64_t head;
  uint64_t dst;
  uint64_t first;
  uint64_t second;
  uint64_t form;
  uint64_t strides;
};

}  // namespace ascsim
