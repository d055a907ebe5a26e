// What cross-lane instructions carry besides their operands.
#pragma once

#include <cstdint>

#include "ascsim/abi/guard.h"
#include "ascsim/isa/instruction.h"

namespace AscendC {

enum class ReduceType : uint8_t { SUM, MAX, MIN };
enum class ReduceOrder : uint8_t {
  ORDER_VALUE_INDEX,
  ORDER_INDEX_VALUE,
  ORDER_ONLY_VALUE,
  ORDER_ONLY_INDEX
};

}  // namespace AscendC

namespace ascsim {

inline constexpr uint32_t kBlocksPerRepeat = kRepeatBytes / kBlockBytes;

constexpr uint64_t UnitsFor(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit; }

inline constexpr int kMergeQueues = 4;

// Results that the scalar unit can ask for later. They lie in the upper half of the register file.
struct CrosslaneResults {
  uint64_t kept_by_gather_mask;
  uint32_t sum;  // These three hold an element's bits.
  uint32_t extreme;
  uint32_t extreme_index;
  uint16_t merged[kMergeQueues];
};
inline constexpr uint32_t kCrosslaneResultsOffset = 128;

// The rows of a transposing intrinsic. One more follows the last, since each is read with its next.
inline constexpr uint32_t kAddressRegisterCount = 8;
inline constexpr uint32_t kAddressesPerRegister = 8;
using AddressRegisters = uint64_t[kAddressRegisterCount + 1][kAddressesPerRegister];
inline constexpr uint32_t kAddressRegistersOffset = 256;

// A reduction's `mode` is its ReduceType, and its `argument` the ReduceOrder of its results.
constexpr uint32_t ResultBytes(AscendC::ReduceOrder order, uint32_t element_bytes) {
  if (order == AscendC::ReduceOrder::ORDER_ONLY_INDEX) return sizeof(uint32_t);
  return order == AscendC::ReduceOrder::ORDER_ONLY_VALUE ? element_bytes : 2 * element_bytes;
}

// The `detail` of Copy and GatherMask in counter mode, where a repeat is a row of any length.
struct Rows {
  uint64_t count;
  uint64_t elements;
};

inline constexpr uint32_t kTransposeSide = 16;

// The `detail` of TransDataTo5HD: where the first repeat's blocks are.
struct BlockLists {
  Address dst[kTransposeSide];
  Address src[kTransposeSide];
  bool dst_high_half;
  bool src_high_half;
};

// Sort32 and MrgSort work on a score and an index; the other sorts on proposals.
inline constexpr uint32_t kScoredIndexBytes = 8;
inline constexpr uint32_t kProposalFields = 8;
inline constexpr uint32_t kProposalScoreField = 4;
inline constexpr uint32_t kSortedAtOnce = 32;
inline constexpr uint32_t kProposalsAtOnce = 16;

constexpr uint32_t RecordBytes(Op op, DType score) {
  return op == Op::kMrgSort ? kScoredIndexBytes : kProposalFields * BitsOf(score) / 8;
}

ASCSIM_GUARD_LAYOUTS(Crosslane, CrosslaneResults, Rows);
ASCSIM_GUARD_SIZES(BlockLists, BlockLists);  // Probing its arrays would slow every compile.

}  // namespace ascsim
