// The runtime's entry points for a tensor's shape, and for looking into it while debugging.
#pragma once

#include <cstdint>

#include "ascsim/abi/guard.h"
#include "ascsim/api/shape.h"
#include "ascsim/isa/instruction.h"

namespace ascsim {

// Kernels copy tensors all the time and seldom give them a shape, so a tensor holds only a number
// for it. 0 is the empty shape.
using ShapeId = uint32_t;
ASCSIM_EXPORT ShapeId RememberShape(const AscendC::ShapeInfo& shape, Site site);
ASCSIM_EXPORT AscendC::ShapeInfo RecallShape(ShapeId id);

struct Elements {
  View view;
  DType type;
  uint32_t count;
};

template <typename T>
Elements ElementsOf(const View& view, uint32_t count) {
  static_assert(kDTypeOf<T> != DType::kOther && kDTypeOf<T> != DType::kInt4,
                "elements of this type cannot be printed; use ReinterpretCast");
  return {view, kDTypeOf<T>, count};
}

// Each waits for all pipes, as on the chip. `shape` may be null.
ASCSIM_EXPORT void DumpElements(const Elements& elements, uint32_t label,
                                const AscendC::ShapeInfo* shape, Site site);
ASCSIM_EXPORT void PrintElements(const Elements& elements, Site site);
ASCSIM_EXPORT bool SaveElements(const Elements& elements, const char* path, Site site);

ASCSIM_GUARD_LAYOUTS(Tensors, Elements, AscendC::ShapeInfo);

}  // namespace ascsim
