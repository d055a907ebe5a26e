// The checks that are always on, so that a faulty kernel can never corrupt the host.
#pragma once

#include "ascsim/abi/short_calls.h"
#include "machine/core.h"
#include "machine/lanes.h"
#include "support/short_ways.h"

namespace ascsim {

// A range of bytes that something is about to touch.
struct Touch {
  const View& view;
  Address first;
  uint64_t bytes;
  Use use;
  Pipe pipe;
  Site site;
  const char* call;
};

// Throws a Fault, unless the bytes are outside their buffer but inside its memory, where the chip
// goes on.
void RejectBounds(Core& core, const Touch& touch);
[[noreturn]] void RejectAlignment(Core& core, const Instruction& instruction, int operand);
[[noreturn]] void RejectPath(const Core& core, const Instruction& copy);
// For a raw access that has trapped at the address.
Finding ExplainWildPointer(const Core& core, Address address, Site site);

inline bool IsAligned(const Operand& operand) {
  return (operand.view.address & (operand.alignment - 1U)) == 0;
}

// Listed operands are left to ValidateListed.
[[gnu::always_inline]] inline void Validate(Core& core, const Instruction& instruction,
                                            Outlines& outlines) {
  for (int i = 0; i < instruction.operand_count; ++i) {
    const Operand& operand = instruction.operands[i];
    const View& view = operand.view;
    if (!IsAligned(operand)) RejectAlignment(core, instruction, i);
    if (operand.walk == Walk::kListed) {
      outlines[i] = {view.begin, view.end - view.begin, 0, 0, 0};
      continue;
    }
    const uint64_t extent = (outlines[i] = SpanOf(instruction.lanes, operand)).Extent();
    if (!view.Holds(view.address, extent) && extent != 0) {
      RejectBounds(core, {view, view.address, extent, operand.use, instruction.pipe,
                          instruction.site, instruction.Name()});
    }
  }
}

void ValidateListed(Core& core, const Instruction& instruction, const Footprint& footprint);

}  // namespace ascsim
