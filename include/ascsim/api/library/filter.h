// The library's calls that choose elements by a mask.
#pragma once

#include "ascsim/api/library/forms.h"

namespace AscendC {

struct SelectWithBytesMaskShapeInfo {
  uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};
struct DropOutShapeInfo {
  uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

// clang-format off
#define ASCSIM_CALL(Name, First, Second)                                                         \
  ASCSIM_SCRATCH_FORM(Name, Select, (typename T, typename U, bool isReuseMask = true),           \
                      (const LocalTensor<T>& dst, First src0, Second src1,                       \
                       const LocalTensor<U>& mask),                                              \
                      (, const SelectWithBytesMaskShapeInfo& info),                              \
                      lib::SelectByElements(caller, lib::Of(dst), lib::ArgumentOf(src0),         \
                                            lib::ArgumentOf(src1), lib::Of(mask),                \
                                            {info.firstAxis, info.srcLastAxis, info.srcLastAxis}, \
                                            info.maskLastAxis))
ASCSIM_CALL(Select, const LocalTensor<T>&, T)
ASCSIM_CALL(Select, T, const LocalTensor<T>&)
ASCSIM_CALL(SelectWithBytesMask, const LocalTensor<T>&, T)
ASCSIM_CALL(SelectWithBytesMask, T, const LocalTensor<T>&)
#undef ASCSIM_CALL

inline constexpr uint32_t DROPOUT_MODE_BYTE_MISALIGN = 1, DROPOUT_MODE_BYTE_ALIGN = 2,
                          DROPOUT_MODE_BIT_ALIGN = 3, DROPOUT_MODE_BIT_MISALIGN = 4;
ASCSIM_BOTH_FORMS(DropOut, (typename T, bool isInitBitMode = false, uint32_t dropOutMode = 0),
                  (const LocalTensor<T>& dst, const LocalTensor<T>& src,
                   const LocalTensor<uint8_t>& mask),
                  (, float keepProb, const DropOutShapeInfo& info),
                  lib::DropElements(caller, lib::Of(dst), lib::Of(src), lib::Of(mask),
                                    {info.firstAxis, info.srcLastAxis, info.srcLastAxis},
                                    info.maskLastAxis, dropOutMode, keepProb))
// clang-format on

}  // namespace AscendC
