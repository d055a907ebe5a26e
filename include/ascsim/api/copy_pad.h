// DataCopyPad: exact byte counts. Every burst takes whole blocks on the UB side.
#pragma once

#include <cstdint>

#include "ascsim/api/copy.h"

namespace AscendC {

struct DataCopyExtParams {
  DataCopyExtParams() = default;
  constexpr DataCopyExtParams(ascsim::Passed count, ascsim::Passed len, ascsim::Passed srcStrideIn,
                              ascsim::Passed dstStrideIn, uint32_t rsvIn,
                              ascsim::Maker maker = ascsim::Maker())
      : rsv(rsvIn) {
    ASCSIM_GIVE(blockCount, count);
    ASCSIM_GIVE(blockLen, len);
    ASCSIM_GIVE(srcStride, srcStrideIn);
    ASCSIM_GIVE(dstStride, dstStrideIn);
  }

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  uint32_t srcStride = 0;
  uint32_t dstStride = 0;
  uint32_t rsv = 0;
  ascsim::GivenValues ascsim_given;
};

template <typename T>
struct DataCopyPadExtParams {
  using Value = std::conditional_t<std::is_same_v<T, int4b_t>, int8_t, T>;

  DataCopyPadExtParams() = default;
  constexpr DataCopyPadExtParams(bool isPadValue, ascsim::Passed left, ascsim::Passed right,
                                 Value value, ascsim::Maker maker = ascsim::Maker())
      : isPad(isPadValue), paddingValue{value} {
    ASCSIM_GIVE(leftPadding, left);
    ASCSIM_GIVE(rightPadding, right);
  }

  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  T paddingValue{};
  ascsim::GivenValues ascsim_given;
};
template <typename T>
DataCopyPadExtParams(bool, ascsim::Passed, ascsim::Passed, T) -> DataCopyPadExtParams<T>;

// The older form: its value is the element's bit pattern.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};

}  // namespace AscendC

