// Warnings about calls that go on: code that only ascsim compiles, and surprises of the chip.
#pragma once

#include <cstdint>

#include "ascsim/isa/core_state.h"
#include "ascsim/isa/site.h"

namespace ascsim {

enum class Caveat : uint8_t {
  // The vendor's headers refuse these.
  kCountForTBuf,
  kFreeOfConstTensor,
  kSetValueOfConstTensor,
  kGetOfConstTBuf,
  kQueryOfConstQueue,
  kConstMask,
  kQualifiedPipePointer,
  kQualifiedWorkspacePointer,
  // The chip does not do what these seem to ask.
  kGatherRepeatsWrap,
  kSelectSetsMask,
  kCastDoesNothing,
  kNoSystemWorkspace,
  kNoDequantScale,
};

ASCSIM_EXPORT void ReportCaveat(Caveat caveat, Site site);

inline void NoteCaveat(Caveat caveat, Site site) {
  if (core_state.checking) ReportCaveat(caveat, site);
}

}  // namespace ascsim

// For functions that are global on the chip, but were once in AscendC here too. A call that names
// no namespace finds the global function beside these templates, and prefers it.
namespace ascsim_qualified_only {}

namespace AscendC {
using namespace ascsim_qualified_only;
}  // namespace AscendC
