#pragma once

#include <cstdint>

#include "ascsim/api/vector/compare.h"

namespace ascsim {

// A Select with its destination and first source. The caller adds the second source unless that is
// a scalar, and then the bits.
template <typename T>
Instruction Selection(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src0,
                      AscendC::SELMODE mode, const Lanes& lanes,
                      const AscendC::BinaryRepeatParams& params, Site site) {
  if (!TargetHas(Feature::kSelectByTensor) && mode != AscendC::SELMODE::VSEL_CMPMASK_SPR) {
    ReportParameter("Select only has the mode VSEL_CMPMASK_SPR on " ASCSIM_CHIP_LABEL, site);
  }
  Instruction instruction(Op::kSelect, Pipe::kV, site);
  instruction.lanes = lanes;
  instruction.mode = static_cast<uint8_t>(mode);
  instruction.AddLanes(dst.view(), kLaneType<T>, Use::kWrite, params.dstBlkStride,
                       params.dstRepStride);
  instruction.AddLanes(src0.view(), kLaneType<T>, Use::kRead, params.src0BlkStride,
                       params.src0RepStride);
  return instruction;
}

template <typename T>
void AddSecondSource(Instruction& select, const AscendC::LocalTensor<T>& src1,
                     const AscendC::BinaryRepeatParams& params) {
  select.AddLanes(src1.view(), kLaneType<T>, Use::kRead, params.src1BlkStride,
                  params.src1RepStride);
}

inline void IssueSelect(Instruction& select, const View& bits) {
  select.AddListed(bits, DType::kUint8, Use::kRead);
  if (static_cast<AscendC::SELMODE>(select.mode) != AscendC::SELMODE::VSEL_CMPMASK_SPR) {
    AddScratch(select);
  }
  Issue(select);
}

// For the forms that find a parameter, and not their bits, in the compare mask register.
template <typename T>
T CompareMaskValue() {
  return *reinterpret_cast<const T*>(CompareMask().address);
}
template <typename T>
void IssueSelectByRegister(Instruction& select, const View& bits) {
  select.AddListed(bits, DType::kUint8, Use::kRead);
  select.AddBursts(CompareMask(), kDTypeOf<T>, Use::kRead, 1, sizeof(T), 0, sizeof(T));
  Issue(select);
}

template <typename T, bool kSetsMask>
Lanes SelectedLanes(const MaskArgument& mask, Passed repeats,
                    const AscendC::BinaryRepeatParams& params, Site site) {
  constexpr bool kSetsItAnyway = !kSetsMask && TargetHas(Feature::kSelectAlwaysSetsMask);
  const Lanes lanes = mask.ToLanes<Op::kSelect, T, (kSetsMask || kSetsItAnyway)>(
      repeats, params.ascsim_given, site);
  if (kSetsItAnyway && (lanes.mask[0] | lanes.mask[1]) == 0)
    NoteCaveat(Caveat::kSelectSetsMask, site);
  return lanes;
}

template <typename T>
void SelectTensors(const AscendC::LocalTensor<T>& dst, const View& bits,
                   const AscendC::LocalTensor<T>& src0, const AscendC::LocalTensor<T>& src1,
                   AscendC::SELMODE mode, const Lanes& lanes,
                   const AscendC::BinaryRepeatParams& params, Site site) {
  if (!Admit<Op::kSelect, AscendC::PrimT<T>>(site)) return;
  if (mode == AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE) {
    ReportParameter("VSEL_TENSOR_SCALAR_MODE needs a scalar as Select's second source", site);
    mode = AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE;
  }
  Instruction select = Selection(dst, src0, mode, lanes, params, site);
  AddSecondSource(select, src1, params);
  IssueSelect(select, bits);
}

template <typename T>
void SelectScalar(const AscendC::LocalTensor<T>& dst, const View& bits,
                  const AscendC::LocalTensor<T>& src0, const T& src1, AscendC::SELMODE mode,
                  const Lanes& lanes, const AscendC::BinaryRepeatParams& params, Site site) {
  if (!Admit<Op::kSelect, AscendC::PrimT<T>>(site)) return;
  constexpr auto kMode = AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE;
  if (mode != kMode) ReportParameter("Select with a scalar needs VSEL_TENSOR_SCALAR_MODE", site);
  Instruction select = Selection(dst, src0, kMode, lanes, params, site);
  select.scalar = ScalarBits(src1);
  IssueSelect(select, bits);
}

}  // namespace ascsim