namespace ascsim {

inline constexpr int64_t kMaxPaddedBytes = 2097151;

// Most copies are one burst of whole units, with nothing to report.
template <typename Params>
[[gnu::always_inline]] inline bool IsOneRun(const Params& params, uint32_t unit) {
  return params.blockCount == 1 && uint64_t{params.blockLen} <= kMaxPaddedBytes &&
         params.blockLen % unit == 0 && !params.ascsim_given.IsSuspect();
}

template <typename T, typename Params>
void CheckPaddedCopy(const Params& params, Site site) {
  params.ascsim_given.Check(params.blockCount, site);
  CheckRange("blockCount", params.blockCount, 0, kMaxBursts, site);
  CheckRange("blockLen", params.blockLen, 0, kMaxPaddedBytes, site);
  if (params.blockLen % sizeof(T) != 0) {
    ReportParameter("blockLen counts bytes, and must be a whole number of elements", site);
  }
}

template <typename T, typename Params, typename Value>
[[gnu::noinline]] void IssueAnyPaddedLoad(const View& dst, const View& src, const Params& params,
                                          const AscendC::DataCopyPadExtParams<Value>& pad,
                                          Site site) {
  CheckPaddedCopy<T>(params, site);
  pad.ascsim_given.Check(Reach::kAlways, site);
  CheckRange("leftPadding", pad.leftPadding, 0, kBlockBytes / sizeof(T), site);
  CheckRange("rightPadding", pad.rightPadding, 0, kBlockBytes / sizeof(T), site);
  const uint64_t value = ScalarBits(pad.paddingValue);
  if (sizeof(T) == sizeof(uint64_t) && pad.isPad && value != 0) {
    ReportParameter("a 64-bit type can only be padded with 0", site);
  }
  const uint64_t padding = (uint64_t{pad.leftPadding} + pad.rightPadding) * sizeof(T);
  const uint64_t bytes = params.blockLen;
  const uint64_t padded = bytes == 0 ? 0 : RoundUp(bytes + padding, kBlockBytes);
  Instruction copy = BeginCopy(Op::kDataCopyPad, dst, src, site);
  copy.scalar = value;
  if (padded != bytes) {
    const Filler asked = pad.isPad ? Filler::kValue : Filler::kRegister;
    copy.mode = static_cast<uint8_t>(padding == 0 ? Filler::kFirstElement : asked);
    copy.argument = static_cast<uint32_t>(pad.leftPadding * sizeof(T));
  }
  copy.AddBursts(dst, kDTypeOf<T>, Use::kWrite, params.blockCount, padded,
                 padded + uint64_t{params.dstStride} * kBlockBytes, kBlockBytes);
  copy.AddBursts(src, kDTypeOf<T>, Use::kRead, params.blockCount, bytes, bytes + params.srcStride,
                 1);
  Issue(copy);
}

template <typename T, typename Params, typename Value>
[[gnu::always_inline]] inline void IssuePaddedLoad(const View& dst, const View& src,
                                                   const Params& params,
                                                   const AscendC::DataCopyPadExtParams<Value>& pad,
                                                   Site site) {
  if (!Admit<Op::kDataCopyPad, T>(site)) return;
  if (__builtin_expect(IsOneRun(params, kBlockBytes) && pad.leftPadding == 0 &&
                           pad.rightPadding == 0 && !pad.ascsim_given.IsSuspect() &&
                           (sizeof(T) != sizeof(uint64_t) || !pad.isPad),
                       true))
    return CopyInline<false, Op::kDataCopyPad, kDTypeOf<T>, 1>(dst, src, params.blockLen, 0, site);
  IssueAnyPaddedLoad<T>(dst, src, params, pad, site);
}

template <typename T, typename Params>
[[gnu::noinline]] void IssueAnyExactStore(const View& dst, const View& src, const Params& params,
                                          Site site) {
  CheckPaddedCopy<T>(params, site);
  const uint64_t bytes = params.blockLen;
  Instruction copy = BeginCopy(Op::kDataCopyPad, dst, src, site);
  copy.AddBursts(dst, kDTypeOf<T>, Use::kWrite, params.blockCount, bytes, bytes + params.dstStride,
                 1);
  copy.AddBursts(src, kDTypeOf<T>, Use::kRead, params.blockCount, bytes,
                 RoundUp(bytes, kBlockBytes) + uint64_t{params.srcStride} * kBlockBytes,
                 kBlockBytes);
  Issue(copy);
}

template <typename T, typename Params>
[[gnu::always_inline]] inline void IssueExactStore(const View& dst, const View& src,
                                                   const Params& params, Site site) {
  if (!Admit<Op::kDataCopyPad, T>(site)) return;
  if (__builtin_expect(IsOneRun(params, sizeof(T)), true))
    return CopyInline<true, Op::kDataCopyPad, kDTypeOf<T>, 1>(dst, src, params.blockLen, 0, site);
  IssueAnyExactStore<T>(dst, src, params, site);
}

}  // namespace ascsim

namespace AscendC {

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyExtParams& params, const DataCopyPadExtParams<T>& pad,
                 ascsim::Site site = {}) {
  ascsim::IssuePaddedLoad<T>(dst.view(), src.view(), params, pad, site);
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyParams& params, const DataCopyPadParams& pad,
                 ascsim::Site site = {}) {
  ascsim::IssuePaddedLoad<T>(dst.view(), src.view(), params, pad, site);
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyExtParams& params, ascsim::Site site = {}) {
  ascsim::IssueExactStore<T>(dst.view(), src.view(), params, site);
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyParams& params, ascsim::Site site = {}) {
  ascsim::IssueExactStore<T>(dst.view(), src.view(), params, site);
}

template <typename T, TPosition pos = TPosition::MAX>
void SetPadValue(T paddingValue) {
  ASCSIM_REQUIRE(T, kPadValue, "SetPadValue");
  ascsim::Registers& registers = ascsim::CoreRegisters();
  registers.has_pad_value = true;
  registers.pad_value = ascsim::ScalarBits(paddingValue);
}

}  // namespace AscendC
