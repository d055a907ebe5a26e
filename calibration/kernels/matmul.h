// Kernels that use Matmul: the matmul, grouped and guide families.
#pragma once

#include "common.h"
#include "lib/matmul_intf.h"

template <typename T, bool kTransposed = false>
using InGm = MatmulType<TPosition::GM, CubeFormat::ND, T, kTransposed>;

// The base tile is known when it is compiled, and the host's tiling gives the rest.
inline constexpr MatmulConfig kConstantMdl =
    GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{0, 0, 0, 128, 256, 64});
inline constexpr MatmulConfig kConstantMdlWithUnitFlags = [] {
  MatmulConfig config = kConstantMdl;
  config.enUnitFlag = true;
  return config;
}();
inline constexpr MatmulConfig kConstantNorm =
    GetMMConfig<MatmulConfigMode::CONFIG_NORM>(MatmulShapeParams{0, 0, 0, 128, 256, 64});
inline constexpr MatmulConfig kConstantInt8 =
    GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{0, 0, 0, 128, 256, 128});

template <typename C, bool kTransposed, typename Object>
__aicore__ inline void MultiplyShares(Object& matmul, GM_ADDR a, GM_ADDR b, GM_ADDR c,
                                      const Shares& shares) {
  ForEachShare(shares, GetBlockIdx(), [&](uint32_t top, uint32_t left, uint32_t columns) {
    matmul.SetTail(shares.rows, columns);
    matmul.SetTensorA(Global<half>(a)[top * shares.k]);
    matmul.SetTensorB(Global<half>(b)[kTransposed ? left * shares.k : left], kTransposed);
    matmul.IterateAll(Global<C>(c)[top * shares.n + left]);
  });
  matmul.End();
}

template <typename C, bool kTransposed, const MatmulConfig& config>
__global__ __cube__ void multiply_on_cube(GM_ADDR a, GM_ADDR b, GM_ADDR c, Shares shares,
                                          TCubeTiling tiling) {
  TPipe pipe;
  MatmulImpl<InGm<half>, InGm<half, kTransposed>, InGm<C>, InGm<float>, config> matmul;
  matmul.Init(&tiling, &pipe);
  MultiplyShares<C, kTransposed>(matmul, a, b, c, shares);
}

__global__ __mix__(1, 2) void multiply_served(GM_ADDR a, GM_ADDR b, GM_ADDR c,
                                              __kfc_workspace__ GM_ADDR workspace, Shares shares,
                                              TCubeTiling tiling) {
  TPipe pipe;
  Matmul<InGm<half>, InGm<half>, InGm<float>> matmul;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), matmul, &tiling);
  MultiplyShares<float, false>(matmul, a, b, c, shares);
}

// Eight groups of rows are multiplied by a matrix each, in int8. The cube core leaves each base
// tile in one of its slots in GM, and its vector cores scale it by column and by row, and apply
// Gelu.
struct Grouped {
  static constexpr uint32_t kGroups = 8, kGroupRows = 1024, kN = 8192, kK = 1024;
  static constexpr uint32_t kRows = 128, kColumns = 256, kShareColumns = 1024;
  static constexpr uint16_t kSlotIsFull = 5, kSlotIsFree = 3;

  GM_ADDR x;
  GM_ADDR weights;
  GM_ADDR column_scales;
  GM_ADDR row_scales;
  GM_ADDR y;
  GM_ADDR slots;
  uint32_t slot_count;

  // Calls visit(row, column) with the corner of each of a block's shares.
  template <typename Visit>
  __aicore__ void ForEachShareOf(uint32_t block, Visit visit) const {
    constexpr uint32_t kAcross = kN / kShareColumns;
    for (uint32_t i = block; i < kGroups * kGroupRows / kRows * kAcross; i += GetBlockNum())
      visit(i / kAcross * kRows, i % kAcross * kShareColumns);
  }
  __aicore__ GlobalTensor<int32_t> Slot(uint32_t block, uint32_t tile) const {
    return Global<int32_t>(slots)[(tile % slot_count * GetBlockNum() + block) * kRows * kColumns];
  }
};

__aicore__ inline void MultiplyGroups(const Grouped& job, const TCubeTiling& tiling) {
  TPipe pipe;
  MatmulImpl<InGm<int8_t>, MatmulType<TPosition::GM, CubeFormat::NZ, int8_t>, InGm<int32_t>,
             InGm<int32_t>, kConstantInt8>
      matmul;
  matmul.Init(&tiling, &pipe);
  uint32_t tile = 0;
  job.ForEachShareOf(GetBlockIdx(), [&](uint32_t row, uint32_t column) {
    matmul.SetTensorA(Global<int8_t>(job.x)[row * job.kK]);
    matmul.SetTensorB(
        Global<int8_t>(job.weights)[(row / job.kGroupRows * job.kN + column) * job.kK]);
    for (; matmul.Iterate(); ++tile) {
      if (tile >= job.slot_count) CrossCoreWaitFlag(job.kSlotIsFree);
      matmul.GetTensorC(job.Slot(GetBlockIdx(), tile), 0, true);
      CrossCoreSetFlag<2, PIPE_FIX>(job.kSlotIsFull);
    }
  });
  for (uint32_t i = 0; i < job.slot_count; ++i) CrossCoreWaitFlag(job.kSlotIsFree);
}

