// The host's classes that make a TCubeTiling. Setters return 0, and GetTiling -1 if none fits.
// Valid C++11.
#pragma once

#include <cstdint>

#include "ascsim/abi/matmul_search.h"
#include "tiling/platform/platform_ascendc.h"

namespace matmul_tiling {

enum class TPosition {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  MAX
};
enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR };
// The values are those of ge::DataType, which programs cast from.
enum class DataType {
  DT_FLOAT = 0,
  DT_FLOAT16 = 1,
  DT_INT8 = 2,
  DT_INT32 = 3,
  DT_UINT8 = 4,
  DT_INT16 = 6,
  DT_UINT16 = 7,
  DT_UINT32 = 8,
  DT_BF16 = 27,
  DT_UNDEFINED = 28,
  DT_INT4 = 29,
  DT_BFLOAT16 = 33
};
enum class MatrixTraverse { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType { NORMAL, HF32 };
enum class DequantType { SCALAR, TENSOR };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion;
  uint64_t l1Size, l0CSize, ubSize, l0ASize, l0BSize;
};

struct SysTilingTempBufSize {
  int32_t ubSize = 0;
  int32_t l1Size = 0;
  int32_t l0cSize = 0;
};

struct MatmulConfigParams {
  MatmulConfigParams(int32_t type = 1, bool cacheUb = false,
                     ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                     MatrixTraverse order = MatrixTraverse::NOSET, bool vectorNd2Nz = false)
      : mmConfigType(type),
        enableL1CacheUB(cacheUb),
        scheduleType(schedule),
        traverse(order),
        enVecND2NZ(vectorNd2Nz) {}

  int32_t mmConfigType;
  bool enableL1CacheUB;
  ScheduleType scheduleType;
  MatrixTraverse traverse;
  bool enVecND2NZ;
};

class MatmulApiTilingBase {
 public:
  MatmulApiTilingBase() = default;
  explicit MatmulApiTilingBase(const PlatformInfo& platform) {
    Store(problem_.l1, platform.l1Size, problem_.l0c, platform.l0CSize, problem_.ub,
          platform.ubSize, problem_.l0a, platform.l0ASize, problem_.l0b, platform.l0BSize);
  }
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform) {
    using Type = platform_ascendc::CoreMemType;
    const auto size = [&](Type memory) -> uint64_t {
      uint64_t bytes = 0;
      platform.GetCoreMemSize(memory, bytes);
      return bytes;
    };
    Store(problem_.l1, size(Type::L1), problem_.l0c, size(Type::L0_C), problem_.ub, size(Type::UB),
          problem_.l0a, size(Type::L0_A), problem_.l0b, size(Type::L0_B));
  }
  virtual ~MatmulApiTilingBase() = default;

  int32_t SetAType(TPosition pos, CubeFormat /*format*/, DataType type, bool /*isTrans*/ = false) {
    return Store(problem_.a_in_l1, pos == TPosition::TSCM, problem_.input_bits, BitsOf(type));
  }
  int32_t SetBType(TPosition pos, CubeFormat /*format*/, DataType /*type*/,
                   bool /*isTrans*/ = false) {
    return Store(problem_.b_in_l1, pos == TPosition::TSCM);
  }
  int32_t SetCType(TPosition pos, CubeFormat /*format*/, DataType type) {
    return Store(problem_.result_in_ub, pos >= TPosition::VECIN && pos <= TPosition::VECCALC,
                 problem_.result_bits, BitsOf(type));
  }
  int32_t EnableBias(bool isBias = false) { return Store(tiling_.isBias, isBias); }
  int32_t SetBias(bool isBias = false) { return EnableBias(isBias); }
  int32_t SetSparse(bool isSparse = false) { return Store(problem_.sparse, isSparse); }

  int32_t SetShape(int32_t m, int32_t n, int32_t k) {
    return Store(problem_.m.whole, m, problem_.n.whole, n, problem_.k.whole, k);
  }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
    return Store(tiling_.M, m, tiling_.N, n, tiling_.Ka, ka, tiling_.Kb, kb);
  }
  int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    if ((m > 0 && m % 16 != 0) || (n > 0 && n % 16 != 0)) return -1;
    return Store(problem_.m.base, m, problem_.n.base, n, problem_.k.base, k);
  }
  int32_t SetSplitRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1,
                        int32_t minN = -1, int32_t minK = -1) {
    return Store(problem_.m.most_base, maxM, problem_.n.most_base, maxN, problem_.k.most_base, maxK,
                 problem_.m.least_base, minM, problem_.n.least_base, minN, problem_.k.least_base,
                 minK);
  }
  int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1, int32_t table = -1) {
    if (l1 >= 0) problem_.l1 = l1;
    if (l0c >= 0) problem_.l0c = l0c;
    if (ub >= 0) problem_.ub = ub;
    if (table >= 0) problem_.bias_table = table;
    return 0;
  }
  int32_t SetTraverse(MatrixTraverse order) {
    return Store(tiling_.iterateOrder, order == MatrixTraverse::FIRSTN);
  }
  void SetMatmulConfigParams(const MatmulConfigParams& params) {
    if (params.traverse != MatrixTraverse::NOSET) SetTraverse(params.traverse);
  }
  void SetMatmulConfigParams(int32_t type = 1, bool cacheUb = false,
                             ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                             MatrixTraverse order = MatrixTraverse::NOSET,
                             bool vectorNd2Nz = false) {
    SetMatmulConfigParams(MatmulConfigParams(type, cacheUb, schedule, order, vectorNd2Nz));
  }

  int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    return Store(tiling_.ALayoutInfoB, b, tiling_.ALayoutInfoS, s, tiling_.ALayoutInfoN, n,
                 tiling_.ALayoutInfoG, g, tiling_.ALayoutInfoD, d);
  }
  int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    return Store(tiling_.BLayoutInfoB, b, tiling_.BLayoutInfoS, s, tiling_.BLayoutInfoN, n,
                 tiling_.BLayoutInfoG, g, tiling_.BLayoutInfoD, d);
  }
  int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
    return Store(tiling_.CLayoutInfoB, b, tiling_.CLayoutInfoS1, s, tiling_.CLayoutInfoN, n,
                 tiling_.CLayoutInfoG, g, tiling_.CLayoutInfoS2, d);
  }
  int32_t SetBatchNum(int32_t batch) { return Store(tiling_.BatchNum, batch); }
  int32_t SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k) {
    SetBatchNum(batchA > batchB ? batchA : batchB);
    SetALayout(batchA, m, 1, 1, k);
    SetBLayout(batchB, n, 1, 1, k);
    return SetCLayout(tiling_.BatchNum, m, 1, 1, n);
  }

  // The search leaves room for any bias and any scales, and buffers twice whatever fits twice.
  int32_t SetBiasType(TPosition /*pos*/, CubeFormat /*format*/, DataType /*type*/) { return 0; }
  int32_t SetDequantType(DequantType /*type*/) { return 0; }
  int32_t SetMadType(MatrixMadType /*type*/) { return 0; }
  int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }

  int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling) {
    if (!ascsim::matmul::SearchTiling(problem_, tiling_)) return -1;
    tiling = tiling_;
    return 0;
  }
  int32_t GetBaseM() const { return tiling_.baseM; }
  int32_t GetBaseN() const { return tiling_.baseN; }
  int32_t GetBaseK() const { return tiling_.baseK; }

 protected:
  // Takes fields and their values in turn.
  static int32_t Store() { return 0; }
  template <typename Field, typename Value, typename... Rest>
  static int32_t Store(Field& field, Value value, Rest&&... rest) {
    field = static_cast<Field>(value);
    return Store(rest...);
  }
  static int32_t BitsOf(DataType type) {
    if (type == DataType::DT_INT4) return 4;
    if (type == DataType::DT_INT8 || type == DataType::DT_UINT8) return 8;
    return type == DataType::DT_FLOAT || type == DataType::DT_INT32 || type == DataType::DT_UINT32
               ? 32
               : 16;
  }

  ascsim::matmul::Problem problem_;
  AscendC::tiling::TCubeTiling tiling_;
};

class MatmulApiTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t SetDim(int32_t dim) { return dim < 1 ? -1 : Store(problem_.cores, dim); }
  void EnableMultiCoreSplitK(bool flag) { problem_.splits_k = flag; }
  void SetSplitK(bool flag) { EnableMultiCoreSplitK(flag); }
  int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    return Store(problem_.m.share, m, problem_.n.share, n, problem_.k.share, k);
  }
  int32_t SetSingleRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1,
                         int32_t minN = -1, int32_t minK = -1) {
    return Store(problem_.m.most_share, maxM, problem_.n.most_share, maxN, problem_.k.most_share,
                 maxK, problem_.m.least_share, minM, problem_.n.least_share, minN,
                 problem_.k.least_share, minK);
  }
  int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k) {
    return Store(problem_.m.share_unit, m, problem_.n.share_unit, n, problem_.k.share_unit, k);
  }

  // These follow GetTiling.
  int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
    if (tiling_.usedCoreNum == 0) return -1;
    return Store(m, tiling_.singleCoreM, n, tiling_.singleCoreN, k, tiling_.singleCoreK);
  }
  int32_t GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim) const {
    if (tiling_.usedCoreNum == 0) return -1;
    const int32_t m = problem_.m.whole > 0 ? problem_.m.whole : tiling_.M;
    const int32_t n = problem_.n.whole > 0 ? problem_.n.whole : tiling_.N;
    return Store(dim, tiling_.usedCoreNum, mDim, (m - 1) / tiling_.singleCoreM + 1, nDim,
                 (n - 1) / tiling_.singleCoreN + 1);
  }
};

class BatchMatmulTiling : public MultiCoreMatmulTiling {
 public:
  using MultiCoreMatmulTiling::MultiCoreMatmulTiling;

  int32_t GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim, int32_t& batchCoreM,
                     int32_t& batchCoreN) const {
    batchCoreM = batchCoreN = 1;
    return MultiCoreMatmulTiling::GetCoreNum(dim, mDim, nDim);
  }
};

}  // namespace matmul_tiling

#define ASCSIM_TEMPORARY_SIZES(Name)                                \
  inline int32_t Name(const AscendC::tiling::TCubeTiling& tiling,   \
                      matmul_tiling::SysTilingTempBufSize& sizes) { \
    sizes.ubSize = tiling.shareUbSize;                              \
    sizes.l1Size = tiling.shareL1Size;                              \
    sizes.l0cSize = tiling.shareL0CSize;                            \
    return 0;                                                       \
  }
ASCSIM_TEMPORARY_SIZES(MatmulGetTmpBufSize)
ASCSIM_TEMPORARY_SIZES(MatmulGetTmpBufSizeV2)
ASCSIM_TEMPORARY_SIZES(MultiCoreMatmulGetTmpBufSize)
ASCSIM_TEMPORARY_SIZES(MultiCoreMatmulGetTmpBufSizeV2)
ASCSIM_TEMPORARY_SIZES(BatchMatmulGetTmpBufSize)
ASCSIM_TEMPORARY_SIZES(BatchMatmulGetTmpBufSizeV2)
#undef ASCSIM_TEMPORARY_SIZES
