// Comparisons, whose results are bits, and the compare mask register.
#pragma once

#include <cstdint>

#include "ascsim/api/vector/lanewise.h"

namespace ascsim {

inline constexpr uint32_t kCompareMaskBytes = 16;
inline View CompareMask() { return RegisterView(0, kCompareMaskBytes); }

// A comparison that writes `bytes` of bits, still without its sources.
template <Op op, typename T>
Instruction Comparison(const View& dst, uint64_t bytes, AscendC::CMPMODE mode, const Lanes& lanes,
                       Site site) {
  if (TargetHas(Feature::kIntegersOnlyEqual) && std::is_integral_v<T> &&
      mode != AscendC::CMPMODE::EQ) {
    ReportParameter("int32_t can only be compared with CMPMODE::EQ on " ASCSIM_CHIP_LABEL, site);
  }
  Instruction instruction(op, Pipe::kV, site);
  instruction.lanes = lanes;
  instruction.mode = static_cast<uint8_t>(mode);
  instruction.AddBursts(dst, DType::kUint8, Use::kWrite, 1, bytes, 0, kBlockBytes);
  return instruction;
}

template <typename T>
void AddSourcePair(Instruction& instruction, const AscendC::LocalTensor<T>& src0,
                   const AscendC::LocalTensor<T>& src1, const AscendC::BinaryRepeatParams& params) {
  instruction.AddLanes(src0.view(), kLaneType<T>, Use::kRead, params.src0BlkStride,
                       params.src0RepStride);
  instruction.AddLanes(src1.view(), kLaneType<T>, Use::kRead, params.src1BlkStride,
                       params.src1RepStride);
}

// The lanes of a comparison into memory, and the bytes that their bits take.
struct ComparedLanes {
  Lanes lanes;
  uint64_t bytes;

  template <typename T>
  static ComparedLanes First(uint32_t count, Site site) {
    const uint32_t skipped = count % (kRepeatBytes / sizeof(T));
    if (skipped != 0) {
      ReportParameter("a comparison's count must fill whole 256-byte repeats; the rest is skipped",
                      site);
    }
    return {FirstLanes<T>(count - skipped, site), (count - skipped) / 8};
  }
  template <typename T, bool kSetsMask>
  static ComparedLanes Repeats(const MaskArgument& mask, Passed passed, const GivenValues& strides,
                               Site site) {
    const uint32_t repeats = Narrowed<uint8_t>("repeatTime", passed, site);
    strides.Check(repeats, site);
    ComparedLanes all = First<T>(repeats * (kRepeatBytes / sizeof(T)), site);
    if (TargetHas(Feature::kCompareHeedsMask) && repeats != 0)
      all.lanes = mask.ToLanes<T, kSetsMask>(repeats);
    return all;
  }
};

// A comparison that ignores the mask registers must also leave them as they are.
inline void IssueComparison(Instruction& instruction) {
  if (instruction.lanes.form != Lanes::Form::kCount) return Issue(instruction);
  Registers& registers = CoreRegisters();
  const Registers before = registers;
  Issue(instruction);
  registers = before;
}

template <typename T, typename U>
void IssueCompare(const AscendC::LocalTensor<U>& dst, const AscendC::LocalTensor<T>& src0,
                  const AscendC::LocalTensor<T>& src1, AscendC::CMPMODE mode,
                  const ComparedLanes& compared, const AscendC::BinaryRepeatParams& params,
                  Site site) {
  if (!Admit<Op::kCompare, AscendC::PrimT<T>>(site)) return;
  Instruction instruction = Comparison<Op::kCompare, AscendC::PrimT<T>>(dst.view(), compared.bytes,
                                                                        mode, compared.lanes, site);
  AddSourcePair(instruction, src0, src1, params);
  IssueComparison(instruction);
}

template <typename T, typename U>
void IssueCompares(const AscendC::LocalTensor<U>& dst, const AscendC::LocalTensor<T>& src,
                   const AscendC::PrimT<T>& scalar, AscendC::CMPMODE mode,
                   const ComparedLanes& compared, const AscendC::UnaryRepeatParams& params,
                   Site site) {
  if (!Admit<Op::kCompares, AscendC::PrimT<T>>(site)) return;
  Instruction instruction = Comparison<Op::kCompares, AscendC::PrimT<T>>(
      dst.view(), compared.bytes, mode, compared.lanes, site);
  instruction.scalar = ScalarBits(scalar);
  instruction.AddLanes(src.view(), kLaneType<T>, Use::kRead, params.srcBlkStride,
                       params.srcRepStride);
  IssueComparison(instruction);
}

template <Op op, typename T>
void MoveCompareMask(const View& dst, const View& src, Site site) {
  RequireSupport<op, T>();
  Instruction instruction(op, Pipe::kV, site);
  instruction.AddBursts(dst, kDTypeOf<T>, Use::kWrite, 1, kCompareMaskBytes, 0, kCompareMaskBytes);
  instruction.AddBursts(src, kDTypeOf<T>, Use::kRead, 1, kCompareMaskBytes, 0, kCompareMaskBytes);
  Issue(instruction);
}

}  // namespace ascsim

