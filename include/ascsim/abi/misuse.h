// The runtime's entry point for findings whose wording the caller supplies. The kernel goes on.
#pragma once

#include <cstdint>

#include "ascsim/isa/core_state.h"
#include "ascsim/isa/instruction.h"
#include "ascsim/isa/site.h"

namespace ascsim {

enum class Misuse : uint8_t {
  kBadParameter,
  kDoubtfulParameter,  // Against the reference, but likely to work: a warning.
  kOutOfBounds,
  kTooLittleScratch,
  kNotOnDevice,
};

ASCSIM_EXPORT void ReportMisuse(Misuse kind, const char* message, const char* fix, Site site);

// The kernel has reached an operation on a type that its chip lacks. Only Cast has two types.
ASCSIM_EXPORT void ReportMissingType(Op op, DType source, DType destination, const char* chip,
                                     Site site);

}  // namespace ascsim
