// An assembler that gives each instruction once for each of several vectors. The processor overlaps
// such neighbours, where one vector's long run of dependent instructions would leave it waiting.
#pragma once

#include <xbyak/xbyak.h>

namespace ascsim {

class X86Copies {
 public:
  // A register for each copy, or one that they share.
  struct Vector {
    int first;
    int bits;
    bool shared = false;
    // With AVX-512, the result is limited to the lanes of the last comparison.
    enum class Others : uint8_t { kNone, kKept, kZeroed } others = Others::kNone;

    Vector Narrowed(int to_bits) const { return {first, to_bits, shared}; }
    Vector Masked(Others rest) const { return {first, bits, shared, rest}; }
  };
  // The copies lie `pitch` bytes apart.
  struct Place {
    Xbyak::RegExp first;
    int pitch;
  };
  struct Comparisons {};  // AVX-512's mask registers.

  X86Copies(Xbyak::CodeGenerator& code, int copies) : code_(code), copies_(copies) {}

  Xbyak::CodeGenerator& code() const { return code_; }
  int copies() const { return copies_; }

  static Xbyak::Opmask Of(Comparisons /*masks*/, int copy) { return Xbyak::Opmask(1 + copy); }
  static Xbyak::Xmm Of(const Vector& vector, int copy) {
    using Xbyak::Operand;
    const auto kind =
        vector.bits == 512 ? Operand::ZMM : (vector.bits == 256 ? Operand::YMM : Operand::XMM);
    const Xbyak::Xmm plain(vector.first + (vector.shared ? 0 : copy), kind, vector.bits);
    if (vector.others == Vector::Others::kNone) return plain;
    const Xbyak::Xmm masked = plain | Of(Comparisons(), copy);
    return vector.others == Vector::Others::kKept ? masked : masked | Xbyak::util::T_z;
  }
  static Xbyak::Address Of(const Place& place, int copy) {
    return Xbyak::util::ptr[place.first + static_cast<size_t>(copy * place.pitch)];
  }
  static uint8_t Of(int immediate, int /*copy*/) { return static_cast<uint8_t>(immediate); }

#define ASCSIM_FOR_EACH_COPY(name)                                                \
  template <typename... Operands>                                                 \
  void name(const Operands&... operands) const {                                  \
    for (int copy = 0; copy < copies_; ++copy) code_.name(Of(operands, copy)...); \
  }
  // clang-format off
  ASCSIM_FOR_EACH_COPY(vaddps) ASCSIM_FOR_EACH_COPY(vsubps) ASCSIM_FOR_EACH_COPY(vmulps)
  ASCSIM_FOR_EACH_COPY(vdivps) ASCSIM_FOR_EACH_COPY(vsqrtps) ASCSIM_FOR_EACH_COPY(vscalefps)
  ASCSIM_FOR_EACH_COPY(vfmadd213ps) ASCSIM_FOR_EACH_COPY(vfmadd231ps)
  ASCSIM_FOR_EACH_COPY(vfnmadd231ps) ASCSIM_FOR_EACH_COPY(vmaxps) ASCSIM_FOR_EACH_COPY(vminps)
  ASCSIM_FOR_EACH_COPY(vandps) ASCSIM_FOR_EACH_COPY(vorps) ASCSIM_FOR_EACH_COPY(vpaddd)
  ASCSIM_FOR_EACH_COPY(vpsubd) ASCSIM_FOR_EACH_COPY(vpslld) ASCSIM_FOR_EACH_COPY(vpsrld)
  ASCSIM_FOR_EACH_COPY(vcmpps) ASCSIM_FOR_EACH_COPY(vblendmps) ASCSIM_FOR_EACH_COPY(vblendvps)
  ASCSIM_FOR_EACH_COPY(vpmovd2m) ASCSIM_FOR_EACH_COPY(vmovaps) ASCSIM_FOR_EACH_COPY(vmovups)
  ASCSIM_FOR_EACH_COPY(vmovntps) ASCSIM_FOR_EACH_COPY(vcvtph2ps) ASCSIM_FOR_EACH_COPY(vcvtps2ph)
  ASCSIM_FOR_EACH_COPY(vcvtdq2ps) ASCSIM_FOR_EACH_COPY(vcvtps2dq) ASCSIM_FOR_EACH_COPY(vpmovzxwd)
  ASCSIM_FOR_EACH_COPY(vpmovsxbd) ASCSIM_FOR_EACH_COPY(vpmovsdb) ASCSIM_FOR_EACH_COPY(vpmovdw)
  ASCSIM_FOR_EACH_COPY(vpackusdw) ASCSIM_FOR_EACH_COPY(vpackssdw) ASCSIM_FOR_EACH_COPY(vpacksswb)
  // clang-format on
#undef ASCSIM_FOR_EACH_COPY

                                                                  private
      : Xbyak::CodeGenerator& code_;
  int copies_;
};

}  // namespace ascsim
