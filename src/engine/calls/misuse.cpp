#include "ascsim/abi/misuse.h"

#include <fmt/format.h>

#include <string>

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

void ReportMissingType(Op op, DType source, DType destination, const char* chip, Site site) {
  const std::string message =
      fmt::format("{} does not support {}{} on {}", InfoOf(op).name, NameOf(source),
                  op == Op::kCast ? std::string(" to ") + NameOf(destination) : "", chip);
  ReportMisuse(Misuse::kNotOnDevice, message.c_str(),
               "use a type that docs/api.md lists for this chip; the call was skipped", site);
}

}  // namespace ascsim
