// Reductions of a whole tensor to one value.
#pragma once

#include "ascsim/abi/short_calls.h"
#include "ascsim/api/vector/crosslane_support.h"

namespace ascsim {

template <Op op, typename T>
void ReduceStrided(const View& dst, const View& src, const View& scratch, MaskArgument mask,
                   int32_t repeats, int32_t stride, bool with_index, Site site) {
  RequireSupport<op, T>();
  CheckRange("repeatTime", repeats, 0, INT32_MAX, site);
  const Lanes lanes = mask.ToLanes<T, true>(repeats < 0 ? 0 : repeats);
  IssueReduction(
      {op, kDTypeOf<T>, with_index, InField("srcRepStride", stride, kMaxStrideField, site)}, dst,
      src, &scratch, lanes, site);
}

template <typename T>
T ElementFromBits(uint32_t bits) {
  T value{};
  __builtin_memcpy(&value, &bits, sizeof(T) < sizeof(bits) ? sizeof(T) : sizeof(bits));
  return value;
}

}  // namespace ascsim

namespace AscendC {

template <typename T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<T>& sharedTmpBuffer, int32_t count, ascsim::Site site = {}) {
  // isSetMask counts only where there is an accumulator.
  constexpr bool kAccumulates = ascsim::TargetHas(ascsim::Feature::kSumAccumulator);
  ascsim::RequireSupport<ascsim::Op::kReduceSum, T>();
  ascsim::IssueReduction(
      {ascsim::Op::kReduceSum, ascsim::kDTypeOf<T>, false, DEFAULT_REPEAT_STRIDE}, dst.view(),
      src.view(), kAccumulates ? nullptr : &sharedTmpBuffer.view(),
      ascsim::FirstLanes<T, (isSetMask || !kAccumulates)>(count, site), site);
}

template <typename T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<T>& sharedTmpBuffer, ascsim::MaskArgument mask, int32_t repeatTime,
               int32_t srcRepStride, ascsim::Site site = {}) {
  ascsim::ReduceStrided<ascsim::Op::kReduceSum, T>(dst.view(), src.view(), sharedTmpBuffer.view(),
                                                   mask, repeatTime, srcRepStride, false, site);
}

#define ASCSIM_EXTREME_CALLS(Name)                                                                 \
  template <typename T>                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                  \
            const LocalTensor<T>& sharedTmpBuffer, int32_t count, bool calIndex = false,           \
            ascsim::Site site = {}) {                                                              \
    ascsim::RequireSupport<ascsim::Op::k##Name, T>();                                              \
    ascsim::IssueReduction(                                                                        \
        {ascsim::Op::k##Name, ascsim::kDTypeOf<T>, calIndex, DEFAULT_REPEAT_STRIDE}, dst.view(),   \
        src.view(), &sharedTmpBuffer.view(), ascsim::FirstLanes<T>(count, site), site);            \
  }                                                                                                \
  template <typename T>                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                  \
            const LocalTensor<T>& sharedTmpBuffer, ascsim::MaskArgument mask, int32_t repeatTime,  \
            int32_t srcRepStride, bool calIndex = false, ascsim::Site site = {}) {                 \
    ascsim::ReduceStrided<ascsim::Op::k##Name, T>(dst.view(), src.view(), sharedTmpBuffer.view(),  \
                                                  mask, repeatTime, srcRepStride, calIndex, site); \
  }                                                                                                \
  /* Without this one, a stride of literal 0 could also pass for the count form's site. */         \
  template <typename T>                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                  \
            const LocalTensor<T>& sharedTmpBuffer, int32_t mask, int32_t repeatTime,               \
            int32_t srcRepStride, bool calIndex = false, ascsim::Site site = {}) {                 \
    Name(dst, src, sharedTmpBuffer, ascsim::MaskArgument(mask), repeatTime, srcRepStride,          \
         calIndex, site);                                                                          \
  }
ASCSIM_EXTREME_CALLS(ReduceMax)
ASCSIM_EXTREME_CALLS(ReduceMin)
#undef ASCSIM_EXTREME_CALLS

template <typename T>
T GetReduceRepeatSumSpr() {
  ascsim::RequireSupport<ascsim::Op::kGetReduceRepeatSumSpr, T>();
  return ascsim::ElementFromBits<T>(ascsim::LastResults().sum);
}

template <typename T>
void GetReduceRepeatMaxMinSpr(T& maxMinValue, T& maxMinIndex) {
  ASCSIM_REQUIRE(T, kExtremeWithIndex, "GetReduceRepeatMaxMinSpr with an index");
  ascsim::RequireSupport<ascsim::Op::kGetReduceRepeatMaxMinSpr, T>();
  maxMinValue = ascsim::ElementFromBits<T>(ascsim::LastResults().extreme);
  maxMinIndex = ascsim::ElementFromBits<T>(ascsim::LastResults().extreme_index);
}

template <typename T>
void GetReduceRepeatMaxMinSpr(T& maxMinValue) {
  ASCSIM_REQUIRE(T, kExtremeWithoutIndex, "GetReduceRepeatMaxMinSpr without an index");
  ascsim::RequireSupport<ascsim::Op::kGetReduceRepeatMaxMinSpr, T>();
  maxMinValue = ascsim::ElementFromBits<T>(ascsim::LastResults().extreme);
}

// The names before CANN 9.1.
template <typename T>
T GetAccVal() {
  return GetReduceRepeatSumSpr<T>();
}
template <typename T>
void GetReduceMaxMinCount(T& maxMinValue, T& maxMinIndex) {
  GetReduceRepeatMaxMinSpr(maxMinValue, maxMinIndex);
}
template <typename T>
void GetReduceMaxMinCount(T& maxMinValue) {
  GetReduceRepeatMaxMinSpr(maxMinValue);
}
// The register's bits, which callers reinterpret.
template <int..., typename T = float>
int64_t GetAccVal() {
  return static_cast<int64_t>(ascsim::ScalarBits(GetReduceRepeatSumSpr<T>()));
}

}  // namespace AscendC