class GroupFinisher {
 public:
  __aicore__ explicit GroupFinisher(const Grouped& job) : job_(job) {
    pipe_.InitBuffer(column_scales_, 2, job.kColumns * sizeof(float));
    pipe_.InitBuffer(row_scales_, 2, job.kRows * sizeof(float));
    pipe_.InitBuffer(sums_, 2, kCount * sizeof(int32_t));
    pipe_.InitBuffer(results_, 2, kCount * sizeof(half));
    work_ = Spare<float>(pipe_, 4 * kCount);
  }

  __aicore__ void Run() {
    const uint32_t block = GetBlockIdx() / GetTaskRation();
    uint32_t tile = 0;
    job_.ForEachShareOf(block, [&](uint32_t row, uint32_t left) {
      for (uint32_t column = left; column < left + job_.kShareColumns; column += job_.kColumns) {
        LocalTensor<float> scales =
            Fetch(column_scales_,
                  Global<float>(job_.column_scales)[row / job_.kGroupRows * job_.kN + column], 1,
                  job_.kColumns);
        CrossCoreWaitFlag(job_.kSlotIsFull);
        for (uint32_t top = 0, piece = 1; top < job_.kRows; top += kPieceRows, ++piece) {
          if (piece % GetTaskRation() != GetSubBlockIdx()) continue;
          FinishPiece(job_.Slot(block, tile)[top * job_.kColumns], scales, row + top, column,
                      Least(kPieceRows, job_.kRows - top));
        }
        column_scales_.FreeTensor(scales);
        CrossCoreSetFlag<2, PIPE_MTE2>(job_.kSlotIsFree);
        ++tile;
      }
    });
  }

 private:
  using Inputs = TQue<TPosition::VECIN, 1>;
  static constexpr uint32_t kPieceRows = 24, kCount = kPieceRows * Grouped::kColumns;

  template <typename T>
  __aicore__ static LocalTensor<T> Fetch(Inputs& queue, const GlobalTensor<T>& from, uint32_t rows,
                                         uint32_t columns) {
    const LocalTensor<T> tile = queue.AllocTensor<T>();
    DataCopyPad(tile, from, DataCopyExtParams(rows, columns * sizeof(T), 0, 0, 0), {});
    queue.EnQue(tile);
    return queue.DeQue<T>();
  }

  __aicore__ void FinishPiece(const GlobalTensor<int32_t>& from, const LocalTensor<float>& scales,
                              uint32_t row, uint32_t column, uint32_t rows) {
    const uint32_t columns = job_.kColumns, count = rows * columns;
    const LocalTensor<float> scaled = work_, spread = work_[kCount];
    const LocalTensor<float> x = work_[2 * kCount], y = work_[3 * kCount];
    LocalTensor<int32_t> sums = Fetch(sums_, from, rows, columns);
    LocalTensor<float> factors = Fetch(row_scales_, Global<float>(job_.row_scales)[row], 1, rows);
    const uint32_t to_shape[] = {rows, columns}, from_shape[] = {rows, 1};
    LocalTensor<uint8_t> scratch = x.ReinterpretCast<uint8_t>();
    BroadCast<float, 2, 1>(spread, factors, to_shape, from_shape, scratch);
    row_scales_.FreeTensor(factors);
    AscendDequant(scaled, sums, scales, scratch, {rows, columns, columns});
    PipeBarrier<PIPE_V>();
    sums_.FreeTensor(sums);
    Mul(x, scaled, spread, count);
    PipeBarrier<PIPE_V>();
    scratch = scaled.ReinterpretCast<uint8_t>();
    scratch.SetSize(2 * kCount * sizeof(float));
    FasterGelu(y, x, scratch, count);
    PipeBarrier<PIPE_V>();
    LocalTensor<half> results = results_.AllocTensor<half>();
    Cast(results, y, RoundMode::CAST_NONE, count);
    PipeBarrier<PIPE_V>();
    results_.EnQue(results);
    results = results_.DeQue<half>();
    DataCopyPad(
        Global<half>(job_.y)[row * job_.kN + column], results,
        DataCopyExtParams(rows, columns * sizeof(half), 0, (job_.kN - columns) * sizeof(half), 0));
    results_.FreeTensor(results);
  }

  const Grouped& job_;
  TPipe pipe_;
  Inputs column_scales_, row_scales_, sums_;
  TQue<TPosition::VECOUT, 1> results_;
  LocalTensor<float> work_;
};

__aicore__ inline void RunGroups(const Grouped& job, const TCubeTiling& tiling) {
  if ASCEND_IS_AIC {
    MultiplyGroups(job, tiling);
  } else {
    GroupFinisher(job).Run();
  }
}

__global__ __mix__(1, 1) void groups_on_one_vector_core(Grouped job, TCubeTiling tiling) {
  RunGroups(job, tiling);
}
__global__ __mix__(1, 2) void groups_on_two_vector_cores(Grouped job, TCubeTiling tiling) {
  RunGroups(job, tiling);
}
