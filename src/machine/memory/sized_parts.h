// Tensors that were given a size inside a TBuf, by Get(size) or GetWithOffset.
#pragma once

#include "machine/memory/validate.h"

namespace ascsim {

void WarnOfPartOverrun(const Core& core, const Touch& touch);

// Leaving the TBuf as well is for RejectBounds to report.
inline void CheckSizedPart(const Core& core, const Touch& touch) {
  const View& view = touch.view;
  if (view.IsSizedPart() && touch.first + touch.bytes > view.EndOfPart() &&
      view.Holds(touch.first, touch.bytes))
    WarnOfPartOverrun(core, touch);
}

inline void CheckSizedParts(const Core& core, const Instruction& instruction,
                            const Footprint& footprint) {
  for (const Span& span : footprint.spans) {
    const Operand& operand = instruction.operands[span.operand];
    if (!operand.view.IsSizedPart()) continue;
    CheckSizedPart(core, {operand.view, span.address, span.Extent(), operand.use, instruction.pipe,
                          instruction.site, instruction.Name()});
  }
}

}  // namespace ascsim
