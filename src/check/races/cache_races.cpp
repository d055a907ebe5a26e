#include "check/races/cache_races.h"

#include <fmt/core.h>

#include "machine/visibility/visibility.h"

namespace ascsim {
namespace {

void Report(const Core& core, const char* message, Address line, const PipeAccess& later,
            const PipeAccess& earlier) {
  core.Report(Rule::kPipeRace, later.site, earlier.site, [&](Finding& finding) {
    const std::string bytes = core.Describe(core.launch().memory.ViewAt(line), line, kLineBytes);
    finding.message = message;
    finding.fix =
        "call DataCacheCleanAndInvalid on the line between the two, or move this data by copies "
        "alone";
    finding.places = {core.Here(later.site, later.pipe,
                                fmt::format("{} in the line at {}", VerbOf(later.use), bytes)),
                      core.Here(earlier.site, earlier.pipe,
                                fmt::format("{} in it earlier", VerbOf(earlier.use)))};
  });
}

}  // namespace

void CheckPastCache(const Core& core, const Span& span, const PipeAccess& work) {
  core.visibility().cache().ForEachIn(span, [&](const CacheLine& line, uint64_t bytes) {
    if ((line.dirty & (Writes(work.use) ? ~uint64_t{0} : bytes)) == 0) return;
    Report(core,
           Writes(work.use) ? "GM is written under a dirty cache line, whose write-back undoes that"
                            : "GM is read while a scalar store to it is still in the data cache",
           line.address, work, {line.stored_at, 1, Pipe::kS, Use::kWrite});
  });
}

void CheckCached(const Core& core, const CacheLine& line, const ScalarAccess& access) {
  const bool stores = Writes(access.use);
  if ((line.outdated & (stores ? ~uint64_t{0} : LineMask(line.address, access) & ~line.dirty)) == 0)
    return;
  Report(
      core,
      stores
          ? "a scalar store dirties a stale cache line, whose write-back undoes an earlier copy"
          : "a scalar read gets a stale value: the data cache does not see the core's own copies",
      line.address, {access.site, 1, Pipe::kS, access.use},
      {line.outdated_at, 1, line.outdated_by, Use::kWrite});
}

void CheckLeftDirty(const Core& core, const CacheLine& line) {
  if (core.launch().kernel.dcache_flush) return;
  core.Report(Rule::kHostRace, line.stored_at, kNoSite, [&](Finding& finding) {
    finding.message =
        "a scalar store is still in the data cache when the kernel ends, so it may never reach GM";
    finding.fix = "call DataCacheCleanAndInvalid after it, or drop --cce-no-dcache-flush";
    finding.places = {core.Here(line.stored_at, Pipe::kS, "writes it")};
  });
}

}  // namespace ascsim
