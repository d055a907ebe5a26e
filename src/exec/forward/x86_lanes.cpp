#ifdef __x86_64__
#include "exec/forward/x86_lanes.h"

#include "exec/simd/exponential.h"

namespace ascsim {
namespace {

constexpr size_t kMostCodeBytes = 32 << 10;
constexpr size_t kSpareRegisters = 16;  // What AVX-512 adds.
constexpr uint8_t kToNearest = 0;

}  // namespace

X86Lanes::X86Lanes(uint32_t lanes)
    : CodeGenerator(kMostCodeBytes, Xbyak::DontSetProtectRWE), wide_(lanes == 16) {
  setDefaultJmpNEAR(true);
}

bool X86Lanes::Holds(DType type) {
  return type == DType::kFloat || type == DType::kHalf || type == DType::kBfloat16 ||
         type == DType::kInt8;
}

X86Lanes::Vector X86Lanes::Register(int index) const {
  return Vector(index, wide_ ? Source::ZMM : Source::YMM, wide_ ? 512 : 256);
}

X86Lanes::Vector X86Lanes::HalfOf(const Vector& vector) {
  return Vector(vector.getIdx(), vector.isZMM() ? Source::YMM : Source::XMM,
                static_cast<int>(vector.getBit() / 2));
}

const X86Lanes::Source& X86Lanes::PlaceOf(size_t invariant) const {
  if (wide_ && invariant < kSpareRegisters) return invariants_[invariant].in_register;
  return invariants_[invariant].on_stack;
}

const X86Lanes::Source& X86Lanes::Add(int64_t bits, std::function<void(const Vector&)> set) {
  const size_t index = invariants_.size();
  invariants_.push_back({bits, std::move(set),
                         Register(static_cast<int>(kSpareRegisters + index % kSpareRegisters)),
                         ptr[rsp + InvariantBytes()]});
  return PlaceOf(index);
}

uint32_t X86Lanes::InvariantBytes() const { return invariants_.size() * Register(0).getBit() / 8; }

const X86Lanes::Source& X86Lanes::Bits(uint32_t bits) {
  for (size_t i = 0; i < invariants_.size(); ++i) {
    if (invariants_[i].bits == bits) return PlaceOf(i);
  }
  return Add(bits, [this, bits](const Vector& dst) {
    mov(eax, bits);
    vmovd(xmm0, eax);
    vpbroadcastd(dst, xmm0);
  });
}

const X86Lanes::Source& X86Lanes::Scalar(DType type, const Xbyak::RegExp& place) {
  return Add(-1, [this, type, place](const Vector& dst) {
    vmovd(xmm0, ptr[place]);
    if (type == DType::kHalf) vcvtph2ps(xmm0, xmm0);
    vpbroadcastd(dst, xmm0);
  });
}

void X86Lanes::EmitInvariants() {
  for (size_t i = 0; i < invariants_.size(); ++i) {
    const Invariant& invariant = invariants_[i];
    invariant.set(PlaceOf(i).isMEM() ? Register(0) : invariant.in_register);
    if (PlaceOf(i).isMEM()) vmovaps(invariant.on_stack, Register(0));
  }
}

void X86Lanes::Choose(const Vector& dst, Comparison comparison, const Vector& a, const Source& b,
                      const Source& then) {
  if (wide_) {
    vcmpps(k1, a, b, comparison);
    vblendmps(dst | k1, dst, then);
  } else {
    vcmpps(Temporary(3), a, b, comparison);
    vblendvps(dst, dst, then, Temporary(3));
  }
}

void X86Lanes::Load(DType type, const Vector& dst, const Xbyak::Address& from) {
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

void X86Lanes::NarrowToBfloat16(const Vector& lanes) {
  const Vector bits = Temporary(0);
  vpsrld(bits, lanes, 16);
  vandps(bits, bits, Bits(1));
  vpaddd(bits, bits, Bits(0x7FFF));
  vpaddd(bits, bits, lanes);
  vorps(Temporary(1), lanes, Bits(0x400000));
  Choose(bits, kUnordered, lanes, lanes, Temporary(1));
  vpsrld(bits, bits, 16);
}

void X86Lanes::NarrowToInt8(const Vector& lanes) {
  const Vector whole = Temporary(0);
  vmaxps(whole, lanes, Constant(INT8_MIN));
  vminps(whole, whole, Constant(INT8_MAX));
  Choose(whole, kUnordered, lanes, lanes, Constant(0));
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
    NarrowToInt8(lanes);
    vcvtdq2ps(lanes, Temporary(0));
  }
}

void X86Lanes::StorePacked(const Xbyak::Address& to, const Vector& packed, bool stream) {
  stream ? vmovntps(to, packed) : vmovups(to, packed);
}

void X86Lanes::Store(DType type, const Xbyak::Address& to, const Vector& lanes, bool stream) {
  if (type == DType::kFloat) return StorePacked(to, lanes, stream);
  const Vector words = Temporary(0);
  if (type == DType::kHalf) {
    vcvtps2ph(HalfOf(words), lanes, kToNearest);
    return StorePacked(to, HalfOf(words), stream);
  }
  type == DType::kInt8 ? NarrowToInt8(lanes) : NarrowToBfloat16(lanes);
  const Xbyak::Xmm low(words.getIdx());
  if (wide_) {
    type == DType::kInt8 ? vpmovdb(low, words) : vpmovdw(HalfOf(words), words);
    return StorePacked(to, type == DType::kInt8 ? low : HalfOf(words), stream);
  }
  const Xbyak::Xmm high(Temporary(1).getIdx());
  vextracti128(high, Xbyak::Ymm(words.getIdx()), 1);
  if (type == DType::kBfloat16) {
    vpackusdw(low, low, high);
    return StorePacked(to, low, stream);
  }
  vpackssdw(low, low, high);
  vpacksswb(low, low, low);
  vmovq(r9, low);
  stream ? movnti(to, r9) : mov(to, r9);
}

void X86Lanes::Extreme(bool larger, const Vector& dst, const Vector& a, const Source& b) {
  vmovaps(dst, b);
  Choose(dst, larger ? kGreater : kLess, a, b, a);
  Choose(dst, kUnordered, a, a, a);
  larger ? vandps(Temporary(0), a, b) : vorps(Temporary(0), a, b);
  Choose(dst, kEqual, a, b, Temporary(0));
}

void X86Lanes::Rectify(const Vector& lanes) {
  Choose(lanes, kAtMost, lanes, Constant(0), Constant(0));
}

void X86Lanes::Leak(const Vector& dst, const Vector& a, const Source& slope) {
  vmulps(dst, a, slope);
  if (wide_) {
    vpmovd2m(k1, a);
    vblendmps(dst | k1, a, dst);
  } else {
    vblendvps(dst, a, dst, a);
  }
}

void X86Lanes::Reciprocal(const Vector& dst, const Vector& a) {
  vmovaps(Temporary(0), Constant(1));
  vdivps(dst, Temporary(0), a);
}

void X86Lanes::SplitPower(const Vector& dst, const Vector& x) {
  const Vector rounded = Temporary(0);
  const Vector n = Temporary(1);
  const Vector rest = Temporary(2);
  vmovaps(rounded, Constant(kRounder));
  vfmadd231ps(rounded, x, Constant(kLog2E));
  vsubps(n, rounded, Constant(kRounder));
  vmovaps(rest, x);
  vfnmadd231ps(rest, n, Constant(kLn2High));
  vfnmadd231ps(rest, n, Constant(kLn2Low));
  vmovaps(dst, Constant(kExpSeries.back()));
  for (auto term = kExpSeries.rbegin() + 1; term != kExpSeries.rend(); ++term)
    vfmadd213ps(dst, rest, Constant(*term));
}

void X86Lanes::Exponential(const Vector& dst, const Vector& x) {
  Xbyak::Label extreme;
  Xbyak::Label done;
  if (!wide_) {
    Absolute(dst, x);
    vcmpps(dst, dst, Constant(kExpIsNormalWithin), kLess);
    vmovmskps(eax, dst);
    cmp(eax, 0xFF);
    jne(extreme);
    SplitPower(dst, x);
    vpslld(Temporary(0), Temporary(0), 23);
    vpaddd(dst, dst, Temporary(0));
    jmp(done);
  }
  L(extreme);
  vmovaps(dst, Constant(kExpOverflows));
  vminps(dst, dst, x);
  Choose(dst, kLess, x, Constant(kExpVanishes), Constant(0));
  SplitPower(dst, dst);
  if (wide_) {
    knotw(k1, k1);
    vscalefps(dst | k1 | T_z, dst, Temporary(1));
  } else {
    const Vector first = Temporary(0);
    const Vector second = Temporary(1);
    vaddps(second, second, Constant(kTwoBiases));
    vpsrld(first, second, 1);
    vpsubd(second, second, first);
    for (const Vector& exponent : {first, second}) {
      vpslld(exponent, exponent, 23);
      vmulps(dst, dst, exponent);
    }
    Choose(dst, kLess, x, Constant(kExpVanishes), Constant(0));
  }
  L(done);
}

}  // namespace ascsim
#endif
