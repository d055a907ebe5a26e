// The runtime's entry points for the cube unit. On a vector core they do nothing.
#pragma once

#include <cstdint>

#include "ascsim/abi/cube_params.h"
#include "ascsim/isa/instruction.h"

namespace ascsim {

// The image that LoadData unfolds.
struct ImageShape {
  uint16_t height = 0;
  uint16_t width = 0;
  uint8_t padding[4] = {};  // Left, right, top, bottom.
};

// Settings that stay until they are changed. Setting them needs no synchronisation.
struct CubeRegisters {
  ImageShape images[2];  // Indexed by FmatrixMode.
  AscendC::LoadDataRepeatParam image_repeat;
  uint32_t l1_boundary = 0;
  uint64_t image_filler = 0;
  bool hf32 = false;
  bool hf32_ties_away = false;
  // For DataCopy from L0C.
  uint16_t matrices = 0;
  uint16_t src_matrix_stride = 0;
  uint16_t dst_matrix_stride = 0;
  uint64_t scale = 0;
  View scales{};
};
ASCSIM_EXPORT CubeRegisters& CubeSettings();

struct TypedView {
  View view;
  DType type;
};

// A block is 32 bytes in L1, and a fractal in L0A and L0B.
struct FillPattern {
  uint16_t repeats;
  uint16_t blocks;
  uint16_t gap;
  uint64_t value;
};
ASCSIM_EXPORT void FillCubeMemory(const TypedView& dst, const FillPattern& pattern, Site site);
// Widens half to float. `blocks` count 64 bytes of the source.
ASCSIM_EXPORT void WidenToBiasTable(const View& dst, const View& src, uint16_t bursts,
                                    uint16_t blocks, uint16_t src_gap, uint16_t dst_gap, Site site);

ASCSIM_EXPORT void LoadFractals(const TypedView& dst, const View& src,
                                const AscendC::LoadData2DParams& params, Site site);
ASCSIM_EXPORT void LoadTransposed(const TypedView& dst, const View& src,
                                  const AscendC::LoadData2dTransposeParams& params, Site site);
ASCSIM_EXPORT void LoadImage(const TypedView& dst, const View& src,
                             const AscendC::LoadData3DParamsV2Pro& params, Site site);
ASCSIM_EXPORT void LoadSparse(const View& dst, const View& src, const View& indices,
                              const AscendC::LoadData2DParams& params, Site site);

struct Factors {
  View a;
  View b;
  DType type;
  bool sparse;
};
// `bias` may be null.
ASCSIM_EXPORT void Multiply(const View& dst, const Factors& factors, const View* bias,
                            const AscendC::MmadParams& params, Site site);

// `scales` lie in L1 or in the Fixpipe buffer, and may be null.
ASCSIM_EXPORT void StoreProduct(const TypedView& dst, const TypedView& src, const View* scales,
                                const AscendC::FixpipeParamsV220& params, bool row_major,
                                Site site);
// The same, with the rest of its parameters from CubeRegisters.
ASCSIM_EXPORT void CopyProduct(const TypedView& dst, const TypedView& src,
                               const AscendC::DataCopyCO12DstParams& params, Site site);
ASCSIM_EXPORT void ClearUnitFlags();

ASCSIM_GUARD_SIZES(Cube, ImageShape, CubeRegisters, TypedView, FillPattern, Factors);

}  // namespace ascsim
