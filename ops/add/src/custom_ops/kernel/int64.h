// 64-bit integers, which the vector unit lacks, as pairs of 32-bit halves: low, then high.
#pragma once

#include "custom_ops/kernel/scratch.h"
#include "custom_ops/kernel/shuffle.h"

#if ADD_HAS_INT64

namespace custom_ops {

// The private steps are vector instructions, which treat both halves of every element alike.
class Int64Unit {
 public:
  __aicore__ inline Int64Unit(uint32_t count, const Scratch& scratch)
      : count_(count), halves_(2 * count), scratch_(scratch) {}

  // These two use two slots of scratch.
  __aicore__ inline void Sum(const Bytes& z, const Bytes& x, const Bytes& y) const {
    Add(z, x, y);
    Add(z, z, Carries(x, y, z));
  }
  __aicore__ inline void Difference(const Bytes& z, const Bytes& x, const Bytes& y) const {
    Sub(z, x, y);
    Sub(z, z, Carries(z, y, x));  // x - y borrows where z + y carries.
  }

  // Uses five slots. z may be x.
  __aicore__ inline void Product(const Bytes& z, const Bytes& x, const Bytes& y) const {
    const Bytes overflow = HighProducts(x, y);
    const Bytes crossed = scratch_[1];
    SwapHalves(crossed, y, count_, scratch_[2]);
    Mul(crossed, x, crossed);  // x.low * y.high, and then x.high * y.low.
    Add(overflow, overflow, crossed);
    SwapHalves(overflow, overflow, count_, scratch_[2]);
    Add(overflow, overflow, crossed);
    // z's low halves are those of the product, and its high halves those of the overflow.
    Mul(z, x, y);
    Sub(z, z, overflow);
    scratch_.ClearHighHalves(z, count_);
    Add(z, z, overflow);
  }

 private:
  // 2^32 where a.low + b.low = sum.low overflowed, and else 0. It did if the top bit is set in
  // both, or in one of them and not in the sum.
  __aicore__ inline Bytes Carries(const Bytes& a, const Bytes& b, const Bytes& sum) const {
    const AscendC::LocalTensor<uint16_t> carries = As<uint16_t>(scratch_[0]);
    const AscendC::LocalTensor<uint16_t> other = As<uint16_t>(scratch_[1]);
    const uint32_t words = 2 * halves_;
    AscendC::Or(carries, As<uint16_t>(a), As<uint16_t>(b), words);
    AscendC::Not(other, As<uint16_t>(sum), words);
    AwaitVector();
    AscendC::And(carries, carries, other, words);
    AwaitVector();
    AscendC::And(other, As<uint16_t>(a), As<uint16_t>(b), words);
    AwaitVector();
    AscendC::Or(carries, carries, other, words);
    AwaitVector();
    ShiftRight(scratch_[0], scratch_[0], 31);
    scratch_.ClearHighHalves(scratch_[0], count_);
    SwapHalves(scratch_[0], scratch_[0], count_, scratch_[1]);
    return scratch_[0];
  }

  // The upper 32 bits of each half's unsigned product, from products of 16 bits. In slot 0.
  __aicore__ inline Bytes HighProducts(const Bytes& x, const Bytes& y) const {
    const Bytes x_top = scratch_[0];
    const Bytes x_bottom = scratch_[1];
    const Bytes y_top = scratch_[2];
    const Bytes y_bottom = scratch_[3];
    const Bytes middle = scratch_[4];
    ShiftRight(x_top, x, 16);
    ShiftRight(y_top, y, 16);
    KeepBottom(x_bottom, x);
    KeepBottom(y_bottom, y);

    Mul(middle, x_bottom, y_bottom);
    ShiftRight(middle, middle, 16);
    Mul(y_bottom, x_top, y_bottom);
    Add(middle, middle, y_bottom);
    Mul(x_bottom, x_bottom, y_top);
    KeepBottom(y_bottom, middle);
    Add(x_bottom, x_bottom, y_bottom);

    Mul(x_top, x_top, y_top);
    ShiftRight(middle, middle, 16);
    ShiftRight(x_bottom, x_bottom, 16);
    Add(x_top, x_top, middle);
    Add(x_top, x_top, x_bottom);
    return x_top;
  }

  __aicore__ inline void Add(const Bytes& z, const Bytes& x, const Bytes& y) const {
    AscendC::Add(As<int32_t>(z), As<int32_t>(x), As<int32_t>(y), halves_);
    AwaitVector();
  }
  __aicore__ inline void Sub(const Bytes& z, const Bytes& x, const Bytes& y) const {
    AscendC::Sub(As<int32_t>(z), As<int32_t>(x), As<int32_t>(y), halves_);
    AwaitVector();
  }
  __aicore__ inline void Mul(const Bytes& z, const Bytes& x, const Bytes& y) const {
    AscendC::Mul(As<int32_t>(z), As<int32_t>(x), As<int32_t>(y), halves_);
    AwaitVector();
  }
  __aicore__ inline void ShiftRight(const Bytes& z, const Bytes& x, uint32_t bits) const {
    AscendC::ShiftRight(As<uint32_t>(z), As<uint32_t>(x), bits, halves_);
    AwaitVector();
  }
  // The lower 16 bits.
  __aicore__ inline void KeepBottom(const Bytes& z, const Bytes& x) const {
    AscendC::ShiftLeft(As<uint32_t>(z), As<uint32_t>(x), uint32_t{16}, halves_);
    AwaitVector();
    ShiftRight(z, z, 16);
  }

  uint32_t count_;
  uint32_t halves_;
  const Scratch& scratch_;
};

}  // namespace custom_ops

#endif
