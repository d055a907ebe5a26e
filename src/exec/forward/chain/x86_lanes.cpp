#ifdef __x86_64__
#include "exec/forward/chain/x86_lanes.h"

#include "ascsim/isa/instruction.h"
#include "exec/simd/exponential.h"

namespace ascsim {
namespace {

using Xbyak::util::eax;
using Xbyak::util::ptr;
using Xbyak::util::r9;
using Xbyak::util::rdi;
using Others = X86Copies::Vector::Others;

constexpr int kToNearest = 0;

X86Copies::Vector HalfOf(const X86Copies::Vector& vector) {
  return vector.Narrowed(vector.bits / 2);
}

}  // namespace

bool X86Lanes::Holds(DType type) {
  return type == DType::kFloat || type == DType::kHalf || type == DType::kBfloat16 ||
         type == DType::kInt8;
}

X86Lanes::Vector X86Lanes::Temporary(int index) {
  uint32_t left = spare_;
  for (; index != 0; --index) left &= left - 1;
  ran_out_ = ran_out_ || left == 0;
  return Set(left != 0 ? __builtin_ctz(left) : 0);
}

X86Lanes::Vector X86Lanes::NextShared() { return {shared_loads_++ % kShared, bits(), true}; }

void X86Lanes::Load(const Vector& shared, Number number) {
  // Packing and shuffling leave the groups of four bytes in these places.
  static constexpr uint8_t kOrders[2][16] = {
      {0, 4, 1, 5, 2, 6, 3, 7}, {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15}};
  const Xbyak::Xmm to = Of(shared, 0);
  switch (number.kind) {
    case Number::kConstant:
      return code().vpbroadcastd(to, ptr[Xbyak::util::rip + constants_[number.which]]);
    case Number::kFloatScalar:
      return code().vpbroadcastd(to, ptr[rdi + number.which]);
    case Number::kHalfScalar:
      code().vpbroadcastw(Of(HalfOf(shared), 0), ptr[rdi + number.which]);
      return code().vcvtph2ps(to, Of(HalfOf(shared), 0));
    case Number::kOrderOfQuads:
      code().mov(r9, reinterpret_cast<uintptr_t>(kOrders[wide_ ? 1 : 0]));
      return code().vpmovzxbd(to, ptr[r9]);
  }
}

X86Lanes::Vector X86Lanes::Shared(Number number) {
  const auto known = std::find_if(numbers_.begin(), numbers_.end(), [&](const Number& each) {
    return each.kind == number.kind && each.which == number.which;
  });
  if (known == numbers_.end()) {
    numbers_.push_back(number);
  } else if (known->kept_in != 0) {
    return {known->kept_in, bits(), true};
  }
  const Vector shared = NextShared();
  Load(shared, number);
  return shared;
}

void X86Lanes::KeepNumbers() {
  for (auto number = numbers_.begin(); number != numbers_.end() && first_free_ < (wide_ ? 32 : 16);
       ++number) {
    number->kept_in = first_free_++;
    Load({number->kept_in, bits(), true}, *number);
  }
}

X86Lanes::Vector X86Lanes::Scalar(DType type, int offset) {
  return Shared({type == DType::kHalf ? Number::kHalfScalar : Number::kFloatScalar,
                 static_cast<uint32_t>(offset)});
}

void X86Lanes::Choose(const Vector& dst, Comparison comparison, const Vector& a, const Vector& b,
                      const Vector& then) {
  if (wide_) {
    vcmpps(Comparisons(), a, b, comparison);
    vblendmps(dst.Masked(Others::kKept), dst, then);
  } else {
    vcmpps(Temporary(1), a, b, comparison);
    vblendvps(dst, dst, then, Temporary(1));
  }
}

void X86Lanes::Load(DType type, const Vector& dst, const Place& from) {
  if (type == DType::kHalf) {
    vcvtph2ps(dst, from);
  } else if (type == DType::kBfloat16) {
    vpmovzxwd(dst, from);
    vpslld(dst, dst, 16);
  } else if (type == DType::kInt8) {
    vpmovsxbd(dst, from);
    vcvtdq2ps(dst, dst);
  } else {
    vmovups(dst, from);
  }
}

bool X86Lanes::LoadBlock(DType type, const Vector& dst, const Xbyak::RegExp& from) {
  const uint32_t bytes = (wide_ ? 16 : 8) * BitsOf(type) / 8;
  if (bytes == kBlockBytes) Load(type, dst, {from, 0});
  for (int copy = 0; bytes > kBlockBytes && copy < copies(); ++copy)
    code().vbroadcastf32x8(Xbyak::Zmm(dst.first + copy), ptr[from]);
  return bytes >= kBlockBytes;
}

void X86Lanes::NarrowToBfloat16(const Vector& lanes) {
  const Vector bits = Temporary(0);
  vpsrld(bits, lanes, 16);
  vandps(bits, bits, Bits(1));
  vpaddd(bits, bits, Bits(0x7FFF));
  vpaddd(bits, bits, lanes);
  const Vector quiet = Temporary(wide_ ? 1 : 2);
  vorps(quiet, lanes, Bits(0x400000));
  Choose(bits, kUnordered, lanes, lanes, quiet);
  vpsrld(bits, bits, 16);
}

void X86Lanes::NarrowToInt8(const Vector& lanes, bool clamps_below) {
  const Vector whole = Temporary(0);
  if (wide_) {
    vcmpps(Comparisons(), lanes, lanes, kOrdered);
    vminps(whole.Masked(Others::kZeroed), lanes, Constant(INT8_MAX));
  } else {
    vcmpps(whole, lanes, lanes, kOrdered);
    vandps(whole, whole, lanes);
    vminps(whole, whole, Constant(INT8_MAX));
  }
  if (clamps_below) vmaxps(whole, whole, Constant(INT8_MIN));
  vcvtps2dq(whole, whole);
}

void X86Lanes::Round(DType type, const Vector& lanes) {
  if (type == DType::kHalf) {
    vcvtps2ph(HalfOf(lanes), lanes, kToNearest);
    vcvtph2ps(lanes, HalfOf(lanes));
  } else if (type == DType::kBfloat16) {
    NarrowToBfloat16(lanes);
    vpslld(lanes, Temporary(0), 16);
  } else if (type == DType::kInt8) {
    NarrowToInt8(lanes, true);
    vcvtdq2ps(lanes, Temporary(0));
  }
}

void X86Lanes::StorePacked(const Place& to, const Vector& packed, bool stream) {
  stream ? vmovntps(to, packed) : vmovups(to, packed);
}

void X86Lanes::PutQuadsInOrder(const Vector& words) {
  const auto first_of = [](const Vector& vector) {
    return Xbyak::Ymm(vector.first, Of(vector, 0).getKind(), vector.bits);
  };
  code().vpermd(first_of(words), first_of(Shared({Number::kOrderOfQuads, 0})), first_of(words));
}

void X86Lanes::StoreBytesTogether(const Place& to, bool stream) {
  const Vector words = Temporary(0);
  const Xbyak::Xmm all = Of(words, 0);
  code().vpackssdw(all, all, Of(words, 1));
  code().vpackssdw(Of(words, 2), Of(words, 2), Of(words, 3));
  code().vpacksswb(all, all, Of(words, 2));
  PutQuadsInOrder(words);
  stream ? code().vmovntps(Of(to, 0), all) : code().vmovups(Of(to, 0), all);
}

void X86Lanes::StoreSumsOfFour(const Xbyak::RegExp& to, const Vector& lanes) {
  constexpr uint8_t kEven = 0x88;
  constexpr uint8_t kOdd = 0xDD;
  const Vector sums = Temporary(0);
  const auto add_neighbours = [&](int result, const Vector& from, int low, int high) {
    const Xbyak::Xmm even = Of(NextShared(), 0);
    const Xbyak::Xmm odd = Of(NextShared(), 0);
    code().vshufps(even, Of(from, low), Of(from, high), kEven);
    code().vshufps(odd, Of(from, low), Of(from, high), kOdd);
    code().vaddps(Of(sums, result), even, odd);
  };
  // With two copies, the sums come twice.
  add_neighbours(0, lanes, 0, 1);
  if (copies() == 4) add_neighbours(1, lanes, 2, 3);
  add_neighbours(0, sums, 0, copies() == 4 ? 1 : 0);
  PutQuadsInOrder(sums);
  code().vmovups(ptr[to], Of(copies() == 4 ? sums : HalfOf(sums), 0));
}

void X86Lanes::Store(DType type, const Place& to, const Vector& lanes, bool stream) {
  if (type == DType::kFloat) return StorePacked(to, lanes, stream);
  const Vector words = Temporary(0);
  if (type == DType::kHalf) {
    vcvtps2ph(HalfOf(words), lanes, kToNearest);
    return StorePacked(to, HalfOf(words), stream);
  }
  // Packing to bytes saturates.
  type == DType::kInt8 ? NarrowToInt8(lanes, false) : NarrowToBfloat16(lanes);
  if (type == DType::kInt8 && copies() == 4) return StoreBytesTogether(to, stream);
  const Vector low = words.Narrowed(128);
  if (wide_) {
    type == DType::kInt8 ? vpmovsdb(low, words) : vpmovdw(HalfOf(words), words);
    return StorePacked(to, type == DType::kInt8 ? low : HalfOf(words), stream);
  }
  const Vector high = Temporary(1).Narrowed(128);
  for (int copy = 0; copy < copies(); ++copy)
    code().vextracti128(Of(high, copy), Xbyak::Ymm(words.first + copy), 1);
  if (type == DType::kBfloat16) {
    vpackusdw(low, low, high);
    return StorePacked(to, low, stream);
  }
  vpackssdw(low, low, high);
  vpacksswb(low, low, low);
  for (int copy = 0; copy < copies(); ++copy) {
    code().vmovq(r9, Of(low, copy));
    stream ? code().movnti(Of(to, copy), r9) : code().mov(Of(to, copy), r9);
  }
}

void X86Lanes::Extreme(bool larger, const Vector& dst, const Vector& a, const Vector& b) {
  vmovaps(dst, b);
  Choose(dst, larger ? kGreater : kLess, a, b, a);
  Choose(dst, kUnordered, a, a, a);
  larger ? vandps(Temporary(0), a, b) : vorps(Temporary(0), a, b);
  Choose(dst, kEqual, a, b, Temporary(0));
}

void X86Lanes::Rectify(const Vector& lanes) {
  const Vector zero = Constant(0);
  Choose(lanes, kAtMost, lanes, zero, zero);
}

void X86Lanes::Leak(const Vector& dst, const Vector& a, const Vector& slope) {
  vmulps(dst, a, slope);
  if (wide_) {
    vpmovd2m(Comparisons(), a);
    vblendmps(dst.Masked(Others::kKept), a, dst);
  } else {
    vblendvps(dst, a, dst, a);
  }
}

void X86Lanes::SplitPower(const Vector& dst, const Vector& x) {
  const Vector n = Temporary(0);
  const Vector rounder = Constant(kRounder);
  vmovaps(n, rounder);
  vfmadd231ps(n, x, Constant(kLog2E));
  vsubps(n, n, rounder);
  vfnmadd231ps(x, n, Constant(kLn2High));
  vfnmadd231ps(x, n, Constant(kLn2Low));
  vmovaps(dst, Constant(kExpSeries.back()));
  for (auto term = kExpSeries.rbegin() + 1; term != kExpSeries.rend(); ++term)
    vfmadd213ps(dst, x, Constant(*term));
}

void X86Lanes::ExponentialWithoutMasks(const Vector& dst, const Vector& x, const Vector& rest) {
  const Vector n = Temporary(0);
  Xbyak::Label extreme;
  Xbyak::Label done;
  Absolute(dst, x);
  vcmpps(dst, dst, Constant(kExpIsNormalWithin), kLess);
  for (int copy = 1; copy < copies(); ++copy) code().vandps(Of(dst, 0), Of(dst, 0), Of(dst, copy));
  code().vmovmskps(eax, Of(dst, 0));
  code().cmp(eax, 0xFF);
  code().jne(extreme);
  if (rest.first != x.first) vmovaps(rest, x);
  SplitPower(dst, rest);
  vcvtps2dq(n, n);
  vpslld(n, n, 23);
  vpaddd(dst, dst, n);
  code().jmp(done);

  code().L(extreme);
  // The 128 bytes below the stack pointer are a leaf function's own.
  const Place counts{Xbyak::RegExp(Xbyak::util::rsp) - 128, 32};
  vcmpps(dst, x, Constant(kExpVanishes), kNotLess);
  vminps(rest, Constant(kExpOverflows), x);
  vandps(rest, rest, dst);
  vmovups(counts, dst);
  SplitPower(dst, rest);
  vaddps(n, n, Constant(kTwoBiases));
  vpsrld(rest, n, 1);
  vpsubd(n, n, rest);
  for (const Vector& exponent : {rest, n}) {
    vpslld(exponent, exponent, 23);
    vmulps(dst, dst, exponent);
  }
  vandps(dst, dst, counts);
  code().L(done);
}

void X86Lanes::Exponential(const Vector& dst, const Vector& x, bool may_spoil_x) {
  const Vector rest = may_spoil_x ? x : Temporary(1);
  if (!wide_) return ExponentialWithoutMasks(dst, x, rest);
  vcmpps(Comparisons(), x, Constant(kExpVanishes), kNotLess);
  vminps(rest.Masked(Others::kZeroed), Constant(kExpOverflows), x);
  SplitPower(dst, rest);
  vscalefps(dst.Masked(Others::kZeroed), dst, Temporary(0));
}

}  // namespace ascsim
#endif
