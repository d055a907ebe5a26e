// Atlas A2 and A3: the 910B and the 910_93.
#pragma once

#include "ascsim/isa/architecture.h"

namespace ascsim::dav_2201 {

using namespace sets;

inline constexpr const char* kMacros[] = {"__CCE_AICORE__=220", "__DAV_C220__"};
inline constexpr const char* kVectorMacros[] = {"__DAV_C220_VEC__", "__DAV_VEC__"};
inline constexpr const char* kCubeMacros[] = {"__DAV_C220_CUBE__", "__DAV_CUBE__"};

inline constexpr Capacity kCapacities[] = {
    {Memory::kUb, 192},  {Memory::kL1, 512}, {Memory::kL0A, 64},    {Memory::kL0B, 64},
    {Memory::kL0C, 128}, {Memory::kBias, 1}, {Memory::kFixpipe, 7},
};

inline constexpr FeatureSet kFeatures = {
    Feature::kArchVersion,
    Feature::kAsync,
    Feature::kBitCounts,
    Feature::kBufferPools,
    Feature::kCompareOperators,
    Feature::kCompareToRegister,
    Feature::kCrossCoreFlags,
    Feature::kCycleCounter,
    Feature::kDataCacheBypass,
    Feature::kDataCacheFlush,
    Feature::kDataCacheFlushTarget,
    Feature::kDataCachePreload,
    Feature::kDataSyncBarrier,
    Feature::kDequantScale,
    Feature::kDumpTensor,
    Feature::kExtremeWithIndex,
    Feature::kFillGlobal,
    Feature::kGroupBarrier,
    Feature::kInstructionPreload,
    Feature::kInstructionPreloadStatus,
    Feature::kL2CacheHint,
    Feature::kOrderedTurns,
    Feature::kPadValue,
    Feature::kProgramCounter,
    Feature::kSaturationControl,
    Feature::kScalarBfloat16Casts,
    Feature::kScalarCast,
    Feature::kSpillToWorkspace,
    Feature::kStoreAtomicConfig,
    Feature::kSyncThroughMemory,
    Feature::kTensorLists,
    Feature::kTimeStamps,
    Feature::kGatherMaskKeepsAll,
    Feature::kGatherCountsRepeats,
    Feature::kSelectAlwaysSetsMask,
    Feature::kSelectByTensor,
    Feature::kIntegersOnlyEqual,
    Feature::kReduceIndexThenValue,
    Feature::kReduceOnlyValue,
    Feature::kReduceOnlyIndex,
    Feature::kReduceToOnePlace,
    Feature::kSumAccumulator,
    Feature::kTransposeImages,
    Feature::kTransposeUsesScratch,
    Feature::kScratchAtEndOfUb,
    Feature::kWideBitwiseCounts,
    Feature::kRoundingShift,
    Feature::kNoScalarHalfArithmetic,
    Feature::kNoScalarHalfComparison,
};

// clang-format off
inline constexpr OperationTypes kTypes[] = {
    {Op::kDataCopy, kAnyWidth | kBf16 | kI4},
    {Op::kDataCopyPad, kAnyWidth | kBf16 | kI4},
    {Op::kDataCopySlice, k8Bit | k16Bit | k32Bit | kBf16},
    {Op::kDataCopyNd2Nz, kI4 | k8Bit | k16Bit | k32Bit | kBf16},
    {Op::kDataCopyToNz, kI4 | k8Bit | k16Bit | k32Bit | kBf16},
    {Op::kDataCopyToBias, kF16},
    {Op::kFill, kFillable},
    {Op::kLoadData, kI4 | kI8 | kU8 | k16Bit | k32Bit | kBf16},
    {Op::kLoadDataWithTranspose, kI4 | kI8 | kU8 | kF16 | kBf16 | k32Bit},
    {Op::kLoadData3D, kI4 | kI8 | kU8 | kF16 | kBf16 | k32Bit},
    {Op::kLoadDataWithSparse, kI8},
    {Op::kMmad, kI4 | kI8 | kFloats | kBf16},
    {Op::kMmadWithSparse, kI8},
    {Op::kFixpipe, kI32 | kF32},
    {Op::kDataCopyNz2Nd, k16Bit | k32Bit | kBf16},
    {Op::kSetAtomicAdd, kArithmetic | kBf16 | kI8 | kU8},
    {Op::kSetAtomicMax, kArithmetic | kBf16 | kI8},
    {Op::kSetAtomicMin, kArithmetic | kBf16 | kI8},
    {Op::kSetAtomicType, kArithmetic | kBf16 | kI8},
    {Op::kAdd, kArithmetic},
    {Op::kSub, kArithmetic},
    {Op::kMul, kArithmetic},
    {Op::kDiv, kFloats},
    {Op::kMax, kArithmetic},
    {Op::kMin, kArithmetic},
    {Op::kAdds, kArithmetic},
    {Op::kMuls, kArithmetic},
    {Op::kMaxs, kArithmetic},
    {Op::kMins, kArithmetic},
    {Op::kAbs, kFloats},
    {Op::kRelu, kFloats | kI32},
    {Op::kLeakyRelu, kFloats},
    {Op::kExp, kFloats},
    {Op::kLn, kFloats},
    {Op::kSqrt, kFloats},
    {Op::kRsqrt, kFloats},
    {Op::kReciprocal, kFloats},
    {Op::kAnd, kShorts},
    {Op::kOr, kShorts},
    {Op::kNot, kShorts},
    {Op::kShiftLeft, kShorts | kInts},
    {Op::kShiftRight, kShorts | kInts},
    {Op::kAxpy, kFloats},
    {Op::kMulAddDst, kFloats},
    {Op::kFusedMulAdd, kFloats},
    {Op::kMulAddRelu, kFloats},
    {Op::kAddRelu, kFloats | kI16},
    {Op::kSubRelu, kFloats | kI16},
    {Op::kAddReluCast, kFloats | kI16},
    {Op::kSubReluCast, kFloats | kI16},
    {Op::kMulCast, kF16},
    {Op::kAddDeqRelu, kI32},
    {Op::kCastDequant, kI16 | kI32},
    {Op::kCast, kCastable | kI4 | kBf16 | kI64},
    {Op::kCompare, kFloats | kI32},
    {Op::kCompares, kFloats | kI32},
    {Op::kSelect, kFloats},
    {Op::kGetCmpMask, k8Bit | kFillable},
    {Op::kSetCmpMask, kAnyWidth | kBf16},
    {Op::kDuplicate, kFillable},
    {Op::kReduceSum, kFloats},
    {Op::kReduceMax, kFloats},
    {Op::kReduceMin, kFloats},
    {Op::kReduceRepeat, kFloats},
    {Op::kReduceDataBlock, kFloats},
    {Op::kReducePairElem, kFloats},
    {Op::kGetReduceRepeatSumSpr, kFloats},
    {Op::kGetReduceRepeatMaxMinSpr, kFloats},
    {Op::kBrcb, k16Bit | k32Bit | kBf16},
    {Op::kCopy, k16Bit | k32Bit | kBf16},
    {Op::kCreateVecIndex, kArithmetic},
    {Op::kGather, k16Bit | k32Bit | kBf16},
    {Op::kGatherb, kU16 | kU32},
    {Op::kGatherMask, k16Bit | k32Bit | kBf16},
    {Op::kBilinearInterpolation, kF16},
    {Op::kTranspose, k16Bit},
    {Op::kEnhancedTranspose, kI8 | kU8 | k16Bit | k32Bit},
    {Op::kTransDataTo5HD, kI8 | kU8 | k16Bit | k32Bit},
    {Op::kSort32, kFloats},
    {Op::kMrgSort, kFloats},
    {Op::kGetMrgSortResult, kU16},
};
// clang-format on

inline constexpr Conversion kConversions[] = {
    Pair<int4b_t, half>(Op::kCast, kPlain),
    Pair<int8_t, half>(Op::kCast, kPlain),
    Pair<uint8_t, half>(Op::kCast, kPlain),
    Pair<int16_t, half>(Op::kCast, kUsual),
    Pair<int16_t, float>(Op::kCast, kPlain),
    Pair<half, int4b_t>(Op::kCast, kUsual),
    Pair<half, int8_t>(Op::kCast, kUsual),
    Pair<half, uint8_t>(Op::kCast, kUsual),
    Pair<half, int16_t>(Op::kCast, kNamed),
    Pair<half, int32_t>(Op::kCast, kNamed),
    Pair<half, float>(Op::kCast, kPlain),
    Pair<bfloat16_t, int32_t>(Op::kCast, kNamed),
    Pair<bfloat16_t, float>(Op::kCast, kPlain),
    Pair<int32_t, int16_t>(Op::kCast, kPlain),
    Pair<int32_t, half>(Op::kCast, kIgnored),
    Pair<int32_t, float>(Op::kCast, kUsual),
    Pair<int32_t, int64_t>(Op::kCast, kPlain),
    Pair<float, int16_t>(Op::kCast, kNamed),
    Pair<float, half>(Op::kCast, kUsual | kOdd),
    Pair<float, bfloat16_t>(Op::kCast, kNamed),
    Pair<float, int32_t>(Op::kCast, kNamed),
    Pair<float, float>(Op::kCast, kNamed),
    Pair<float, int64_t>(Op::kCast, kNamed),
    Pair<int64_t, int32_t>(Op::kCast, kPlain),
    Pair<int64_t, float>(Op::kCast, kNamed),
    Pair<half, half>(Op::kAxpy),
    Pair<half, float>(Op::kAxpy),
    Pair<float, float>(Op::kAxpy),
    Pair<float, float>(Op::kMulAddDst),
    Pair<half, half>(Op::kMulAddDst),
    Pair<half, float>(Op::kMulAddDst),
    Pair<int16_t, int8_t>(Op::kAddReluCast),
    Pair<half, int8_t>(Op::kAddReluCast),
    Pair<float, half>(Op::kAddReluCast),
    Pair<int16_t, int8_t>(Op::kSubReluCast),
    Pair<half, int8_t>(Op::kSubReluCast),
    Pair<float, half>(Op::kSubReluCast),
    Pair<half, int8_t>(Op::kMulCast),
    Pair<half, uint8_t>(Op::kMulCast),
    Pair<int32_t, half>(Op::kAddDeqRelu),
    Pair<int16_t, int8_t>(Op::kCastDequant),
    Pair<int16_t, uint8_t>(Op::kCastDequant),
    Pair<int32_t, half>(Op::kCastDequant),
};

inline constexpr Architecture kArchitecture = [] {
  Architecture it;
  it.arch = Arch::k2201;
  it.family = "Ascend910B";
  it.core_version = 0x220;
  it.macros = kMacros;
  it.side_macros[IndexOf(CoreKind::kVector)] = kVectorMacros;
  it.side_macros[IndexOf(CoreKind::kCube)] = kCubeMacros;
  it.cores[IndexOf(CoreKind::kVector)] = kVectorCore;
  it.cores[IndexOf(CoreKind::kCube)] = kCubeCore;
  it.capacities = kCapacities;
  it.unreserved_ub_bytes = 184 << 10;
  it.system_workspace_bytes = 16 << 20;
  it.event_ids = 8;
  it.features = kFeatures;
  it.operations = kTypes;
  it.conversions = kConversions;
  return it;
}();

}  // namespace ascsim::dav_2201
