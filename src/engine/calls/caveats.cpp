// The entry point of ascsim/abi/caveats.h.
#include "ascsim/abi/caveats.h"

#include "engine/on_core.h"

namespace ascsim {
namespace {

struct Wording {
  Rule rule;
  const char* message;
  const char* fix;
  Severity severity = Severity::kWarning;
};

Wording WordingOf(Caveat caveat) {
  constexpr Rule kRefused = Rule::kNotOnDevice;
  switch (caveat) {
    case Caveat::kCountForTBuf:
      return {kRefused, "the vendor's headers refuse a number of buffers for a TBuf",
              "write InitBuffer(buffer, bytes), or use a TQue"};
    case Caveat::kFreeOfConstTensor:
      return {kRefused, "the vendor's headers refuse FreeTensor of a const or temporary tensor",
              "keep the tensor in a LocalTensor variable that is not const, and free that"};
    case Caveat::kSetValueOfConstTensor:
      return {kRefused, "the vendor's headers refuse SetValue on a const GlobalTensor",
              "drop the const from the tensor, or from the function that holds the call"};
    case Caveat::kGetOfConstTBuf:
      return {kRefused, "the vendor's headers refuse Get and GetWithOffset on a const TBuf",
              "drop the const from the TBuf, or from the function that holds the call"};
    case Caveat::kQueryOfConstQueue:
      return {kRefused, "the vendor's headers refuse this query on a const queue",
              "drop the const from the queue, or from the function that holds the call"};
    case Caveat::kConstMask:
      return {kRefused, "the vendor's headers refuse a const array as this call's mask",
              "declare it as uint64_t mask[2], without const"};
    case Caveat::kQualifiedPipePointer:
      return {kRefused, "the vendor's GetTPipePtr is not in namespace AscendC",
              "write GetTPipePtr(), with no namespace"};
    case Caveat::kQualifiedWorkspacePointer:
      return {kRefused, "the vendor's GetSysWorkSpacePtr is not in namespace AscendC",
              "write GetSysWorkSpacePtr(), with no namespace"};
    case Caveat::kGatherRepeatsWrap:
      return {Rule::kBadParameter,
              "this count takes more than 255 repeats, so Gather skips most of it; the reference "
              "names no such limit, which is inferred from the vendor's sources",
              "gather at most 255 repeats of 256 bytes in one call"};
    case Caveat::kSelectSetsMask:
      return {Rule::kBadParameter,
              "Select ignores isSetMask = false, so its placeholder mask selects no lane",
              "pass the real mask, or use the form of Select that takes no mask"};
    case Caveat::kCastDoesNothing:
      return {Rule::kBadParameter,
              "Cast from float to int64_t does nothing on this chip; the reference lists the pair, "
              "so this is inferred from the vendor's sources",
              "cast to int32_t"};
    case Caveat::kNoSystemWorkspace:
      return {Rule::kStaleState,
              "GetUserWorkspace gives a wild pointer, since the system's workspace was never set; "
              "that it ignores its argument is inferred from the vendor's sources",
              "call SetSysWorkspace(workspace) first, or build with HAVE_WORKSPACE"};
    case Caveat::kNoDequantScale:
      break;
  }
  return {Rule::kStaleState, "this call multiplies by a scale that the kernel never set",
          "call SetDeqScale first; without it, the scale is whatever the last kernel left",
          Severity::kError};
}

}  // namespace

void ReportCaveat(Caveat caveat, Site site) {
  OnCore([&](Engine& engine) {
    const Wording wording = WordingOf(caveat);
    // One line can have several.
    const Site kind{"", static_cast<int>(caveat) + 1};
    engine.Report(wording.rule, site, kind, [&](Finding& finding) {
      finding.severity = wording.severity;
      finding.message = wording.message;
      finding.fix = wording.fix;
      finding.places = {engine.Here(site, Pipe::kS, "")};
    });
  });
}

}  // namespace ascsim
