#include "machine/memory/sized_parts.h"

#include <fmt/core.h>

namespace ascsim {

void WarnOfPartOverrun(const Core& core, const Touch& touch) {
  core.Report(Rule::kOutOfBounds, touch.site, touch.site, [&](Finding& finding) {
    const View& view = touch.view;
    const char* verb = Writes(touch.use) ? "writes" : "reads";
    finding.severity = Severity::kWarning;
    finding.message = fmt::format(
        "{} {} {} bytes past the size that its tensor was given; the chip allows that inside a "
        "TBuf, so it is only inferred to be a mistake",
        touch.call, verb, touch.first + touch.bytes - view.EndOfPart());
    finding.fix = "give Get or GetWithOffset the full size, and move the tensors that follow it";
    finding.places = {core.Here(
        touch.site, touch.pipe,
        fmt::format("{} {}, where the tensor ends before byte {}", verb,
                    core.Describe(view, touch.first, touch.bytes), view.EndOfPart() - view.begin))};
  });
}

}  // namespace ascsim
