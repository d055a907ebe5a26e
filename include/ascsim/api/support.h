// Turns a type that the chip lacks into one compile error that names operation, type and chip, or
// into a warning and a finding where the vendor's compiler lets it through.
#pragma once

#include "ascsim/abi/misuse.h"
#include "ascsim/api/availability.h"
#include "ascsim/api/missing_type.h"

namespace ascsim {

template <Op op, DType type, Arch arch>
struct Unsupported;

// A static_assert's message must be a literal, hence one per operation and type.
#define ASCSIM_REFUSE_TYPE(id, Type, type_name, bits, name) \
  static_assert(type != DType::id, #name " does not support " type_name " on " ASCSIM_CHIP_LABEL);
#define ASCSIM_OP(name, ...)                          \
  template <DType type, Arch arch>                    \
  struct Unsupported<Op::k##name, type, arch> {       \
    ASCSIM_ELEMENT_TYPES(ASCSIM_REFUSE_TYPE, name)    \
    ASCSIM_REFUSE_TYPE(kOther, , "this type", , name) \
  };
#include "ascsim/isa/operations.def"
#undef ASCSIM_OP
#undef ASCSIM_REFUSE_TYPE

template <Op op, DType source, DType type, Arch arch>
struct UnsupportedPair {
  static_assert(source == type,
                "for this source type, the operation needs a destination of the same type "
                "on " ASCSIM_CHIP_LABEL);
};

#define ASCSIM_REFUSE_PAIR(id, Type, type_name, bits, prefix) \
  static_assert(type != DType::id, prefix type_name " on " ASCSIM_CHIP_LABEL);
#define ASCSIM_CONVERSION(name, Source)                                                    \
  template <DType type, Arch arch>                                                         \
  struct UnsupportedPair<Op::k##name, kDTypeOf<Source>, type, arch> {                      \
    ASCSIM_ELEMENT_TYPES(ASCSIM_REFUSE_PAIR, #name " does not support " #Source " to ")    \
    ASCSIM_REFUSE_PAIR(kOther, , "this type", , #name " does not support " #Source " to ") \
  };
using AscendC::int4b_t;
#include "ascsim/isa/conversions.def"
#undef ASCSIM_CONVERSION
#undef ASCSIM_REFUSE_PAIR

template <Op op, typename T, Arch arch = kTargetArch>
constexpr void RequireSupport() {
  if constexpr (!Contains(ArchitectureOf(arch).TypesOf(op), kDTypeOf<T>)) {
    static_cast<void>(sizeof(Unsupported<op, kDTypeOf<T>, arch>));
  }
}

template <Op op, typename Dst, typename Src, Arch arch = kTargetArch>
constexpr void RequirePair() {
  if constexpr (!Contains(ArchitectureOf(arch).TypesOf(op), kDTypeOf<Src>)) {
    RequireSupport<op, Src, arch>();
  } else if constexpr (ArchitectureOf(arch).RoundModesOf(op, kDTypeOf<Src>, kDTypeOf<Dst>) == 0) {
    static_cast<void>(sizeof(UnsupportedPair<op, kDTypeOf<Src>, kDTypeOf<Dst>, arch>));
  }
}

template <Op op, typename Src, typename Dst = Src, Arch arch = kTargetArch>
inline constexpr bool kSupports = op == Op::kCast
                                      ? ArchitectureOf(arch).RoundModesOf(op, kDTypeOf<Src>,
                                                                          kDTypeOf<Dst>) != 0
                                      : Contains(ArchitectureOf(arch).TypesOf(op), kDTypeOf<Src>);

// For the operations whose types the vendor checks only when they run. False, after a report, if
// the call must be skipped. A chip that has no such operation at all still refuses it.
template <Op op, typename Src, typename Dst = Src, Arch arch = kTargetArch>
bool Admit([[maybe_unused]] Site site) {
  if constexpr (ArchitectureOf(arch).TypesOf(op) == 0) {
    RequireSupport<op, Src, arch>();
  } else if constexpr (!kSupports<op, Src, Dst, arch>) {
    WarnOfMissingType<op, Src, Dst>();
    ReportMissingType(op, kDTypeOf<Src>, kDTypeOf<Dst>, ASCSIM_CHIP_LABEL, site);
  }
  return kSupports<op, Src, Dst, arch>;
}

}  // namespace ascsim
