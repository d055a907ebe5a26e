// Kernels that make the same calls, on buffers of the same sizes, as three published operators.
#pragma once

#include "common.h"

// Scales each token to unit length, and finds for each element the nearest of 16 levels. A token's
// record holds two of those numbers to a byte, and then its length.
class Quantiser {
 public:
  static constexpr uint32_t kWidth = 512, kRecordBytes = 320, kLevels = 16, kMostTokens = 12;

  __aicore__ Quantiser(GM_ADDR levels_gm, uint32_t tokens) {
    const uint32_t elements = tokens * kWidth;
    pipe_.InitBuffer(inputs_, 1, elements * sizeof(float));
    pipe_.InitBuffer(records_, 1, tokens * kRecordBytes);
    for (LocalTensor<float>* tensor : {&unit_, &index_, &squares_, &step_, &ones_})
      *tensor = Spare<float>(pipe_, elements);
    narrow_ = Spare<half>(pipe_, elements);
    above_ = Spare<uint8_t>(pipe_, elements / 8);
    scratch_ = Spare<float>(pipe_, kWidth);
    sums_ = Spare<float>(pipe_, tokens * kSumPitch);
    const LocalTensor<float> levels = Spare<float>(pipe_, kLevels);
    PipeBarrier<PIPE_ALL>();
    DataCopy(levels, Global<float>(levels_gm), kLevels);
    PipeBarrier<PIPE_ALL>();
    for (uint32_t i = 1; i < kLevels; ++i)
      borders_[i - 1] = (levels.GetValue(i - 1) + levels.GetValue(i)) / 2;
    Duplicate(ones_, 1.0F, elements);
    PipeBarrier<PIPE_V>();
  }

  __aicore__ void Run(const GlobalTensor<float>& from, const GlobalTensor<uint8_t>& to,
                      uint32_t tokens) {
    LocalTensor<float> x = inputs_.AllocTensor<float>();
    DataCopy(x, from, tokens * kWidth);
    inputs_.EnQue(x);
    x = inputs_.DeQue<float>();
    LocalTensor<uint8_t> records = records_.AllocTensor<uint8_t>();
    Duplicate(records.ReinterpretCast<uint16_t>(), uint16_t{0}, tokens * kRecordBytes / 2);
    PipeBarrier<PIPE_V>();
    Normalise(x, tokens);
    CountBordersBelow(tokens * kWidth);
    Pack(records, tokens);
    inputs_.FreeTensor(x);
    records_.EnQue(records);
    records = records_.DeQue<uint8_t>();
    DataCopy(to, records, tokens * kRecordBytes);
    records_.FreeTensor(records);
  }

 private:
  static constexpr uint32_t kSumPitch = 16;

  __aicore__ static void AwaitVector() {
    PipeBarrier<PIPE_V>();
    SetFlag<HardEvent::V_S>(0);
    WaitFlag<HardEvent::V_S>(0);
  }

  __aicore__ void Normalise(const LocalTensor<float>& x, uint32_t tokens) {
    Mul(squares_, x, x, tokens * kWidth);
    PipeBarrier<PIPE_V>();
    for (uint32_t token = 0; token < tokens; ++token)
      ReduceSum(sums_[token * kSumPitch], squares_[token * kWidth], scratch_, kWidth);
    AwaitVector();
    for (uint32_t token = 0; token < tokens; ++token) {
      lengths_[token] = sqrt(sums_.GetValue(token * kSumPitch) + 1e-16F);
      Muls(unit_[token * kWidth], x[token * kWidth], 1 / lengths_[token], kWidth);
    }
    PipeBarrier<PIPE_V>();
  }

