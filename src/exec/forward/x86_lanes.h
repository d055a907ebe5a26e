// Emits AVX2 or AVX-512 for float lanes. Each function is the twin of one in exec/simd/.
#pragma once

#include <xbyak/xbyak.h>

#include <deque>
#include <functional>

#include "ascsim/isa/types.h"

namespace ascsim {

// A destination is none of the sources, unless the function has only one vector.
class X86Lanes : public Xbyak::CodeGenerator {
 public:
  using Vector = Xbyak::Xmm;  // Of any width.
  using Source = Xbyak::Operand;

  // Registers from 0 up to this hold the steps' results.
  static constexpr int kResultRegisters = 12;

  explicit X86Lanes(uint32_t lanes);

  static bool Holds(DType type);
  Vector Register(int index) const;

  // These stay the same in every turn. They are set up by the code that EmitInvariants adds, in
  // registers where there are enough, and otherwise in InvariantBytes() from the stack pointer.
  const Source& Constant(float value) { return Bits(__builtin_bit_cast(uint32_t, value)); }
  const Source& Scalar(DType type, const Xbyak::RegExp& place);
  void EmitInvariants();
  uint32_t InvariantBytes() const;

  void Load(DType type, const Vector& dst, const Xbyak::Address& from);
  void Store(DType type, const Xbyak::Address& to, const Vector& lanes, bool stream);
  // To the values that the type has.
  void Round(DType type, const Vector& lanes);

  void Extreme(bool larger, const Vector& dst, const Vector& a, const Source& b);
  void Rectify(const Vector& lanes);
  void Leak(const Vector& dst, const Vector& a, const Source& slope);
  void Absolute(const Vector& dst, const Vector& a) { vandps(dst, a, Bits(INT32_MAX)); }
  void Reciprocal(const Vector& dst, const Vector& a);
  void Exponential(const Vector& dst, const Vector& x);

 private:
  enum Comparison : uint8_t { kEqual = 0, kUnordered = 3, kLess = 17, kAtMost = 18, kGreater = 30 };

  struct Invariant {
    int64_t bits;  // -1 for a scalar.
    std::function<void(const Vector&)> set;
    Vector in_register;
    Xbyak::Address on_stack;
  };

  const Source& Bits(uint32_t bits);
  const Source& Add(int64_t bits, std::function<void(const Vector&)> set);
  const Source& PlaceOf(size_t invariant) const;
  Vector Temporary(int index) const { return Register(kResultRegisters + index); }
  static Vector HalfOf(const Vector& vector);
  // Where `a` and `b` compare so, `dst` takes `then`. It spoils the last temporary.
  void Choose(const Vector& dst, Comparison comparison, const Vector& a, const Source& b,
              const Source& then);
  // These leave 32-bit integers in the first temporary.
  void NarrowToBfloat16(const Vector& lanes);
  void NarrowToInt8(const Vector& lanes);
  void StorePacked(const Xbyak::Address& to, const Vector& packed, bool stream);
  // Leaves the fraction in `dst`, and the rounded and the whole exponent in temporaries 0 and 1.
  void SplitPower(const Vector& dst, const Vector& x);

  bool wide_;
  std::deque<Invariant> invariants_;
};

}  // namespace ascsim
