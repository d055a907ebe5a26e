// Attention, O = softmax(Q K^T / sqrt(d)) V, without ever holding all the scores. A vector core
// takes 64 queries, and meets the keys 64 at a time. It keeps each row's largest score, its sum of
// weights and its output so far, and rescales them whenever that largest score grows.
#pragma once

#include "lib/matmul_intf.h"

using namespace AscendC;

constexpr uint32_t kSide = 64;  // The queries and the keys of one step, and d.
constexpr uint32_t kTile = kSide * kSide;
constexpr float kScale = 0.125F;  // 1 / sqrt(d)

template <bool transposed>
using InGm = MatmulType<TPosition::GM, CubeFormat::ND, half, transposed>;
using Weights = MatmulType<TPosition::VECOUT, CubeFormat::ND, half>;
using Sums = MatmulType<TPosition::VECIN, CubeFormat::ND, float>;

// Both products are one 64 x 64 x 64 tile, so their tiling is a constant.
inline constexpr MatmulApiStaticTiling kTiling =
    GetMatmulApiTiling<InGm<false>, InGm<true>, Sums, Sums>(
        GetMMConfig<MatmulConfigMode::CONFIG_NORM>(
            MatmulShapeParams{kSide, kSide, kSide, kSide, kSide, kSide}));

class Attention {
 public:
  Matmul<InGm<false>, InGm<true>, Sums, Sums, kTiling> scoring;
  Matmul<Weights, InGm<false>, Sums, Sums, kTiling> mixing;

  __aicore__ void Init(TPipe& pipe) {
    pipe.InitBuffer(arrived_, 1, kTile * sizeof(float));
    pipe.InitBuffer(leaving_, 1, kTile * sizeof(half));
    pipe.InitBuffer(state_, (kTile + 3 * kRowValues) * sizeof(float));
    output_ = state_.Get<float>();
    max_ = output_[kTile];
    sum_ = max_[kRowValues];
    correction_ = sum_[kRowValues];
  }

  __aicore__ void Attend(const GlobalTensor<half>& out, const GlobalTensor<half>& queries,
                         const GlobalTensor<half>& keys, const GlobalTensor<half>& values,
                         uint32_t steps, const SoftMaxTiling& tiling) {
    for (uint32_t step = 0; step < steps; ++step) {
      scoring.SetTensorA(queries);
      scoring.SetTensorB(keys[step * kTile], true);
      LocalTensor<float> scores = Multiply(scoring);
      Muls(scores, scores, kScale, kTile);
      const SoftMaxShapeInfo shape{kSide, kSide, kSide, kSide};
      if (step == 0) {
        SoftmaxFlashV2<float, false>(scores, sum_, max_, scores, correction_, sum_, max_, tiling,
                                     shape);
      } else {
        SoftmaxFlashV2<float, true>(scores, sum_, max_, scores, correction_, sum_, max_, tiling,
                                    shape);
      }
      LocalTensor<half> weights = Narrow(scores);
      arrived_.FreeTensor(scores);

      mixing.SetTensorA(weights);
      mixing.SetTensorB(values[step * kTile]);
      LocalTensor<float> mixed = Multiply(mixing);
      leaving_.FreeTensor(weights);
      if (step == 0) {
        Adds(output_, mixed, 0.0F, kTile);
      } else {
        Mul(output_, output_, correction_, kSide, kSide, EachRowByItsValue());
        Add(output_, output_, mixed, kTile);
      }
      arrived_.FreeTensor(mixed);
    }
    Div(output_, output_, sum_, kSide, kSide, EachRowByItsValue());
    LocalTensor<half> result = Narrow(output_);
    DataCopy(out, result, kTile);
    leaving_.FreeTensor(result);
  }

 private:
  // Softmax repeats a row's value over one 32-byte block.
  static constexpr uint32_t kRowValues = kSide * 8;
  __aicore__ static BinaryRepeatParams EachRowByItsValue() { return {1, 1, 0, 8, 8, 1}; }

  template <typename Product>
  __aicore__ LocalTensor<float> Multiply(Product& product) {
    LocalTensor<float> sums = arrived_.AllocTensor<float>();
    product.IterateAll(sums);
    product.End();
    arrived_.EnQue(sums);
    return arrived_.DeQue<float>();
  }

  __aicore__ LocalTensor<half> Narrow(const LocalTensor<float>& wide) {
    LocalTensor<half> narrow = leaving_.AllocTensor<half>();
    Cast(narrow, wide, RoundMode::CAST_RINT, kTile);
    leaving_.EnQue(narrow);
    return leaving_.DeQue<half>();
  }

  TQue<TPosition::VECIN, 1> arrived_;
  TQue<TPosition::VECOUT, 1> leaving_;
  TBuf<TPosition::VECCALC> state_;
  LocalTensor<float> output_;
  LocalTensor<float> max_;
  LocalTensor<float> sum_;
  LocalTensor<float> correction_;
};

// Q, K, V and O each have `steps` x 64 rows of 64 values.
__global__ __mix__(1, 2) void attention(GM_ADDR q, GM_ADDR k, GM_ADDR v, GM_ADDR o,
                                        __kfc_workspace__ GM_ADDR workspace, uint32_t steps,
                                        SoftMaxTiling tiling) {
  TPipe pipe;
  Attention op;
  const TCubeTiling* constant = nullptr;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), op.scoring, constant, op.mixing, constant);
  op.Init(pipe);
  GlobalTensor<half> queries, keys, values, out;
  queries.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(q));
  keys.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(k));
  values.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(v));
  out.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(o));
  for (uint32_t i = GetBlockIdx(); i < steps; i += GetBlockNum() * GetTaskRatio())
    op.Attend(out[i * kTile], queries[i * kTile], keys, values, steps, tiling);
}
