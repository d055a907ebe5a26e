// y = x x x, by a Matmul object that the cube core serves. No kernel that calls it names its type.
#pragma once

#include "lib/matmul_intf.h"

template <const auto& config, class Impl, class A, class B, class C, class Bias>
struct DefaultPolicy : AscendC::Impl::Detail::MatmulPolicy<config, Impl, A, B, C, Bias> {};

__aicore__ inline void Square(GM_ADDR x, GM_ADDR y, const TCubeTiling& tiling) {
  using namespace AscendC;
  using Floats = MatmulType<TPosition::GM, CubeFormat::ND, float>;
  TPipe pipe;
  Matmul<Floats, Floats, Floats, Floats, CFG_NORM, MatmulCallBackFunc<>, DefaultPolicy> mm;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, static_cast<const void*>(&tiling));
  GlobalTensor<float> in, out;
  in.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
  out.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
  const int64_t first = GetBlockIdx() * tiling.singleCoreM * tiling.N;
  mm.SetTensorA(in[first]);
  mm.SetTensorB(in);
  mm.IterateAll(out[first]);
  mm.End();
}
