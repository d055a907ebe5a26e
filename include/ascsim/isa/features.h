// The ways in which architectures differ, besides their sizes and their types.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace ascsim {

enum class Feature : uint8_t {
  // Calls that only some architectures have. ASCSIM_REQUIRE makes the others refuse them.
  kArchVersion,
  kAsync,
  kBitCounts,
  kBufferPools,
  kCallsOf950,
  kCompareOperators,
  kCompareToRegister,
  kCrossCoreFlags,
  kCycleCounter,
  kDataCacheBypass,
  kDataCacheFlush,
  kDataCacheFlushTarget,
  kDataCachePreload,
  kDataSyncBarrier,
  kDequantScale,
  kDumpTensor,
  kExtremeWithIndex,
  kExtremeWithoutIndex,
  kFillGlobal,
  kGroupBarrier,
  kInstructionPreload,
  kInstructionPreloadStatus,
  kL2CacheHint,
  kOrderedTurns,
  kPadValue,
  kProgramCounter,
  kSaturationControl,
  kScalarBfloat16Casts,
  kScalarCast,
  kSpillToL1,
  kSpillToWorkspace,
  kStoreAtomicConfig,
  kSyncThroughMemory,
  kTensorLists,
  kTimeStamps,

  // Calls that behave differently.
  kGatherMaskCountsAll,     // In counter mode its mask counts all elements, not one repeat's.
  kGatherMaskKeepsAll,      // Its fixed pattern 7 exists.
  kInterpolationByAddress,  // BilinearInterpolation keeps addresses in its scratch, not data.
  kNarrowGatherOffsets,     // Gather numbers 8- and 16-bit elements with 16 bits.
  kGatherCountsRepeats,     // Gather's count form is whole repeats, counted in 8 bits, and a rest.
  kBrcbUsesScratch,         // See kScratchAtEndOfUb.
  kCastToInt64DoesNothing,  // From float, although the reference lists the pair.
  kSelectAlwaysSetsMask,    // It ignores isSetMask.
  kSelectByTensor,          // Select takes its bits from a tensor too.
  kCompareHeedsMask,        // The form of Compare with repeats skips masked lanes.
  kIntegersOnlyEqual,       // Integers can be compared for equality alone.
  kReduceIndexThenValue,    // ReduceRepeat has ORDER_INDEX_VALUE,
  kReduceOnlyValue,         // ORDER_ONLY_VALUE,
  kReduceOnlyIndex,         // and ORDER_ONLY_INDEX.
  kReduceToOnePlace,        // A reduction's dstRepStride may be 0.
  kReduceFillsIdleGroups,   // A block or pair with no active lane still gets a result.
  kSumAccumulator,          // ReduceSum adds up in a register, and needs no scratch.
  kTransposeImages,         // Transpose turns NCHW into NHWC, and back.
  kTransposeUsesScratch,    // It then overwrites its scratch tensor.
  kScratchAtEndOfUb,        // A few calls overwrite the UB from `unreserved_ub_bytes` on.
  kWideBitwiseCounts,       // The count forms of And and Or take 32-bit integers.
  kRoundingShift,           // ShiftRight can round.
  kCastIgnoresScale,        // Cast from int32_t to half does not read SetDeqScale.
  kNoScalarHalfArithmetic,  // The device compiler is known to refuse it,
  kNoScalarHalfComparison,  // and this.
  kReportsBareVectorCores,  // GetCoreNumVector counts the cores without a cube unit.
};

class FeatureSet {
 public:
  constexpr FeatureSet(std::initializer_list<Feature> features) {
    for (const Feature feature : features) words_[WordOf(feature)] |= BitOf(feature);
  }
  constexpr bool Contains(Feature feature) const {
    return (words_[WordOf(feature)] & BitOf(feature)) != 0;
  }

 private:
  static constexpr int WordOf(Feature feature) { return static_cast<int>(feature) / 64; }
  static constexpr uint64_t BitOf(Feature feature) {
    return uint64_t{1} << static_cast<int>(feature) % 64;
  }

  uint64_t words_[4] = {};
};

}  // namespace ascsim
