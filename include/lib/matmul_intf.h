// Matmul is not supported yet: including this is harmless, and using it is one plain error.
#pragma once

#include "ascsim/api/unsupported/refusal.h"
#include "kernel_operator.h"

enum class CubeFormat : uint8_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR };
enum class LayoutMode : uint8_t { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };

struct MatmulConfig {
  template <typename... Values>
  constexpr MatmulConfig(const Values&... /*values*/) {}
  int64_t singleCoreM{}, singleCoreN{}, singleCoreK{}, basicM{}, basicN{}, basicK{}, enUnitFlag{},
      enableSetOrgShape{}, enableEnd{}, enableGetTensorC{}, enableQuantVector{},
      enableSetDefineData{};
};
inline constexpr MatmulConfig CFG_NORM, CFG_MDL;
constexpr MatmulConfig GetNormalConfig(ASCSIM_ANY_ARGUMENTS) { return {}; }
constexpr MatmulConfig GetMDLConfig(ASCSIM_ANY_ARGUMENTS) { return {}; }

namespace AscendC {

template <TPosition position, CubeFormat layout, typename Element, auto... more>
struct MatmulType {
  using T = Element;
};

template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM, class... More>
struct Matmul {
#define ASCSIM_MATMUL_CALL(Name) \
  ASCSIM_STUB(RefuseLibrary, Name, bool = true, auto... values, typename T = A)
  ASCSIM_MATMUL_CALL(DisableBias)
  ASCSIM_MATMUL_CALL(End)
  ASCSIM_MATMUL_CALL(GetTensorC)
  ASCSIM_MATMUL_CALL(Init)
  ASCSIM_MATMUL_CALL(Iterate)
  ASCSIM_MATMUL_CALL(IterateAll)
  ASCSIM_MATMUL_CALL(IterateBatch)
  ASCSIM_MATMUL_CALL(SetBias)
  ASCSIM_MATMUL_CALL(SetLocalWorkspace)
  ASCSIM_MATMUL_CALL(SetOrgShape)
  ASCSIM_MATMUL_CALL(SetQuantScalar)
  ASCSIM_MATMUL_CALL(SetQuantVector)
  ASCSIM_MATMUL_CALL(SetSingleShape)
  ASCSIM_MATMUL_CALL(SetSubBlockIdx)
  ASCSIM_MATMUL_CALL(SetTail)
  ASCSIM_MATMUL_CALL(SetTensorA)
  ASCSIM_MATMUL_CALL(SetTensorB)
  ASCSIM_MATMUL_CALL(SetWorkspace)
  ASCSIM_MATMUL_CALL(WaitGetTensorC)
  ASCSIM_MATMUL_CALL(WaitIterateAll)
#undef ASCSIM_MATMUL_CALL
};

template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM, class... More>
using MatmulImpl = Matmul<A, B, C, Bias, config, More...>;

}  // namespace AscendC

namespace matmul = AscendC;

// Nearly every Matmul kernel has this, and stopping here spares it all other errors.
#define REGIST_MATMUL_OBJ(...) ASCSIM_STOP_LIBRARY

// Rarer names, which no kernel would define for itself.
#define GetBasicConfig ASCSIM_STOP_LIBRARY
#define GetIBShareNormConfig ASCSIM_STOP_LIBRARY
#define GetMMConfig ASCSIM_STOP_LIBRARY
#define GetMatmulApiTiling ASCSIM_STOP_LIBRARY
#define GetSpecialMDLConfig ASCSIM_STOP_LIBRARY
#define MatmulApiStaticTiling ASCSIM_STOP_LIBRARY
#define MatmulCallBackFunc ASCSIM_STOP_LIBRARY
#define MatmulConfigMode ASCSIM_STOP_LIBRARY
#define MatmulShapeParams ASCSIM_STOP_LIBRARY
