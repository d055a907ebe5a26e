// Emits AVX2 or AVX-512 for float lanes. Each function is the twin of one in exec/simd/.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "ascsim/isa/types.h"
#include "exec/forward/chain/x86_copies.h"

namespace ascsim {

// A destination is none of the sources, unless the function has only one vector.
class X86Lanes : public X86Copies {
 public:
  // The numbers that the code loads, by their bits. They are still to be placed at their labels.
  using Constants = std::map<uint32_t, Xbyak::Label>;

  X86Lanes(Xbyak::CodeGenerator& code, Constants& constants, uint32_t lanes, int copies)
      : X86Copies(code, copies), constants_(constants), wide_(lanes == 16) {}

  static bool Holds(DType type);
  // Results and temporaries take whole sets of registers, one for each copy. A bit for each set.
  uint32_t AllSets() const { return (1U << ((wide_ ? 32 : 16) - kShared) / copies()) - 1; }
  Vector Set(int index) {
    first_free_ = std::max(first_free_, kShared + (index + 1) * copies());
    return {kShared + index * copies(), bits()};
  }
  // The sets that the next functions may spoil.
  void Lend(uint32_t sets) { spare_ = sets; }
  bool ran_out() const { return ran_out_; }

  // Each is loaded into a register that the copies share, and lasts until the next but one.
  Vector Constant(float value) { return Bits(__builtin_bit_cast(uint32_t, value)); }
  Vector Scalar(DType type, int offset);  // From rdi.
  // Loads those that have been asked for so far into registers that no set has needed, as far as
  // they go. They are not loaded again.
  void KeepNumbers();

  void Load(DType type, const Vector& dst, const Place& from);
  // Every vector gets the same block. False if they are shorter than that.
  bool LoadBlock(DType type, const Vector& dst, const Xbyak::RegExp& from);
  void Store(DType type, const Place& to, const Vector& lanes, bool stream);
  // For two copies or four.
  void StoreSumsOfFour(const Xbyak::RegExp& to, const Vector& lanes);
  // To the values that the type has.
  void Round(DType type, const Vector& lanes);

  void Extreme(bool larger, const Vector& dst, const Vector& a, const Vector& b);
  void Rectify(const Vector& lanes);
  void Leak(const Vector& dst, const Vector& a, const Vector& slope);
  void Absolute(const Vector& dst, const Vector& a) { vandps(dst, a, Bits(INT32_MAX)); }
  void Exponential(const Vector& dst, const Vector& x, bool may_spoil_x);

 private:
  enum Comparison : uint8_t {
    kEqual = 0,
    kUnordered = 3,
    kOrdered = 7,
    kLess = 17,
    kAtMost = 18,
    kNotLess = 21,
    kGreater = 30,
  };
  // What all copies share.
  struct Number {
    enum Kind : uint8_t { kConstant, kFloatScalar, kHalfScalar, kOrderOfQuads } kind;
    uint32_t which;   // Its bits, or its offset.
    int kept_in = 0;  // A register, unless it is 0.
  };
  static constexpr int kShared = 2;

  Vector Temporary(int index);
  Vector NextShared();
  int bits() const { return wide_ ? 512 : 256; }
  Vector Bits(uint32_t bits) { return Shared({Number::kConstant, bits}); }
  Vector Shared(Number number);
  void Load(const Vector& shared, Number number);
  // Where `a` and `b` compare so, `dst` takes `then`. With AVX2 it spoils temporary 1.
  void Choose(const Vector& dst, Comparison comparison, const Vector& a, const Vector& b,
              const Vector& then);
  // These leave 32-bit integers in the first temporary.
  void NarrowToBfloat16(const Vector& lanes);
  void NarrowToInt8(const Vector& lanes, bool clamps_below);
  // Packing and shuffling work within 128 bits. This puts their results, from four vectors, in
  // order.
  void PutQuadsInOrder(const Vector& words);
  // Four copies of those, as one vector of bytes.
  void StoreBytesTogether(const Place& to, bool stream);
  void StorePacked(const Place& to, const Vector& packed, bool stream);
  // Leaves the fraction in `dst`, and the whole exponent in temporary 0. It spoils x.
  void SplitPower(const Vector& dst, const Vector& x);
  void ExponentialWithoutMasks(const Vector& dst, const Vector& x, const Vector& rest);

  Constants& constants_;
  bool wide_;
  std::vector<Number> numbers_;
  int first_free_ = kShared;
  int shared_loads_ = 0;
  uint32_t spare_ = 0;
  bool ran_out_ = false;
};

}  // namespace ascsim
