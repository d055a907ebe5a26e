// Number formats and vector addressing, restated in plain scalar code that shares nothing with the
// simulator's.
#pragma once

#include <cmath>
#include <cstring>
#include <random>
#include <vector>

#include "exec/simd/lane_kernels.h"
#include "support/simulator.h"

namespace ascsim::test::elementwise {

using AscendC::RoundMode;
using Real = long double;  // Holds every int64_t.
using Bytes = std::vector<uint8_t>;
using Random = std::mt19937_64;

inline constexpr Real kInf = INFINITY;
inline constexpr Real kNan = NAN;

inline Real RoundWhole(Real x, RoundMode mode) {
  if (mode == RoundMode::CAST_FLOOR) return std::floor(x);
  if (mode == RoundMode::CAST_CEIL) return std::ceil(x);
  if (mode == RoundMode::CAST_ROUND) return std::round(x);
  if (mode == RoundMode::CAST_TRUNC) return std::trunc(x);
  if (mode != RoundMode::CAST_ODD) return std::rint(x);
  return std::fmod(std::floor(x), 2) != 0 ? std::floor(x) : std::ceil(x);
}

struct Format {
  explicit Format(DType type)
      : bits(BitsOf(type)),
        mantissa(type == DType::kHalf       ? 10
                 : type == DType::kFloat    ? 23
                 : type == DType::kBfloat16 ? 7
                                            : 0),
        bias(type == DType::kHalf ? 15 : 127),
        is_signed(!Contains(sets::kU8 | sets::kU16 | sets::kU32, type)),
        largest(mantissa != 0 ? std::ldexp(2 - std::ldexp(1.0L, -mantissa), bias)
                              : std::ldexp(1.0L, bits - is_signed) - 1),
        lowest(mantissa != 0 ? -largest
               : is_signed   ? -largest - 1
                             : 0) {}

  uint64_t BitsAt(const Bytes& memory, size_t index) const {
    if (bits == 4) return memory.at(index / 2) >> index % 2 * 4 & 0xF;
    uint64_t pattern = 0;
    std::memcpy(&pattern, &memory.at(index * bits / 8), bits / 8);
    return pattern;
  }
  void Append(Bytes& memory, uint64_t pattern) const {
    for (int bit = 0; bit < bits; bit += 8) memory.push_back(static_cast<uint8_t>(pattern >> bit));
  }

  Real Decode(uint64_t pattern) const {
    const bool negative = is_signed && (pattern >> (bits - 1) & 1) != 0;
    if (mantissa == 0) return negative ? pattern + 2 * lowest : pattern;
    const int exponent = static_cast<int>(pattern >> mantissa) & (2 * bias + 1);
    const uint64_t fraction = pattern & ((1U << mantissa) - 1);
    Real size = std::ldexp(Real(fraction + (exponent != 0 ? 1U << mantissa : 0)),
                           std::max(exponent, 1) - bias - mantissa);
    if (exponent == 2 * bias + 1) size = fraction == 0 ? kInf : kNan;
    return negative ? -size : size;
  }
  Real At(const Bytes& memory, size_t index) const { return Decode(BitsAt(memory, index)); }

  // The distance between the floating values around x.
  Real Ulp(Real x) const { return std::ldexp(1.0L, std::max(std::ilogb(x), 1 - bias) - mantissa); }

  // What storing x gives. Without saturation, integers wrap.
  Real Round(Real x, bool saturate, RoundMode mode = RoundMode::CAST_RINT) const {
    if (mantissa == 0) {
      if (std::isnan(x)) return 0;
      x = RoundWhole(x, mode) + 0;
      if (saturate) return std::clamp(x, lowest, largest);
      const Real span = largest - lowest + 1;
      x = std::clamp(x, -0x1p63L, 0x1p63L - 1);
      return x - std::floor((x - lowest) / span) * span + 0;
    }
    if (std::isfinite(x)) {
      x = RoundWhole(x / Ulp(x), mode) * Ulp(x);
      const bool inwards = mode == RoundMode::CAST_TRUNC || mode == RoundMode::CAST_ODD ||
                           mode == (x > 0 ? RoundMode::CAST_FLOOR : RoundMode::CAST_CEIL);
      if (std::abs(x) > largest) x = std::copysign(inwards ? largest : kInf, x);
    }
    if (!saturate || bits == 32) return x;
    return std::isnan(x) ? 0 : std::clamp(x, lowest, largest);
  }

