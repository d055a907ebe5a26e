// The template arguments of a Matmul object.
#pragma once

#include <cstdint>

#include "ascsim/abi/matmul.h"
#include "ascsim/api/cube/mmad.h"

// A tiling that is known when the kernel is compiled. Fields that are not positive are unknown.
struct MatmulApiStaticTiling : TCubeTiling {
  MatmulConfig cfg = CFG_NORM;
};

namespace AscendC {

using ::CFG_MDL;
using ::CFG_NORM;
using ::MatmulApiStaticTiling;
using ::MatmulConfig;

template <TPosition position, CubeFormat cubeFormat, typename Element, bool transposes = false,
          LayoutMode layoutMode = LayoutMode::NONE, bool shared = false,
          TPosition source = TPosition::GM>
struct MatmulType {
  using T = Element;
  static constexpr TPosition pos = position;
  static constexpr CubeFormat format = cubeFormat;
  static constexpr bool isTrans = transposes;
  static constexpr LayoutMode layout = layoutMode;
  static constexpr bool ibShare = shared;
  static constexpr TPosition srcPos = source;
};

template <TPosition position, TPosition indexPosition, CubeFormat cubeFormat, typename Element,
          bool transposes = false, LayoutMode layoutMode = LayoutMode::NONE, bool shared = false>
struct SparseMatmulType
    : MatmulType<position, cubeFormat, Element, transposes, layoutMode, shared> {
  static constexpr TPosition indexPos = indexPosition;
};

template <typename T>
struct GetMmDstType {
  using Type = std::conditional_t<ascsim::SumTypeOf(ascsim::kDTypeOf<T>) == ascsim::DType::kInt32,
                                  int32_t, float>;
};

template <auto copyOut = nullptr, auto copyA = nullptr, auto copyB = nullptr>
struct MatmulCallBackFunc {
  static constexpr auto DataCopyOutPtr = copyOut;
  static constexpr auto CopyA1Ptr = copyA;
  static constexpr auto CopyB1Ptr = copyB;
};

namespace Impl {
inline constexpr int32_t QUEUE_DEPTH = 1;
inline constexpr int32_t L1_SIZE = ascsim::kTarget.BytesOf(ascsim::Memory::kL1);

namespace Detail {
#define ASCSIM_POLICY(Name, tiles)                                     \
  template <const auto& config, typename... Types>                     \
  struct Name {                                                        \
    static constexpr auto kTriangle = ascsim::matmul::Triangle::tiles; \
  }
ASCSIM_POLICY(MatmulPolicy, kBoth);
ASCSIM_POLICY(NBuffer33MatmulPolicy, kBoth);
ASCSIM_POLICY(TrianUpperMatmulPolicy, kUpper);
ASCSIM_POLICY(TrianLowerMatmulPolicy, kLower);
#undef ASCSIM_POLICY
}  // namespace Detail
}  // namespace Impl

// Takes as many base tiles along K into L1 as fit there twice.
template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config,
                                                   int32_t l1Size = Impl::L1_SIZE) {
  MatmulApiStaticTiling it{};
  it.cfg = config;
  it.singleCoreM = static_cast<int32_t>(config.singleCoreM);
  it.singleCoreN = static_cast<int32_t>(config.singleCoreN);
  it.singleCoreK = static_cast<int32_t>(config.singleCoreK);
  it.baseM = static_cast<int32_t>(config.basicM);
  it.baseN = static_cast<int32_t>(config.basicN);
  it.baseK = static_cast<int32_t>(config.basicK);
  const auto a =
      static_cast<int32_t>(ascsim::BytesFor<typename A::T>(config.basicM * config.basicK));
  const auto b =
      static_cast<int32_t>(ascsim::BytesFor<typename B::T>(config.basicN * config.basicK));
  if (a == 0 || b == 0) return it;
  const int32_t tiles = (l1Size - it.baseN * 4) / (a + b);
  it.stepM = it.stepN = 1;
  it.stepKa = it.stepKb = tiles < 2 ? 1 : tiles / 2;
  it.depthA1 = it.depthB1 = tiles < 2 ? 1 : tiles / 2 * 2;
  it.dbL0A = 2U * a <= ascsim::kTarget.BytesOf(ascsim::Memory::kL0A) ? 2 : 1;
  it.dbL0B = 2U * b <= ascsim::kTarget.BytesOf(ascsim::Memory::kL0B) ? 2 : 1;
  it.dbL0C = 1;
  it.isBias = config.enableSetBias;
  return it;
}

}  // namespace AscendC

namespace ascsim::matmul {

template <class Type>
inline constexpr OperandType kOperandTypeOf = {
    MemoryAt(Type::pos), Type::format, kDTypeOf<typename Type::T>,
    Type::isTrans,       Type::layout, Type::ibShare};

template <class Type, typename = void>
inline constexpr bool kIsSparse = false;
template <class Type>
inline constexpr bool kIsSparse<Type, std::void_t<decltype(Type::indexPos)>> = true;

constexpr MatmulApiStaticTiling StaticTilingOf(const MatmulApiStaticTiling& tiling) {
  return tiling;
}
constexpr MatmulApiStaticTiling StaticTilingOf(const MatmulConfig& config) { return {{}, config}; }

template <auto function>
constexpr TileCopier CopierOf() {
  if constexpr (std::is_null_pointer_v<decltype(function)>) {
    return nullptr;
  } else {
    return [](const View& l1, Address matrix, const int32_t(&tile)[4], const uint64_t(&data)[2]) {
      function(AscendC::LocalTensor<int8_t>(l1, AscendC::TPosition::A1, l1.end - l1.address),
               reinterpret_cast<const void*>(matrix), tile[0], tile[1], tile[2], tile[3], data[0],
               data[1]);
    };
  }
}

// What the kernel's constants say replaces what the host's tiling does. That may be null.
ASCSIM_EXPORT TCubeTiling MergeTilings(const TCubeTiling& constant, const TCubeTiling* from_host);

}  // namespace ascsim::matmul
