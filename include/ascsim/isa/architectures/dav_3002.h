// The 310B.
#pragma once

#include "ascsim/isa/architecture.h"

namespace ascsim::dav_3002 {

using namespace sets;

inline constexpr const char* kMacros[] = {"__CCE_AICORE__=300", "__DAV_M300__"};

inline constexpr Capacity kCapacities[] = {
    {Memory::kUb, 248},  {Memory::kL1, 1024}, {Memory::kL0A, 64},    {Memory::kL0B, 64},
    {Memory::kL0C, 128}, {Memory::kBias, 1},  {Memory::kFixpipe, 2},
};

inline constexpr FeatureSet kFeatures = {
    Feature::kDataCacheFlush,      Feature::kDataCacheFlushTarget,
    Feature::kDataCachePreload,    Feature::kDataSyncBarrier,
    Feature::kDumpTensor,          Feature::kStoreAtomicConfig,
    Feature::kTimeStamps,          Feature::kGatherMaskKeepsAll,
    Feature::kNarrowGatherOffsets, Feature::kSelectByTensor,
    Feature::kCompareHeedsMask,    Feature::kReduceOnlyValue,
    Feature::kReduceToOnePlace,    Feature::kReduceFillsIdleGroups,
    Feature::kCastIgnoresScale,
};

// clang-format off
inline constexpr OperationTypes kTypes[] = {
    {Op::kDataCopy, kAnyWidth | kBf16},
    {Op::kDataCopyPad, k8Bit | k16Bit | k32Bit | kBf16},
    {Op::kSetAtomicAdd, kArithmetic},
    {Op::kSetAtomicType, kArithmetic},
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
    {Op::kAbs, kFloats | kI16},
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
    {Op::kMulAddDst, kFloats | kShorts | kInts},
    {Op::kFusedMulAdd, kFloats},
    {Op::kMulAddRelu, kFloats},
    {Op::kAddRelu, kFloats},
    {Op::kSubRelu, kFloats},
    {Op::kAddReluCast, kFloats},
    {Op::kSubReluCast, kFloats},
    {Op::kMulCast, kF16},
    {Op::kCast, kCastable | kBf16 | kI64},
    {Op::kCompare, kFloats},
    {Op::kCompares, k16Bit | k32Bit},
    {Op::kSelect, kFloats},
    {Op::kDuplicate, kFillable},
    {Op::kReduceSum, kFloats},
    {Op::kReduceMax, kFloats},
    {Op::kReduceMin, kFloats},
    {Op::kReduceRepeat, kFloats},
    {Op::kReduceDataBlock, kFloats},
    {Op::kReducePairElem, kFloats},
    {Op::kCopy, k16Bit | k32Bit | kBf16},
    {Op::kCreateVecIndex, kArithmetic},
    {Op::kGather, kI8 | kU8 | k16Bit | k32Bit},
    {Op::kGatherb, kI8 | kU8 | k16Bit | k32Bit | kBf16 | kI64},
    {Op::kScatter, kI8 | kU8 | k16Bit | k32Bit},
    {Op::kGatherMask, k16Bit | k32Bit},
    {Op::kTranspose, k16Bit},
    {Op::kEnhancedTranspose, kU16},
    {Op::kTransDataTo5HD, kI8 | kU8 | k16Bit | k32Bit},
    {Op::kSort32, kFloats},
    {Op::kMrgSort, kFloats},
    {Op::kGetMrgSortResult, kU16},
};
// clang-format on

inline constexpr Conversion kConversions[] = {
    Pair<int8_t, half>(Op::kCast, kPlain),
    Pair<uint8_t, half>(Op::kCast, kPlain),
    Pair<int16_t, half>(Op::kCast, kUsual),
    Pair<int16_t, float>(Op::kCast, kPlain),
    Pair<half, int8_t>(Op::kCast, kUsual),
    Pair<half, uint8_t>(Op::kCast, kUsual),
    Pair<half, int16_t>(Op::kCast, kNamed),
    Pair<half, int32_t>(Op::kCast, kNamed),
    Pair<half, float>(Op::kCast, kPlain),
    Pair<bfloat16_t, int32_t>(Op::kCast, kNamed),
    Pair<bfloat16_t, float>(Op::kCast, kPlain),
    Pair<int32_t, int16_t>(Op::kCast, kPlain),
    Pair<int32_t, half>(Op::kCast, kPlain),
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
    Pair<half, int8_t>(Op::kAddReluCast),
    Pair<float, half>(Op::kAddReluCast),
    Pair<half, int8_t>(Op::kSubReluCast),
    Pair<float, half>(Op::kSubReluCast),
    Pair<half, int8_t>(Op::kMulCast),
    Pair<half, uint8_t>(Op::kMulCast),
};

inline constexpr Architecture kArchitecture = [] {
  Architecture it;
  it.arch = Arch::k3002;
  it.family = "Ascend310B";
  it.core_version = 0x300;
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

}  // namespace ascsim::dav_3002