namespace AscendC {

template <typename T, typename U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
             CMPMODE cmpMode, uint32_t count, ascsim::Site site = {}) {
  ascsim::IssueCompare(dst, src0, src1, cmpMode,
                       ascsim::ComparedLanes::First<PrimT<T>>(count, site), {}, site);
}

template <typename T, typename U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
             CMPMODE cmpMode, ascsim::MaskArgument mask, ascsim::Passed repeatTime,
             const BinaryRepeatParams& params, ascsim::Site site = {}) {
  ascsim::IssueCompare(dst, src0, src1, cmpMode,
                       ascsim::ComparedLanes::Repeats<PrimT<T>, isSetMask>(
                           mask, repeatTime, params.ascsim_given, site),
                       params, site);
}

template <typename T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             ascsim::MaskArgument mask, const BinaryRepeatParams& params, ascsim::Site site = {}) {
  ASCSIM_REQUIRE(T, kCompareToRegister, "Compare into the mask register");
  static_assert(ascsim::kLaneType<T> != ascsim::DType::kInt32,
                "Compare into the mask register does not support int32_t on " ASCSIM_CHIP_LABEL);
  if (!ascsim::Admit<ascsim::Op::kCompare, PrimT<T>>(site)) return;
  ascsim::Instruction instruction = ascsim::Comparison<ascsim::Op::kCompare, PrimT<T>>(
      ascsim::CompareMask(), ascsim::kCompareMaskBytes, cmpMode,
      mask.ToLanes<PrimT<T>, isSetMask>(1), site);
  params.ascsim_given.Check(1, site);
  ascsim::AddSourcePair(instruction, src0, src1, params);
  ascsim::Issue(instruction);
}

#define ASCSIM_COMPARES_CALLS(Name)                                                                \
  template <typename T, typename U>                                                                \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const T src1Scalar,             \
            CMPMODE cmpMode, uint32_t count, ascsim::Site site = {}) {                             \
    ascsim::IssueCompares(dst, src0, src1Scalar, cmpMode,                                          \
                          ascsim::ComparedLanes::First<T>(count, site), {}, site);                 \
  }                                                                                                \
  template <typename T, typename U, bool isSetMask = true>                                         \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const T src1Scalar,             \
            CMPMODE cmpMode, ascsim::MaskArgument mask, ascsim::Passed repeatTime,                 \
            const UnaryRepeatParams& params, ascsim::Site site = {}) {                             \
    ascsim::IssueCompares(                                                                         \
        dst, src0, src1Scalar, cmpMode,                                                            \
        ascsim::ComparedLanes::Repeats<T, isSetMask>(mask, repeatTime, params.ascsim_given, site), \
        params, site);                                                                             \
  }
ASCSIM_COMPARES_CALLS(Compares)
ASCSIM_COMPARES_CALLS(CompareScalar)
#undef ASCSIM_COMPARES_CALLS

template <typename T>
void GetCmpMask(const LocalTensor<T>& dst, ascsim::Site site = {}) {
  ascsim::MoveCompareMask<ascsim::Op::kGetCmpMask, PrimT<T>>(dst.view(), ascsim::CompareMask(),
                                                             site);
}

template <typename T>
void SetCmpMask(const LocalTensor<T>& src, ascsim::Site site = {}) {
  ascsim::MoveCompareMask<ascsim::Op::kSetCmpMask, PrimT<T>>(ascsim::CompareMask(), src.view(),
                                                             site);
}

}  // namespace AscendC
