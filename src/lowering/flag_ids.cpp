#include "lowering/flag_ids.h"

#include <fmt/core.h>

#include "engine/on_core.h"

namespace ascsim {
namespace {

// True the first time that the task asks.
bool IsNew(Engine& engine, uint64_t what, int id) {
  return engine.rounds.Next(ChannelOf(what, Topic::kCoreFlag, id)) == 0;
}

}  // namespace

void UseFlagIds(FlagUser user, int first, int last, Site site) {
  constexpr uint64_t kAnyUser = 1;  // Scope 0 holds the flags themselves.
  OnCore([&](Engine& engine) {
    for (int id = first; id <= last && engine.checking(); ++id) {
      if (!IsNew(engine, kAnyUser + 1 + static_cast<uint64_t>(user), id) ||
          IsNew(engine, kAnyUser, id))
        continue;
      engine.Report(Rule::kEventMismatch, site, kNoSite, [&](Finding& finding) {
        finding.severity = Severity::kWarning;
        finding.message = fmt::format(
            "flag {} between cores is used by the kernel and by {}, so a wait may take the other's "
            "count",
            id, id >= kFirstSyncAllFlag ? "SyncAll" : "Matmul");
        finding.fix = "choose another id: N Matmul objects use 0 to 2N - 1, and SyncAll 11 to 14";
        finding.places = {engine.Here(site, Pipe::kS, "")};
      });
    }
  });
}

}  // namespace ascsim