  // Any bits, moderate values with ties for rounding, and the special values.
  uint64_t Draw(Random& random) const {
    const uint64_t top = uint64_t{1} << (bits - 1);
    const uint64_t any = random() & (top | (top - 1));
    const uint64_t kind = random() % 4;
    const uint64_t tail = (uint64_t{1} << random() % bits) - 1;
    if (kind == 0 || bits == 4) return bits == 4 ? random() : any;
    if (mantissa == 0) {
      const uint64_t edges[] = {0, 1, top, top - 1, top | (top - 1)};
      if (kind == 1) return edges[random() % 5];
      return kind == 2 ? any & ~tail
                       : ((any & top) != 0 ? any | ~tail : any & tail) & (top | (top - 1));
    }
    const uint64_t unit = uint64_t{1} << mantissa;
    const uint64_t infinity = top - unit;
    const uint64_t edges[] = {
        0, 1, unit, bias * unit, infinity - 1, infinity, infinity + unit / 2, top - 1};
    if (kind == 1) return (any & top) | edges[random() % 8];
    const uint64_t exponent =
        bias == 15 || kind == 2 ? bias - 4 + random() % 12 : bias - 27 + random() % 60;
    return (any & top) | exponent * unit | (any & (unit - 1) & ~(kind == 2 ? 0 : tail >> 8));
  }
  Bytes Draw(Random& random, size_t bytes) const {
    Bytes memory;
    while (memory.size() < bytes) Append(memory, Draw(random));
    return memory;
  }

