// The library's calls that only move or make elements.
#pragma once

#include "ascsim/abi/library_tilings.h"
#include "ascsim/api/layout.h"
#include "ascsim/api/library/forms.h"
#include "ascsim/api/vector/transpose.h"

namespace AscendC {

struct PadParams {
  uint16_t leftPad = 0;
  uint16_t rightPad = 0;
  int32_t padValue = 0;
};
struct UnPadParams {
  uint16_t leftPad = 0;  // It has no effect.
  uint16_t rightPad = 0;
};

template <typename T, typename U>
struct TransDataParams {
  T srcLayout;
  U dstLayout;
};

}  // namespace AscendC

namespace ascsim::library {

// A vector is a matrix of one row.
inline Matrix BroadcastShape(int32_t dimensions, const uint32_t* shape) {
  return dimensions == 1 ? Matrix{1, shape[0], shape[0]} : Matrix{shape[0], shape[1], shape[1]};
}

template <typename Layout>
Volumes VolumesOf(const Layout& ncdhw) {
  const auto& [count, channels, depth, height, width] = ncdhw.GetShape();
  return {static_cast<uint32_t>(count), static_cast<uint32_t>(channels),
          static_cast<uint32_t>(depth), static_cast<uint32_t>(height * width)};
}

}  // namespace ascsim::library

namespace AscendC {

// clang-format off
#define ASCSIM_TENSORS const LocalTensor<T>& dst, const LocalTensor<T>& src

#define ASCSIM_CALL(Name)                                                                    \
  ASCSIM_PLAIN_FORM(Name, Arange, (typename T),                                              \
                    (const LocalTensor<T>& dst, T firstValue, T diffValue, int32_t count),   \
                    lib::Progression(caller, lib::Of(dst), firstValue, diffValue, count))
ASCSIM_CALL(Arange) ASCSIM_CALL(ArithProgression)
#undef ASCSIM_CALL

#define ASCSIM_OPTIONS (typename T, int32_t dim, int32_t axis, bool isReuseSource = false)
#define ASCSIM_SHAPES (ASCSIM_TENSORS, const uint32_t* dstShape, const uint32_t* srcShape)
#define ASCSIM_BODY                                                                               \
  static_assert(dim >= 1 && dim <= 2, "Broadcast takes 1 or 2 dimensions on " ASCSIM_CHIP_LABEL); \
  lib::BroadcastMatrix(caller, lib::Of(dst), lib::Of(src), lib::BroadcastShape(dim, dstShape),    \
                       lib::BroadcastShape(dim, srcShape))
#define ASCSIM_CALL(Name)                                                        \
  ASCSIM_PLAIN_FORM(Name, Broadcast, ASCSIM_OPTIONS, ASCSIM_SHAPES, ASCSIM_BODY) \
  ASCSIM_SCRATCH_FORM(Name, Broadcast, ASCSIM_OPTIONS, ASCSIM_SHAPES, (), ASCSIM_BODY)
ASCSIM_CALL(Broadcast) ASCSIM_CALL(BroadCast)
#undef ASCSIM_CALL
#undef ASCSIM_BODY
#undef ASCSIM_SHAPES
#undef ASCSIM_OPTIONS

ASCSIM_BOTH_FORMS(Pad, (typename T), (ASCSIM_TENSORS, const PadParams& params),
                  (, const PadTiling& tiling),
                  lib::PadRows(caller, lib::Of(dst), lib::Of(src),
                               {tiling.srcHeight, tiling.srcWidth, tiling.srcOriWidth},
                               params.leftPad, params.rightPad, params.padValue))

ASCSIM_BOTH_FORMS(UnPad, (typename T), (ASCSIM_TENSORS, const UnPadParams& params),
                  (, const UnPadTiling& tiling),
                  lib::TrimRows(caller, lib::Of(dst), lib::Of(src),
                                {tiling.srcHeight, tiling.srcWidth,
                                 tiling.srcWidth - params.rightPad}))

#define ASCSIM_BODY                                                                       \
  lib::RearrangeHeads(caller, lib::Of(dst), lib::Of(src),                                 \
                      {tiling.param0, tiling.param1, tiling.param2, tiling.param3},       \
                      static_cast<uint32_t>(transposeType))
#define ASCSIM_SCENE , TransposeType transposeType, const ConfusionTransposeTiling& tiling
#define ASCSIM_CALL(Name)                                                                    \
  ASCSIM_PLAIN_FORM(Name, Transpose, (typename T), (ASCSIM_TENSORS ASCSIM_SCENE), ASCSIM_BODY) \
  ASCSIM_SCRATCH_FORM(Name, Transpose, (typename T), (ASCSIM_TENSORS), (ASCSIM_SCENE), ASCSIM_BODY)
ASCSIM_CALL(Transpose) ASCSIM_CALL(ConfusionTranspose)
#undef ASCSIM_CALL
#undef ASCSIM_SCENE
#undef ASCSIM_BODY

ASCSIM_BOTH_FORMS(TransData, (const TransDataConfig& config, typename T, typename U, typename S),
                  (ASCSIM_TENSORS), (, const TransDataParams<U, S>& params),
                  constexpr bool kToBlocks = config.srcFormat == DataFormat::NCDHW;
                  constexpr DataFormat kBlocked = kToBlocks ? config.dstFormat : config.srcFormat;
                  static_assert((kToBlocks || config.dstFormat == DataFormat::NCDHW) &&
                                    (kBlocked == DataFormat::NDC1HWC0 ||
                                     kBlocked == DataFormat::FRACTAL_Z_3D),
                                "TransData goes between NCDHW and NDC1HWC0 or FRACTAL_Z_3D");
                  const auto layouts = std::tie(params.dstLayout, params.srcLayout);
                  lib::RearrangeVolumes(caller, lib::Of(dst), lib::Of(src),
                                        lib::VolumesOf(std::get<kToBlocks>(layouts)), kToBlocks,
                                        kBlocked == DataFormat::FRACTAL_Z_3D))
#undef ASCSIM_TENSORS
// clang-format on

}  // namespace AscendC
