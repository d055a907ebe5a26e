// Turns a type that the chip lacks into one compile error that names operation, type and chip.
#pragma once

#include "ascsim/isa/operations.h"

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

template <Op op, typename T, Arch arch = kTargetArch>
constexpr void RequireSupport() {
  if constexpr (!Contains(TypesOf(op, arch), kDTypeOf<T>)) {
    static_cast<void>(sizeof(Unsupported<op, kDTypeOf<T>, arch>));
  }
}

}  // namespace ascsim