  int bits;
  int mantissa;  // 0 for integers.
  int bias;
  bool is_signed;
  Real largest;
  Real lowest;
};

inline bool Same(Real a, Real b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

// One way to say which lanes a call works on. Operand 0 is the destination.
struct Form {
  enum Kind { kCount, kLength, kBits, kCounter, kKinds };

  static Form Count(uint32_t count, const int (&bits)[3]) {
    const int widest = std::max(bits[0], bits[1]);
    Form form;
    form.per_repeat = 2048 / widest;
    form.count = count;
    for (int i = 0; i < 3; ++i) form.repeat_strides[i] = 8 * bits[i] / widest;
    return form;
  }
  // Stays inside kFormBytes of every operand.
  static Form Draw(Random& random, const int (&bits)[3]) {
    const uint32_t step = bits[0] == 4 || bits[1] == 4 ? 2 : 1;
    Form form = Count(0, bits);
    form.kind = static_cast<Kind>(random() % kKinds);
    const bool many = random() % 3 == 0;
    form.repeats = many ? 18 : random() % 4;
    form.count = random() % (form.repeats * form.per_repeat + 1) / step * step;
    if (form.kind == kCount) return form;
    form.sets_mask = random() % 2 == 0;
    form.length = random() % 2 == 0 ? form.per_repeat : random() % form.per_repeat / step * step;
    for (uint32_t lane = 0; lane < form.per_repeat; lane += step) {
      if (random() % 3 != 0) form.mask[lane / 64] |= uint64_t{2 * step - 1} << lane % 64;
    }
    for (int i = 0; i < 3; ++i) {
      if (random() % 2 == 0) form.block_strides[i] = i == 0 ? 1 + random() % 2 : random() % 3;
      if (random() % 2 == 0) form.repeat_strides[i] = random() % (many ? 10 : 20);
    }
    return form;
  }

  // Calls visit(repeat, lane) for the active lanes, in order.
  template <typename Visit>
  void ForEachLane(Visit visit) const {
    const bool counted = kind == kCount || kind == kCounter;
    for (uint32_t i = 0; i < (counted ? count : repeats * per_repeat); ++i) {
      const uint32_t lane = i % per_repeat;
      if (counted || (kind == kLength ? lane < length : (mask[lane / 64] >> lane % 64 & 1) != 0)) {
        visit(i / per_repeat, lane);
      }
    }
  }
  size_t Index(int operand, int bits, uint32_t repeat, uint32_t lane) const {
    const uint32_t per_block = 256 / bits;
    return (repeat * repeat_strides[operand] + lane / per_block * block_strides[operand]) *
               per_block +
           lane % per_block;
  }

  // Sets the registers as the form needs them, and gives the mask to pass.
  MaskArgument Prepare() const {
    if (kind == kCounter) AscendC::SetMaskCount();
    uint64_t words[2] = {mask[0], mask[1]};
    if (sets_mask) return kind == kBits ? MaskArgument(words) : kind == kLength ? length : count;
    if (kind == kBits) AscendC::SetVectorMask<half>(mask[1], mask[0]);
    if (kind == kLength) AscendC::SetVectorMask<half>(length);
    if (kind == kCounter) AscendC::SetVectorMask<half, AscendC::MaskMode::COUNTER>(count);
    return AscendC::MASK_PLACEHOLDER;
  }
  AscendC::UnaryRepeatParams Unary() const {
    return {block_strides[0], block_strides[1], repeat_strides[0], repeat_strides[1]};
  }
  AscendC::BinaryRepeatParams Binary() const {
    return {block_strides[0],  block_strides[1],  block_strides[2],
            repeat_strides[0], repeat_strides[1], repeat_strides[2]};
  }

  Kind kind = kCount;
  bool sets_mask = true;
  uint32_t per_repeat = 0;
  uint32_t count = 0;
  uint32_t length = 0;
  uint64_t mask[2] = {};
  uint8_t repeats = 0;
  uint8_t block_strides[3] = {1, 1, 1};
  uint8_t repeat_strides[3] = {};
};
inline constexpr size_t kFormBytes = 5504;

// Operand i lies in slot i of UB. Half of the slots start in the middle of a host cache line.
inline constexpr uint32_t kSlotBytes = 40 * 1024 + 32;
template <typename T>
AscendC::LocalTensor<T> Slot(int index) {
  return Ub<uint8_t>((index + 1) % 4 * kSlotBytes, kSlotBytes).template ReinterpretCast<T>();
}

// Fills the slots, runs `call`, and gives slot 0.
inline Bytes RunOnSlots(Simulator& simulator, const std::vector<Bytes>& slots,
                        const std::function<void()>& call) {
  Bytes all;
  for (const Bytes& slot : slots) all.insert(all.end(), slot.begin(), slot.end());
  const Array<uint8_t> input(all);
  const Array<uint8_t> output(slots[0].size());
  simulator.Run(1, [&] {
    for (size_t i = 0, at = 0; i < slots.size(); at += slots[i++].size()) {
      AscendC::DataCopy(Slot<uint8_t>(i), input.Tensor()[at], slots[i].size());
    }
    Order<AscendC::HardEvent::MTE2_V>();
    call();
    AscendC::SetMaskNorm();
    Order<AscendC::HardEvent::V_MTE3>();
    AscendC::DataCopy(output.Tensor(), Slot<uint8_t>(0), slots[0].size());
  });
  return output.Download();
}

// Calls check(result) for each SIMD target whose result has not been seen yet.
inline void OnEveryTarget(const std::function<Bytes()>& run,
                          const std::function<void(const Bytes&)>& check) {
  static const std::vector<int64_t> targets = SimdTargets();
  Bytes checked;
  for (const int64_t target : targets) {
    SCOPED_TRACE(SimdTargetName(target));
    UseSimdTarget(target);
    const Bytes result = run();
    if (result != checked) check(checked = result);
  }
  UseSimdTarget(0);
}

}  // namespace ascsim::test::elementwise