  __aicore__ void CountBordersBelow(uint32_t count) {
    Duplicate(index_, 0.0F, count);
    PipeBarrier<PIPE_V>();
    for (const float border : borders_) {
      CompareScalar(above_, unit_, border, CMPMODE::GE, count);
      PipeBarrier<PIPE_V>();
      Select(step_, above_, ones_, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
      PipeBarrier<PIPE_V>();
      Add(index_, index_, step_, count);
      PipeBarrier<PIPE_V>();
    }
  }

  // int4b_t is signed, so the upper eight numbers go as negative ones.
  __aicore__ void Pack(const LocalTensor<uint8_t>& records, uint32_t tokens) {
    const uint32_t count = tokens * kWidth;
    CompareScalar(above_, index_, 8.0F, CMPMODE::GE, count);
    PipeBarrier<PIPE_V>();
    Adds(step_, index_, -16.0F, count);
    PipeBarrier<PIPE_V>();
    Select(squares_, above_, step_, index_, SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
    PipeBarrier<PIPE_V>();
    Cast(narrow_, squares_, RoundMode::CAST_RINT, count);
    PipeBarrier<PIPE_V>();
    for (uint32_t token = 0; token < tokens; ++token) {
      Cast(records[token * kRecordBytes].ReinterpretCast<int4b_t>(), narrow_[token * kWidth],
           RoundMode::CAST_RINT, kWidth);
    }
    AwaitVector();
    for (uint32_t token = 0; token < tokens; ++token) {
      const uint16_t bits = __builtin_bit_cast(uint16_t, static_cast<half>(lengths_[token]));
      records.SetValue(token * kRecordBytes + kWidth / 2, bits % 256);
      records.SetValue(token * kRecordBytes + kWidth / 2 + 1, bits / 256);
    }
  }

  TPipe pipe_;
  TQue<TPosition::VECIN, 1> inputs_;
  TQue<TPosition::VECOUT, 1> records_;
  LocalTensor<float> unit_, index_, squares_, step_, ones_, scratch_, sums_;
  LocalTensor<half> narrow_;
  LocalTensor<uint8_t> above_;
  float borders_[kLevels - 1] = {};
  float lengths_[kMostTokens] = {};
};

__global__ __vector__ void quantise(GM_ADDR x, GM_ADDR levels, GM_ADDR records, uint32_t tokens,
                                    uint32_t share, uint32_t batch) {
  Quantiser quantiser(levels, batch);
  const uint32_t end = Least(tokens, (GetBlockIdx() + 1) * share);
  for (uint32_t token = GetBlockIdx() * share; token < end; token += batch) {
    quantiser.Run(Global<float>(x)[token * Quantiser::kWidth],
                  Global<uint8_t>(records)[token * Quantiser::kRecordBytes],
                  Least(batch, end - token));
  }
}

// Complex numbers from magnitudes, and from `period` angles that repeat.
__global__ __vector__ void from_polar(GM_ADDR magnitudes, GM_ADDR angles, GM_ADDR pairs,
                                      uint32_t elements, uint32_t period) {
  constexpr uint32_t kTile = 2048;
  TPipe pipe;
  TQue<TPosition::VECIN, 2> inputs;
  TQue<TPosition::VECOUT, 2> outputs;
  pipe.InitBuffer(inputs, 2, 2 * kTile * sizeof(float));
  pipe.InitBuffer(outputs, 2, 2 * kTile * sizeof(float));
  const LocalTensor<float> parts = Spare<float>(pipe, 2 * kTile);
  const LocalTensor<int32_t> order = Spare<int32_t>(pipe, 2 * kTile);
  const LocalTensor<float> circle = Spare<float>(pipe, 3 * kTile);
  const auto fetch = [&](const GlobalTensor<float>& from, uint32_t count) {
    const LocalTensor<float> tile = inputs.AllocTensor<float>();
    DataCopyPad(tile, from, DataCopyExtParams(1, count * sizeof(float), 0, 0, 0), {});
    inputs.EnQue(tile);
    return inputs.DeQue<float>();
  };

  // Result j is element j / 2 of the real parts if j is even, and of the imaginary ones if not.
  const LocalTensor<int32_t> halves = parts.ReinterpretCast<int32_t>();
  CreateVecIndex(order, 0, 2 * kTile);
  ShiftRight(halves, order, 1, 2 * kTile);
  Muls(halves, halves, 4 - 8 * int32_t{kTile}, 2 * kTile);
  Muls(order, order, 4 * int32_t{kTile}, 2 * kTile);
  Add(order, order, halves, 2 * kTile);

  LocalTensor<float> tile = fetch(Global<float>(angles), period);
  const LocalTensor<uint8_t> scratch = parts[2 * period].ReinterpretCast<uint8_t>();
  Cos(parts, tile, scratch, period);
  Sin(parts[period], tile, scratch, period);
  inputs.FreeTensor(tile);
  for (uint32_t at = 0; at < kTile; at += period) {
    DataCopy(circle[at], parts, period);
    DataCopy(circle[kTile + at], parts[period], period);
  }

  const auto start_of = [&](uint32_t core) {
    const uint32_t periods = elements / period, cores = GetBlockNum();
    return (periods / cores * core + Least(core, periods % cores)) * period;
  };
  const uint32_t end = start_of(GetBlockIdx() + 1);
  for (uint32_t at = start_of(GetBlockIdx()); at < end; at += kTile) {
    const uint32_t count = Least(kTile, end - at);
    tile = fetch(Global<float>(magnitudes)[at], count);
    Mul(parts, circle, tile, count);
    Mul(parts[kTile], circle[kTile], tile, count);
    inputs.FreeTensor(tile);
    LocalTensor<float> results = outputs.AllocTensor<float>();
    Gather(results, parts, order.ReinterpretCast<uint32_t>(), 0, 2 * count);
    outputs.EnQue(results);
    results = outputs.DeQue<float>();
    DataCopyPad(Global<float>(pairs)[2 * at], results,
                DataCopyExtParams(1, 2 * count * sizeof(float), 0, 0, 0));
    outputs.FreeTensor(results);
  }
}

// Joins two arrays into one of pairs on the scalar unit, four pairs to a turn of its loop.
template <typename Part, typename Pair>
__global__ __vector__ void interleave(GM_ADDR low_gm, GM_ADDR high_gm, GM_ADDR pairs_gm,
                                      uint32_t elements) {
  constexpr uint32_t kTile = 24 * 1024 / sizeof(Part), kBits = 8 * sizeof(Part);
  TPipe pipe;
  TQue<TPosition::VECIN, 2> lows, highs;
  TQue<TPosition::VECOUT, 2> outputs;
  pipe.InitBuffer(lows, 2, kTile * sizeof(Part));
  pipe.InitBuffer(highs, 2, kTile * sizeof(Part));
  pipe.InitBuffer(outputs, 2, kTile * sizeof(Pair));
  const uint32_t share = DivCeil(elements / 4, GetBlockNum()) * 4;
  const uint32_t end = Least(elements, (GetBlockIdx() + 1) * share);
  for (uint32_t at = GetBlockIdx() * share; at < end; at += kTile) {
    const uint32_t count = Least(kTile, end - at);
    LocalTensor<Part> low = lows.AllocTensor<Part>();
    LocalTensor<Part> high = highs.AllocTensor<Part>();
    const DataCopyExtParams parts(1, count * sizeof(Part), 0, 0, 0);
    DataCopyPad(low, Global<Part>(low_gm)[at], parts, {});
    DataCopyPad(high, Global<Part>(high_gm)[at], parts, {});
    lows.EnQue(low);
    highs.EnQue(high);
    low = lows.DeQue<Part>();
    high = highs.DeQue<Part>();
    LocalTensor<Pair> pairs = outputs.AllocTensor<Pair>();
    for (uint32_t i = 0; i < count; i += 4) {
      const Pair a = low.GetValue(i), b = low.GetValue(i + 1);
      const Pair c = low.GetValue(i + 2), d = low.GetValue(i + 3);
      const Pair e = high.GetValue(i), f = high.GetValue(i + 1);
      const Pair g = high.GetValue(i + 2), h = high.GetValue(i + 3);
      pairs.SetValue(i, e << kBits | a);
      pairs.SetValue(i + 1, f << kBits | b);
      pairs.SetValue(i + 2, g << kBits | c);
      pairs.SetValue(i + 3, h << kBits | d);
    }
    outputs.EnQue(pairs);
    lows.FreeTensor(low);
    highs.FreeTensor(high);
    pairs = outputs.DeQue<Pair>();
    DataCopyPad(Global<Pair>(pairs_gm)[at], pairs,
                DataCopyExtParams(1, count * sizeof(Pair), 0, 0, 0));
    outputs.FreeTensor(pairs);
  }
}
