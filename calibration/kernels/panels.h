// Products that bring a panel of each factor into L1 at a time, one panel ahead: the CATLASS set.
#pragma once

#include "common.h"

struct Panels {
  uint32_t m, n, k;
  uint32_t rows, columns;  // Of a tile of C.
  uint32_t depth;          // Of a panel along K, which takes four products.
  bool b_by_rows;          // Otherwise B has K along its rows, as A does.
  bool staggered;          // Each block starts at another panel.

  // Calls visit(top, left) for a block's tiles. They are dealt in turn, down bands of three rows of
  // tiles, and every other band runs from right to left.
  template <typename Visit>
  __aicore__ void ForEachTileOf(uint32_t block, Visit visit) const {
    const uint32_t down = DivCeil(m, rows), across = DivCeil(n, columns);
    for (uint32_t tile = block; tile < down * across; tile += GetBlockNum()) {
      const uint32_t band = tile / (3 * across), within = tile % (3 * across);
      const uint32_t height = Least(3, down - 3 * band), column = within / height;
      visit((3 * band + within % height) * rows,
            (band % 2 == 0 ? column : across - 1 - column) * columns);
    }
  }
};

template <typename T, typename Sum>
class PanelMultiplier {
 public:
  __aicore__ PanelMultiplier(GM_ADDR a, GM_ADDR b, const Panels& job)
      : a_(Global<T>(a)), b_(Global<T>(b)), job_(job) {
    for (uint32_t id = 0; id < 4; ++id) SetFlag<HardEvent::MTE1_MTE2>(id);
    for (uint32_t side = 0; side < 2; ++side) SetFlag<HardEvent::M_MTE1>(side);
  }
  __aicore__ ~PanelMultiplier() {
    for (uint32_t id = 0; id < 4; ++id) WaitFlag<HardEvent::MTE1_MTE2>(id);
    for (uint32_t side = 0; side < 2; ++side) WaitFlag<HardEvent::M_MTE1>(side);
  }

  template <typename C>
  __aicore__ void Run(uint32_t top, uint32_t left, const GlobalTensor<C>& c, uint32_t pitch) {
    const uint32_t panels = DivCeil(job_.k, job_.depth);
    const auto start_of = [&](uint32_t panel) {
      return (panel + (job_.staggered ? GetBlockIdx() : 0)) % panels * job_.depth;
    };
    rows_ = Least(job_.rows, job_.m - top);
    Load(half_, top, left, start_of(0));
    for (uint32_t panel = 0; panel < panels; ++panel, half_ ^= 1) {
      if (panel + 1 < panels) Load(half_ ^ 1, top, left, start_of(panel + 1));
      Multiply(Least(job_.depth, job_.k - start_of(panel)), panel == 0, panel + 1 == panels);
    }
    FixpipeParamsV220 store(job_.columns, rows_, PaddedRows(), pitch, false);
    store.quantPre = sizeof(C) == sizeof(half) ? F322F16 : NoQuant;
    store.unitFlag = 3;
    Fixpipe(c, Sums(), store);
  }

 private:
  static constexpr uint32_t kWidth = 32 / sizeof(T), kFractal = 16 * kWidth;

  __aicore__ uint32_t PaddedRows() const { return DivCeil(rows_, 16) * 16; }
  __aicore__ LocalTensor<Sum> Sums() const { return {TPosition::CO1, 0, job_.rows * job_.columns}; }
  __aicore__ LocalTensor<T> InL1(uint32_t half, bool is_b) const {
    const uint32_t lines = half * (job_.rows + job_.columns) + (is_b ? job_.rows : 0);
    return {TPosition::A1, static_cast<uint32_t>(lines * job_.depth * sizeof(T)),
            (is_b ? job_.columns : job_.rows) * job_.depth};
  }

  __aicore__ void Load(uint32_t half, uint32_t top, uint32_t left, uint32_t start) const {
    const uint32_t depth = Least(job_.depth, job_.k - start);
    WaitFlag<HardEvent::MTE1_MTE2>(half);
    DataCopy(InL1(half, false), a_[top * job_.k + start],
             Nd2NzParams(1, rows_, depth, 0, job_.k, job_.rows, 1, 0));
    SetFlag<HardEvent::MTE2_MTE1>(half);
    WaitFlag<HardEvent::MTE1_MTE2>(2 + half);
    if (job_.b_by_rows) {
      DataCopy(InL1(half, true), b_[start * job_.n + left],
               Nd2NzParams(1, depth, job_.columns, 0, job_.n, job_.depth, 1, 0));
    } else {
      DataCopy(InL1(half, true), b_[left * job_.k + start],
               Nd2NzParams(1, job_.columns, depth, 0, job_.k, job_.columns, 1, 0));
    }
    SetFlag<HardEvent::MTE2_MTE1>(2 + half);
  }

