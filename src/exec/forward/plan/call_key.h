// A kernel's call as the planner sees it: without its scalar, and without any address in GM. So the
// calls of one turn of a loop are equal to those of a later turn, on any core.
#pragma once

#include <cstdint>
#include <cstring>

#include "ascsim/abi/short_calls.h"
#include "exec/forward/byte_range.h"
#include "support/likely.h"

namespace ascsim {

// A number that is known only when a plan runs: an offset from what one of the forwarder's slots
// holds then. A slot holds the start of UB, where a copy goes in GM or comes from, or a scalar.
struct Location {
  static constexpr uint32_t kUb = 0;
  static constexpr uint32_t kStored = 1;
  static constexpr uint32_t kSlots = 128;

  uint32_t slot;
  uint32_t offset;

  bool operator==(Location other) const { return slot == other.slot && offset == other.offset; }
};

// What a call that runs at once does to a range of UB.
enum class Need : uint8_t {
  kRead,
  kReadAnywhere,  // It could as well read the GM that the bytes were loaded from,
  kReadAligned,   // or could if that starts on a block, as UB's operands do.
  kSum,           // The same, or it could take the sums of each four floats, at Location::kStored.
  kWrite,         // It may leave some of the bytes as they were.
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
    kSpoil,   // The GM in a slot is about to change.
    kSettle,  // Everything must become real.
  };
  enum Flag : uint8_t {
    kAligned = 1,  // A load's GM starts on a block; a store's, on a word.
    kHalfAligned = 2,
    kStreams = 4,
    kEager = 8,  // A store is to write its result to UB as well.
    kSaturates = 16,
    kSaturatesCasts = 32,
  };

  // Offsets count from the start of UB.
  static constexpr uint64_t Operand(uint64_t offset, uint64_t bytes, Need need) {
    return offset + (bytes << 32) + (static_cast<uint64_t>(need) << kNeedShift);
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
  static ByteRange RangeOf(uint64_t operand) {
    const uint64_t begin = operand & UINT32_MAX;
    return {begin, begin + (operand % (uint64_t{1} << kNeedShift) >> 32)};
  }
  static Need NeedOf(uint64_t operand) { return static_cast<Need>(operand >> kNeedShift); }

  // Words that a kind does not use are 0, so its callers may leave them out.
  template <int kWords = 6>
  [[gnu::always_inline]] bool Equals(const CallKey& other) const {
    return ASCSIM_LIKELY(
        head == other.head && dst == other.dst && (kWords < 3 || first == other.first) &&
        (kWords < 4 || second == other.second) && (kWords < 5 || form == other.form) &&
        (kWords < 6 || strides == other.strides));
  }

  static constexpr int kNeedShift = 60;

  uint64_t head;
  uint64_t dst;
  uint64_t first;
  uint64_t second;
  uint64_t form;
  uint64_t strides;
};

}  // namespace ascsim
