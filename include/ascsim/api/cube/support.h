// Which chips have their cube unit simulated.
#pragma once

#include "ascsim/abi/cube.h"
#include "ascsim/api/support.h"
#include "ascsim/api/unsupported/refusal.h"
#include "ascsim/isa/positions.h"

namespace ascsim {

inline constexpr bool kTargetHasCube = kTarget.TypesOf(Op::kMmad) != 0;

// Whether a LocalTensor can be there.
constexpr bool HasTensorsAt(AscendC::TPosition position) {
  return IsInUb(position) || (kTargetHasCube && IsInCube(position));
}

template <Op op, typename T>
void RequireCube() {
  if constexpr (kTargetHasCube) {
    RequireSupport<op, T>();
  } else {
    RefuseCubeUnit<T>();
  }
}

}  // namespace ascsim
