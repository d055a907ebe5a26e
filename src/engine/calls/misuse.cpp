#include "ascsim/abi/misuse.h"

#include "engine/on_core.h"

namespace ascsim {
namespace {

Rule RuleOf(Misuse kind) {
  switch (kind) {
    case Misuse::kOutOfBounds:
      return Rule::kOutOfBounds;
    case Misuse::kTooLittleScratch:
      return Rule::kBufferOverflow;
    case Misuse::kNotOnDevice:
      return Rule::kNotOnDevice;
    case Misuse::kBadParameter:
    case Misuse::kDoubtfulParameter:
      break;
  }
  return Rule::kBadParameter;
}

}  // namespace

void ReportMisuse(Misuse kind, const char* message, const char* fix, Site site) {
  OnCore([&](Engine& engine) {
    engine.Report(RuleOf(kind), site, kNoSite, [&](Finding& finding) {
      if (kind == Misuse::kDoubtfulParameter) finding.severity = Severity::kWarning;
      finding.message = message;
      finding.fix = fix;
      finding.places = {engine.Here(site, Pipe::kV, "")};
    });
  });
}

}  // namespace ascsim
