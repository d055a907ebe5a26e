#pragma once

#include <cstdint>

#include "ascsim/api/vector/lanewise.h"

namespace ascsim {

// Where the count forms take 32-bit integers, they still count 16-bit lanes.
template <Op op, typename T>
void IssueBitwise(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src0,
                  const AscendC::LocalTensor<T>& src1, int32_t count, Site site) {
  using Lane = std::conditional_t<TargetHas(Feature::kWideBitwiseCounts) &&
                                      Contains(sets::kInts, kLaneType<T>),
                                  uint16_t, AscendC::PrimT<T>>;
  IssueBinary<op>(dst.template ReinterpretCast<Lane>(), src0.template ReinterpretCast<Lane>(),
                  src1.template ReinterpretCast<Lane>(), FirstLanes<Lane>(count, site), {}, site);
}

}  // namespace ascsim

namespace AscendC {

#define ASCSIM_BITWISE_CALLS(Name)                                                             \
  template <typename T>                                                                        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
            int32_t count, ascsim::Site site = {}) {                                           \
    ascsim::IssueBitwise<ascsim::Op::k##Name>(dst, src0, src1, count, site);                   \
  }                                                                                            \
  ASCSIM_STRIDED_BINARY_FORM(Name, Name, T, typename T)
ASCSIM_BITWISE_CALLS(And)
ASCSIM_BITWISE_CALLS(Or)
#undef ASCSIM_BITWISE_CALLS

ASCSIM_UNARY_CALLS(Not)
ASCSIM_SCALAR_CALLS(Ands)
ASCSIM_SCALAR_CALLS(Ors)
ASCSIM_SCALAR_CALLS(ShiftLeft)
ASCSIM_SCALAR_CALLS(ShiftRight)

template <typename T, typename U, bool isSetMask = true, ascsim::IfScalarOf<T, U> = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& scalarValue,
                ascsim::MaskArgument mask, ascsim::Passed repeatTime,
                const UnaryRepeatParams& params, bool roundEn, ascsim::Site site = {}) {
  if (roundEn && !ascsim::TargetHas(ascsim::Feature::kRoundingShift)) {
    ascsim::ReportParameter("ShiftRight cannot round on " ASCSIM_CHIP_LABEL, site);
  }
  ascsim::IssueWithScalar<ascsim::Op::kShiftRight>(
      dst, src, scalarValue,
      mask.ToLanes<ascsim::Op::kShiftRight, U, isSetMask>(repeatTime, params.ascsim_given, site),
      params, site, roundEn);
}

template <typename T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue,
                ascsim::MaskArgument mask, ascsim::Passed repeatTime,
                const UnaryRepeatParams& params, bool roundEn, ascsim::Site site = {}) {
  ShiftRight<T, T, isSetMask>(dst, src, scalarValue, mask, repeatTime, params, roundEn, site);
}

}  // namespace AscendC
