#pragma once

#include <vector>

#include "ascsim/isa/instruction.h"

namespace ascsim {

// The user's line that holds a machine instruction, for the few places where no call can carry a
// Site. It asks addr2line, so it needs debug information; without, it gives `fallback`.
Site SiteOfInstruction(Address instruction, Site fallback);
// That line, and then those of the calls that were inlined around it.
std::vector<Site> SitesOfInstruction(Address instruction);

// Stands for an instruction's line until a finding needs that. Its `file` is no text.
inline Site SiteAt(Address instruction) { return {reinterpret_cast<const char*>(instruction), -1}; }
inline Site Resolved(Site site) {
  return site.line >= 0 ? site : SiteOfInstruction(reinterpret_cast<Address>(site.file), kNoSite);
}

}  // namespace ascsim
