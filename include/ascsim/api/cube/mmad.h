// Mmad: the product of L0A and L0B, into L0C.
#pragma once

#include <cstdint>

#include "ascsim/api/cube/support.h"
#include "ascsim/api/local_tensor.h"

namespace ascsim {

// What products of this type are summed in.
constexpr DType SumTypeOf(DType factor) {
  return factor == DType::kInt8 || factor == DType::kInt4 ? DType::kInt32 : DType::kFloat;
}

template <Op op, typename Dst, typename A, typename B>
Factors FactorsOf(const View& a, const View& b) {
  RequireCube<op, A>();
  if constexpr (Contains(kTarget.TypesOf(op), kDTypeOf<A>)) {
    static_assert(kDTypeOf<A> == kDTypeOf<B> && kDTypeOf<Dst> == SumTypeOf(kDTypeOf<A>),
                  "Mmad takes two matrices of one type, and sums integers in int32_t and the "
                  "others in float on " ASCSIM_CHIP_LABEL);
  }
  return {a, b, kDTypeOf<A>, op == Op::kMmadWithSparse};
}

}  // namespace ascsim

namespace AscendC {

template <typename T, typename U, typename S>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
          const MmadParams& params, ascsim::Site site = {}) {
  ascsim::Multiply(dst.view(),
                   ascsim::FactorsOf<ascsim::Op::kMmad, T, U, S>(fm.view(), filter.view()), nullptr,
                   params, site);
}

template <typename T, typename U, typename S, typename V>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
          const LocalTensor<V>& bias, const MmadParams& params, ascsim::Site site = {}) {
  static_assert(ascsim::kDTypeOf<V> == ascsim::kDTypeOf<T>, "the bias has the type of the result");
  ascsim::Multiply(dst.view(),
                   ascsim::FactorsOf<ascsim::Op::kMmad, T, U, S>(fm.view(), filter.view()),
                   &bias.view(), params, site);
}

// What Mmad calls in the vendor's headers, where its convolutions have found it.
template <typename T, typename U, typename S>
void MmadImpl(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
              const MmadParams& params, ascsim::Site site = {}) {
  Mmad(dst, fm, filter, params, site);
}

template <typename T = int32_t, typename U = int8_t>
void MmadWithSparse(const LocalTensor<T>& dst, const LocalTensor<U>& fm,
                    const LocalTensor<U>& filter, const MmadParams& params,
                    ascsim::Site site = {}) {
  ascsim::Multiply(
      dst.view(), ascsim::FactorsOf<ascsim::Op::kMmadWithSparse, T, U, U>(fm.view(), filter.view()),
      nullptr, params, site);
}

enum class HF32Mode : uint8_t { DISABLE, ENABLE };
enum class HF32TransMode : uint8_t { NEAREST_EVEN, NEAREST_ZERO };

// The forms that take a bool are the older ones.
inline void SetHF32Mode(bool enable) { ascsim::CubeSettings().hf32 = enable; }
inline void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }
inline void SetHF32TransMode(bool away) { ascsim::CubeSettings().hf32_ties_away = away; }
inline void SetHF32TransMode(HF32TransMode mode) {
  SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO);
}

// These choose the order in which the chip produces a result's tiles, which changes only the time.
inline void SetMMColumnMajor() {}
inline void SetMMRowMajor() {}
inline void SetMMLayoutTransform(bool /*rowMajor*/) {}

}  // namespace AscendC
