#pragma once

#include <cstdint>

#include "ascsim/abi/cast.h"
#include "ascsim/api/vector/lanewise.h"

namespace ascsim {

// Whether the lanes come in the pairs that share a byte of int4b_t.
inline bool LanesArePaired(Lanes lanes) {
  if (lanes.form == Lanes::Form::kCount) return lanes.count % 2 == 0;
  const Registers& registers = CoreRegisters();
  const uint64_t* mask = lanes.form == Lanes::Form::kRegister ? registers.mask : lanes.mask;
  if (lanes.form == Lanes::Form::kLength || registers.counter_mode) return mask[0] % 2 == 0;
  return (((mask[0] ^ mask[0] >> 1) | (mask[1] ^ mask[1] >> 1)) & 0x5555555555555555) == 0;
}

template <typename Dst, typename Src>
[[gnu::always_inline]] inline void IssueCast(const AscendC::LocalTensor<Dst>& dst,
                                             const AscendC::LocalTensor<Src>& src,
                                             AscendC::RoundMode mode, const Lanes& lanes,
                                             const AscendC::UnaryRepeatParams& params, Site site) {
  if (!Admit<Op::kCast, AscendC::PrimT<Src>, AscendC::PrimT<Dst>>(site)) return;
  constexpr DType kFrom = kLaneType<Src>;
  constexpr DType kTo = kLaneType<Dst>;
  if constexpr (kFrom == DType::kFloat && kTo == DType::kInt64 &&
                TargetHas(Feature::kCastToInt64DoesNothing)) {
    return NoteCaveat(Caveat::kCastDoesNothing, site);
  }
  constexpr RoundModeSet kModes = kTarget.RoundModesOf(Op::kCast, kFrom, kTo);
  if ((kModes & SetOf(mode)) == 0) {
    ReportRoundMode(kFrom, kTo, mode, site);
    mode = AscendC::RoundMode::CAST_NONE;
  }
  if ((kFrom == DType::kInt4 || kTo == DType::kInt4) && !LanesArePaired(lanes)) {
    ReportParameter("two int4b_t share a byte, so Cast's count or mask must take both", site);
  }
  uint64_t scale = 0;
  if constexpr (kFrom == DType::kInt32 && kTo == DType::kHalf) {
    scale = TargetHas(Feature::kCastIgnoresScale) ? half(1).bits : DequantScale(site);
  }
  IssueUnary<Op::kCast>(dst, src, scale, static_cast<uint8_t>(mode), lanes, params, site);
}

}  // namespace ascsim

namespace AscendC {

template <typename T, typename U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode, uint32_t count,
          ascsim::Site site = {}) {
  ascsim::IssueCast(dst, src, roundMode, ascsim::FirstLanes<ascsim::Wider<T, U>>(count, site),
                    ascsim::kDenseUnary<T, U>, site);
}

template <typename T, typename U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode,
          ascsim::MaskArgument mask, ascsim::Passed repeatTime, const UnaryRepeatParams& params,
          ascsim::Site site = {}) {
  ascsim::IssueCast(dst, src, roundMode,
                    mask.ToLanes<ascsim::Op::kCast, ascsim::Wider<T, U>, isSetMask>(
                        repeatTime, params.ascsim_given, site),
                    params, site);
}

}  // namespace AscendC