  __aicore__ void Multiply(uint32_t depth, bool first, bool last) {
    const uint32_t step = job_.depth / 4;
    for (uint32_t k = 0; k < depth; k += step, side_ ^= 1) {
      const uint32_t length = Least(step, depth - k), strips = length / kWidth;
      const bool ends = k + length == depth;
      const LocalTensor<T> a(TPosition::A2, side_ * 32768, 32768 / sizeof(T));
      const LocalTensor<T> b(TPosition::B2, side_ * 32768, 32768 / sizeof(T));
      WaitFlag<HardEvent::M_MTE1>(side_);
      if (k == 0) WaitFlag<HardEvent::MTE2_MTE1>(half_);
      for (uint32_t i = 0; i < PaddedRows() / 16; ++i) {
        LoadData(a[i * strips * kFractal], InL1(half_, false)[k * job_.rows + i * kFractal],
                 LoadData2DParams(0, strips, job_.rows / 16, 0, 0, false, 0));
      }
      if (ends) SetFlag<HardEvent::MTE1_MTE2>(half_);
      if (k == 0) WaitFlag<HardEvent::MTE2_MTE1>(2 + half_);
      FillB(b, k, strips);
      if (ends) SetFlag<HardEvent::MTE1_MTE2>(2 + half_);
      SetFlag<HardEvent::MTE1_M>(0);
      WaitFlag<HardEvent::MTE1_M>(0);
      Mmad(Sums(), a, b,
           MmadParams(PaddedRows(), job_.columns, length, last && ends ? 3 : 2, false,
                      first && k == 0));
      if (PaddedRows() * job_.columns < 2560) PipeBarrier<PIPE_M>();
      SetFlag<HardEvent::M_MTE1>(side_);
    }
  }

  __aicore__ void FillB(const LocalTensor<T>& l0, uint32_t k, uint32_t strips) const {
    const LocalTensor<T> l1 = InL1(half_, true);
    const uint32_t across = job_.columns / 16;
    if (!job_.b_by_rows) {
      return LoadData(l0, l1[k * job_.columns],
                      LoadData2DParams(0, strips * across, 1, 0, 0, false, 0));
    }
    for (uint32_t i = 0; i < strips; ++i) {
      LoadData(l0[i * across * kFractal], l1[(k / 16 + i) * kFractal],
               LoadData2DParams(0, across, job_.depth / 16, 0, 0, true, 0));
    }
  }

  GlobalTensor<T> a_, b_;
  const Panels& job_;
  uint32_t rows_ = 0;  // Of the current tile.
  uint32_t half_ = 0;  // Of L1,
  uint32_t side_ = 0;  // and of L0.
};

template <typename T>
__global__ __cube__ void multiply_panels(GM_ADDR a, GM_ADDR b, GM_ADDR c, Panels job) {
  PanelMultiplier<T, float> multiplier(a, b, job);
  job.ForEachTileOf(GetBlockIdx(), [&](uint32_t top, uint32_t left) {
    multiplier.Run(top, left, Global<T>(c)[top * job.n + left], job.n);
  });
}

// Scales 32 rows of sums by column and by row, and stores them as half. `scales` has the columns'
// factors and then the rows'.
__aicore__ inline void ScaleRows(const GlobalTensor<int32_t>& from,
                                 const GlobalTensor<half>& scales, const GlobalTensor<half>& to,
                                 const Panels& job, uint32_t top, uint32_t left, Stages& stages) {
  constexpr uint32_t kRows = 32, kColumns = 256, kCount = kRows * kColumns;
  const uint32_t set = stages.BeginLoad() * 51200;
  const auto sums = Local<int32_t>(set, kCount);
  const auto results = Local<half>(set + 32768, kCount);
  const auto narrow = Local<half>(set + 49152, kColumns + kRows);
  const auto values = Local<float>(102400, kCount);
  const auto factors = Local<float>(135168, kColumns + kRows);
  const auto spread = Local<float>(137216, 8 * kRows);
  DataCopy(sums, from, kCount);
  DataCopy(narrow, scales[left], kColumns);
  DataCopy(narrow[kColumns], scales[job.n + top], kRows);
  stages.BeginCompute();
  Cast(values, sums, RoundMode::CAST_RINT, kCount);
  Cast(factors, narrow, RoundMode::CAST_NONE, kColumns + kRows);
  PipeBarrier<PIPE_V>();
  for (uint32_t at = 0; at < kColumns; at += 64)
    Mul(values[at], values[at], factors[at], 64, kRows, {1, 1, 1, 32, 32, 0});
  Brcb(spread, factors[kColumns], kRows / 8, {1, 8});
  PipeBarrier<PIPE_V>();
  for (uint32_t at = 0; at < kColumns; at += 64)
    Mul(values[at], values[at], spread, 64, kRows, {1, 1, 0, 32, 32, 1});
  PipeBarrier<PIPE_V>();
  Cast(results, values, RoundMode::CAST_RINT, kCount);
  stages.BeginStore();
  DataCopy(to[top * job.n + left], results,
           DataCopyParams(kRows, kColumns / 16, 0, (job.n - kColumns) / 16));
  stages.End();
}

// The cube core leaves each tile of sums in GM, for its two vector cores to scale.
__global__ __mix__(1, 2) void multiply_and_scale(GM_ADDR a, GM_ADDR b, GM_ADDR sums, GM_ADDR scales,
                                                 GM_ADDR c, Panels job) {
  constexpr uint16_t kTileIsStored = 0;
  const auto tile_at = [&](uint32_t top, uint32_t left) {
    return Global<int32_t>(sums)[top * job.n + left * job.rows];
  };
  if ASCEND_IS_AIC {
    PanelMultiplier<int8_t, int32_t> multiplier(a, b, job);
    job.ForEachTileOf(GetBlockIdx(), [&](uint32_t top, uint32_t left) {
      multiplier.Run(top, left, tile_at(top, left), job.columns);
      CrossCoreSetFlag<2, PIPE_FIX>(kTileIsStored);
    });
  } else {
    Stages stages(2);
    job.ForEachTileOf(GetBlockIdx() / 2, [&](uint32_t top, uint32_t left) {
      CrossCoreWaitFlag(kTileIsStored);
      for (uint32_t row = GetSubBlockIdx() * 32; row < job.rows; row += 64) {
        ScaleRows(tile_at(top, left)[row * job.columns], Global<half>(scales), Global<half>(c), job,
                  top + row, left, stages);
      }
    });
  }
}
