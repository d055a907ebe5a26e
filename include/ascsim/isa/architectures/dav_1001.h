// The 910A.
#pragma once

#include "ascsim/isa/architecture.h"

namespace ascsim::dav_1001 {

using namespace sets;

inline constexpr const char* kMacros[] = {"__CCE_AICORE__=100", "__DAV_C100__"};

inline constexpr Capacity kCapacities[] = {
    {Memory::kUb, 256}, {Memory::kL1, 1024}, {Memory::kL0A, 64},
    {Memory::kL0B, 64}, {Memory::kL0C, 256},
};

inline constexpr FeatureSet kFeatures = {
    Feature::kBufferPools,      Feature::kCompareOperators,  Feature::kSpillToL1,
    Feature::kSpillToWorkspace, Feature::kSyncThroughMemory, Feature::kGatherMaskKeepsAll,
    Feature::kTransposeImages,
};

// clang-format off
inline constexpr OperationTypes kTypes[] = {
    {Op::kDataCopy, kAnyWidth},
    {Op::kSetAtomicAdd, kF32},
    {Op::kAdd, kFloats | kI32},
    {Op::kSub, kFloats | kI32},
    {Op::kMul, kFloats | kI32},
    {Op::kDiv, kFloats},
    {Op::kMax, kFloats | kI32},
    {Op::kMin, kFloats | kI32},
    {Op::kAdds, kFloats},
    {Op::kMuls, kFloats},
    {Op::kAbs, kFloats},
    {Op::kRelu, kF16},
    {Op::kExp, kFloats},
    {Op::kLn, kFloats},
    {Op::kSqrt, kFloats},
    {Op::kRsqrt, kFloats},
    {Op::kReciprocal, kFloats},
    {Op::kAnd, kShorts},
    {Op::kOr, kShorts},
    {Op::kNot, kShorts},
    {Op::kAxpy, kFloats},
    {Op::kCast, kCastable},
    {Op::kCompare, kFloats},
    {Op::kSelect, kFloats},
    {Op::kDuplicate, kFillable},
    {Op::kReduceSum, kF16},
    {Op::kReduceMax, kF16},
    {Op::kReduceMin, kF16},
    {Op::kReduceRepeat, kF16},
    {Op::kReduceDataBlock, kF16},
    {Op::kReducePairElem, kF16},
    {Op::kTranspose, k16Bit},
    {Op::kTransDataTo5HD, kI8 | kU8 | k16Bit},
    {Op::kProposalConcat, kF16},
    {Op::kProposalExtract, kF16},
    {Op::kRpSort16, kF16},
    {Op::kMrgSort4, kF16},
};
// clang-format on

inline constexpr Conversion kConversions[] = {
    Pair<int8_t, half>(Op::kCast, kPlain),
    Pair<uint8_t, half>(Op::kCast, kPlain),
    Pair<int16_t, half>(Op::kCast, kPlain),
    Pair<half, int8_t>(Op::kCast, kUsual & ~kRint),
    Pair<half, uint8_t>(Op::kCast, kUsual & ~kRint),
    Pair<half, int32_t>(Op::kCast, kNamed),
    Pair<half, float>(Op::kCast, kPlain),
    Pair<int32_t, float>(Op::kCast, kPlain),
    Pair<float, half>(Op::kCast, kPlain | kOdd),
    Pair<float, int32_t>(Op::kCast, kNamed),
    Pair<float, int64_t>(Op::kCast, kNamed),
    Pair<half, half>(Op::kAxpy),
    Pair<half, float>(Op::kAxpy),
    Pair<float, float>(Op::kAxpy),
};

inline constexpr Architecture kArchitecture = [] {
  Architecture it;
  it.arch = Arch::k1001;
  it.family = "Ascend910";
  it.core_version = 0x100;
  it.macros = kMacros;
  it.cores[IndexOf(CoreKind::kVector)] = kWholeCore;
  it.capacities = kCapacities;
  it.unreserved_ub_bytes = 248 << 10;
  it.system_workspace_bytes = 2 << 20;
  it.event_ids = 4;
  it.features = kFeatures;
  it.operations = kTypes;
  it.conversions = kConversions;
  return it;
}();

}  // namespace ascsim::dav_1001