namespace AscendC {

#define ASCSIM_SELECT_CALLS(Second, Lowering)                                                      \
  template <typename T, typename U>                                                                \
  void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask,                            \
              const LocalTensor<T>& src0, Second src1, SELMODE selMode, uint32_t count,            \
              ascsim::Site site = {}) {                                                            \
    ascsim::Lowering(dst, selMask.view(), src0, src1, selMode,                                     \
                     ascsim::FirstLanes<PrimT<T>>(count, site), {}, site);                         \
  }                                                                                                \
  template <typename T, typename U, bool isSetMask = true>                                         \
  void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask,                            \
              const LocalTensor<T>& src0, Second src1, SELMODE selMode, ascsim::MaskArgument mask, \
              ascsim::Passed repeatTime, const BinaryRepeatParams& params,                         \
              ascsim::Site site = {}) {                                                            \
    ascsim::Lowering(dst, selMask.view(), src0, src1, selMode,                                     \
                     ascsim::SelectedLanes<PrimT<T>, isSetMask>(mask, repeatTime, params, site),   \
                     params, site);                                                                \
  }
ASCSIM_SELECT_CALLS(const LocalTensor<T>&, SelectTensors)
ASCSIM_SELECT_CALLS(T, SelectScalar)
#undef ASCSIM_SELECT_CALLS

// The compare mask register holds the scalar.
template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            ascsim::Passed repeatTime, const BinaryRepeatParams& params, ascsim::Site site = {}) {
  if (!ascsim::Admit<ascsim::Op::kSelect, PrimT<T>>(site)) return;
  ascsim::Instruction select = ascsim::Selection(
      dst, src0, SELMODE::VSEL_TENSOR_SCALAR_MODE,
      ascsim::RegisterLanes<PrimT<T>>(params.ascsim_given.CheckMasked(repeatTime, site)), params,
      site);
  select.scalar = ascsim::ScalarBits(ascsim::CompareMaskValue<PrimT<T>>());
  ascsim::IssueSelectByRegister<PrimT<T>>(select, selMask.view());
}

// The compare mask register holds the bits, or the low 32 bits of their address.
template <typename T, SELMODE selMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            ascsim::Passed repeatTime, const BinaryRepeatParams& params, ascsim::Site site = {}) {
  static_assert(selMode != SELMODE::VSEL_TENSOR_SCALAR_MODE,
                "VSEL_TENSOR_SCALAR_MODE needs the form of Select that takes selMask");
  if (!ascsim::Admit<ascsim::Op::kSelect, PrimT<T>>(site)) return;
  ascsim::Instruction select = ascsim::Selection(
      dst, src0, selMode,
      ascsim::RegisterLanes<PrimT<T>>(params.ascsim_given.CheckMasked(repeatTime, site)), params,
      site);
  ascsim::AddSecondSource(select, src1, params);
  if (selMode == SELMODE::VSEL_CMPMASK_SPR)
    return ascsim::IssueSelect(select, ascsim::CompareMask());
  const uint32_t offset = ascsim::CompareMaskValue<uint32_t>() -
                          static_cast<uint32_t>(ascsim::LocalView(0, 0, site).address);
  const ascsim::Registers& registers = ascsim::CoreRegisters();
  const uint64_t lanes = registers.counter_mode ? static_cast<uint32_t>(registers.mask[0])
                                                : select.lanes.repeats * select.lanes.per_repeat;
  ascsim::IssueSelectByRegister<uint32_t>(select, ascsim::LocalView(offset, (lanes + 7) / 8, site));
}

}  // namespace AscendC
