// The runtime's entry point for Cast.
#pragma once

#include "ascsim/isa/conversions.h"
#include "ascsim/isa/core_state.h"
#include "ascsim/isa/site.h"

namespace ascsim {

// Reports a bad-parameter finding that lists the modes that the pair of types takes.
ASCSIM_EXPORT void ReportRoundMode(DType source, DType destination, AscendC::RoundMode mode,
                                   Site site);

}  // namespace ascsim
