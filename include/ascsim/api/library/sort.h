// The library's sorting, on records of a score and an index.
#pragma once

#include "ascsim/abi/library_tilings.h"
#include "ascsim/api/library/forms.h"
#include "ascsim/api/vector/sort.h"

namespace AscendC {

struct TopKInfo {
  int32_t outter = 1, inner = 0, n = 0;
};

// The elements of T that so many records take.
template <typename T>
constexpr uint32_t GetSortLen(uint32_t elemCount) {
  static_assert(ascsim::library::kHasLibrary<T>,
                "ascsim: GetSortLen is not supported on " ASCSIM_CHIP_LABEL);
  return elemCount * ascsim::kScoredIndexBytes / sizeof(T);
}
template <typename T>
constexpr uint32_t GetSortOffset(uint32_t elemOffset) {
  return GetSortLen<T>(elemOffset);
}

template <typename T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& sortList,
             const uint16_t elementCountList[4], uint32_t sortedNum[4], uint16_t validBit,
             int32_t repeatTime, ascsim::Site site = {}) {
  MrgSort(dst, sortList,
          {elementCountList, isExhaustedSuspension, validBit, static_cast<uint16_t>(repeatTime)},
          site);
  for (int i = 0; isExhaustedSuspension && i < ascsim::kMergeQueues; ++i)
    sortedNum[i] = ascsim::LastResults().merged[i];
}

// Sort takes the scores as they are, so this only makes `concat` another name for them.
template <typename T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& /*tmp*/,
            int32_t repeatTime, ascsim::Site site = {}) {
  static_assert(ascsim::library::kHasLibrary<T>,
                "ascsim: Concat is not supported on " ASCSIM_CHIP_LABEL);
  ascsim::CheckRange("repeatTime", repeatTime, 0, INT32_MAX, site);
  concat = src;
}

// clang-format off
ASCSIM_LIBRARY_OVERLOAD(Sort, Sort, (typename T, bool isFullSort),
                        (const LocalTensor<T>& dst, const LocalTensor<T>& concat,
                         const LocalTensor<uint32_t>& index, const LocalTensor<T>& tmp,
                         int32_t repeatTime),
                        isFullSort && repeatTime > 1,
                        lib::Of(tmp.template ReinterpretCast<uint8_t>()),
                        lib::SortRecords(caller, lib::Of(dst), lib::Of(concat), lib::Of(index),
                                         repeatTime, isFullSort))

ASCSIM_PLAIN_FORM(Extract, Extract, (typename T),
                  (const LocalTensor<T>& dstValue, const LocalTensor<uint32_t>& dstIndex,
                   const LocalTensor<T>& sorted, int32_t repeatTime),
                  lib::SplitRecords(caller, lib::Of(dstValue), lib::Of(dstIndex), lib::Of(sorted),
                                    repeatTime))

ASCSIM_BOTH_FORMS(TopK,
                  (typename T, bool isInitIndex = false, bool isHasfinish = false,
                   bool isReuseSrc = false, TopKMode topkMode = TopKMode::TOPK_NORMAL),
                  (const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex,
                   const LocalTensor<T>& src, const LocalTensor<int32_t>& srcIndex,
                   const LocalTensor<bool>& finish),
                  (, int32_t k, const TopkTiling& /*tiling*/, const TopKInfo& info,
                   bool isLargest = true),
                  lib::SelectTop(caller,
                                 {lib::Of(dstValue), lib::Of(dstIndex), lib::Of(src),
                                  lib::OfIf(isInitIndex, srcIndex), lib::OfIf(isHasfinish, finish),
                                  {static_cast<uint32_t>(info.outter),
                                   static_cast<uint32_t>(info.inner), static_cast<uint32_t>(info.n)},
                                  k, isLargest, topkMode == TopKMode::TOPK_NSMALL}))
// clang-format on

}  // namespace AscendC
