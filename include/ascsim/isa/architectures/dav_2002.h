// The 310P.
#pragma once

#include "ascsim/isa/architecture.h"

namespace ascsim::dav_2002 {

using namespace sets;

inline constexpr const char* kMacros[] = {"__CCE_AICORE__=200", "__DAV_M200__"};

inline constexpr Capacity kCapacities[] = {
    {Memory::kUb, 256}, {Memory::kL1, 1024}, {Memory::kL0A, 64},
    {Memory::kL0B, 64}, {Memory::kL0C, 256},
};

inline constexpr FeatureSet kFeatures = {
    Feature::kArchVersion,
    Feature::kBitCounts,
    Feature::kBufferPools,
    Feature::kCompareOperators,
    Feature::kCompareToRegister,
    Feature::kDataCacheFlush,
    Feature::kDataCachePreload,
    Feature::kDequantScale,
    Feature::kDumpTensor,
    Feature::kExtremeWithoutIndex,
    Feature::kFillGlobal,
    Feature::kInstructionPreload,
    Feature::kOrderedTurns,
    Feature::kProgramCounter,
    Feature::kScalarCast,
    Feature::kSpillToL1,
    Feature::kSpillToWorkspace,
    Feature::kSyncThroughMemory,
    Feature::kTensorLists,
    Feature::kGatherMaskCountsAll,
    Feature::kInterpolationByAddress,
    Feature::kBrcbUsesScratch,
    Feature::kCastToInt64DoesNothing,
    Feature::kSelectByTensor,
    Feature::kReduceIndexThenValue,
    Feature::kReduceToOnePlace,
    Feature::kTransposeImages,
    Feature::kScratchAtEndOfUb,
    Feature::kNoScalarHalfArithmetic,
    Feature::kReportsBareVectorCores,
};

// clang-format off
inline constexpr OperationTypes kTypes[] = {
    {Op::kDataCopy, kAnyWidth | kI4},
    {Op::kDataCopySlice, k8Bit | k16Bit | k32Bit},
    {Op::kDataCopyNd2Nz, k8Bit | k16Bit | k32Bit},
    {Op::kDataCopyNz2Nd, k16Bit | k32Bit},
    {Op::kSetAtomicAdd, kFloats | kI16},
    {Op::kSetAtomicType, kFloats | kI16},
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
    {Op::kCastDequant, kI16},
    {Op::kCast, kCastable},
    {Op::kCompare, kFloats},
    {Op::kCompares, kFloats},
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
    {Op::kGetReduceRepeatMaxMinSpr, kFloats},
    {Op::kBrcb, k16Bit | k32Bit},
    {Op::kCreateVecIndex, kArithmetic},
    {Op::kVectorPadding, k16Bit | k32Bit},
    {Op::kGather, k16Bit | k32Bit},
    {Op::kScatter, kU16 | kU32 | kFloats},
    {Op::kGatherMask, k16Bit | k32Bit},
    {Op::kBilinearInterpolation, kF16},
    {Op::kTranspose, k16Bit},
    {Op::kEnhancedTranspose, kI8 | kU8 | k16Bit | k32Bit},
    {Op::kTransDataTo5HD, kI8 | kU8 | k16Bit | k32Bit},
    {Op::kGetMrgSortResult, kU16},
    {Op::kProposalConcat, kFloats},
    {Op::kProposalExtract, kFloats},
    {Op::kRpSort16, kFloats},
    {Op::kMrgSort4, kFloats},
};
// clang-format on

inline constexpr Conversion kConversions[] = {
    Pair<int8_t, half>(Op::kCast, kPlain),
    Pair<uint8_t, half>(Op::kCast, kPlain),
    Pair<int16_t, half>(Op::kCast, kPlain),
    Pair<half, int4b_t>(Op::kCast, kPlain),
    Pair<half, int8_t>(Op::kCast, kUsual & ~kRint),
    Pair<half, uint8_t>(Op::kCast, kUsual & ~kRint),
    Pair<half, int16_t>(Op::kCast, kRint),
    Pair<half, int32_t>(Op::kCast, kNamed),
    Pair<half, float>(Op::kCast, kPlain),
    Pair<int32_t, int16_t>(Op::kCast, kPlain),
    Pair<int32_t, half>(Op::kCast, kIgnored),
    Pair<int32_t, float>(Op::kCast, kPlain),
    Pair<float, half>(Op::kCast, kPlain | kOdd),
    Pair<float, int32_t>(Op::kCast, kNamed),
    Pair<float, int64_t>(Op::kCast, kNamed),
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
};

inline constexpr Architecture kArchitecture = [] {
  Architecture it;
  it.arch = Arch::k2002;
  it.family = "Ascend310P";
  it.core_version = 0x200;
  it.macros = kMacros;
  it.cores[IndexOf(CoreKind::kVector)] = kWholeCore;
  it.capacities = kCapacities;
  it.unreserved_ub_bytes = 248 << 10;
  it.system_workspace_bytes = 2 << 20;
  it.event_ids = 8;
  it.features = kFeatures;
  it.operations = kTypes;
  it.conversions = kConversions;
  return it;
}();

}  // namespace ascsim::dav_2002
