#include "check/races/pipe_races.h"

#include <fmt/core.h>

namespace ascsim {
namespace {

std::string FixFor(Route route, Memory memory) {
  if (route.from == route.to)
    return fmt::format("add PipeBarrier<PIPE_{}>() between the two", NameOf(route.from));
  const char* queue = "";
  if (memory == Memory::kUb && route.from == Pipe::kMte2 && route.to == Pipe::kV) {
    queue = ", or pass the tensor through a VECIN queue";
  } else if (memory == Memory::kUb && route.from == Pipe::kV && route.to == Pipe::kMte3) {
    queue = ", or pass the tensor through a VECOUT queue";
  }
  return fmt::format(
      "add SetFlag<HardEvent::{0}>(id) and WaitFlag<HardEvent::{0}>(id) between the two{1}",
      EventName(route), queue);
}

}  // namespace

template <typename Visit>
void PipeShadow::ForEachRace(Address begin, Address end, const PipeAccess& access,
                             const PipeClock& before, Visit visit) const {
  cells_.ForEach(begin, end, [&](Address first, Address last, const Cell& cell) {
    const auto check = [&](const PipeAccess& earlier) {
      if (earlier.sequence > before[earlier.pipe] &&
          !OrderedWithoutFlags(earlier.pipe, access.pipe))
        visit(first, last, earlier);
    };
    // Atomics may pass each other, and nobody cares what scratch space ends up holding.
    const Use use = access.use;
    if (use != cell.write.use || (use != Use::kAtomic && use != Use::kScratch)) check(cell.write);
    if (!Writes(use)) return;
    for (const PipeAccess& read : cell.reads) check(read);
  });
}

void PipeShadow::Check(Address begin, Address end, const PipeAccess& access,
                       const PipeClock& before, const Moment& moment) {
  ForEachRace(begin, end, access, before,
              [&](Address first, Address last, const PipeAccess& earlier) {
                Report(first, last, earlier, access, moment);
              });
}

bool PipeShadow::MayRace(Address begin, Address end, const PipeAccess& access,
                         const PipeClock& before) const {
  bool found = false;
  ForEachRace(begin, end, access, before,
              [&](Address, Address, const PipeAccess&) { found = true; });
  return found;
}

void PipeShadow::Record(Address begin, Address end, const PipeAccess& access) {
  if (Writes(access.use)) return cells_.Assign(begin, end, {access, {}});
  if (!Keeps(access)) return;
  const size_t slot = std::find(readers_.begin(), readers_.end(), access.pipe) - readers_.begin();
  if (slot == readers_.size()) readers_.push_back(access.pipe);
  cells_.Update(begin, end, [&](Address, Address, Cell& cell) { cell.reads.at(slot) = access; });
}

void PipeShadow::Report(Address begin, Address end, const PipeAccess& earlier,
                        const PipeAccess& later, const Moment& moment) {
  // Once a tensor has run over its buffer, it races with whatever lies there.
  if (memory_ != Memory::kGm && core_.memories.overrun) return;
  if (moment.step == reported_step_ && earlier.site.line == reported_line_) return;
  reported_step_ = moment.step;
  reported_line_ = earlier.site.line;
  const auto describe = [&](Finding& finding) {
    const std::string bytes =
        core_.Describe({begin, begin, end, 0, memory_, false, false}, begin, end - begin);
    finding.moment = moment;
    finding.message = fmt::format("pipe {} {} {} that pipe {} may still be {}", NameOf(later.pipe),
                                  VerbOf(later.use), NameOf(memory_), NameOf(earlier.pipe),
                                  Writes(earlier.use) ? "writing" : "reading");
    const Route route{earlier.pipe, later.pipe};
    finding.fix = memory_ != Memory::kGm && Writes(earlier.use)
                      ? core_.buffers.AdviseOnRace(begin, route)
                      : "";
    if (finding.fix.empty()) finding.fix = FixFor(route, memory_);
    if ((earlier.raw || later.raw) && core_.auto_sync()) {
      finding.severity = Severity::kWarning;
      finding.message += "; the compiler is not known to order a raw pointer's accesses";
    }
    finding.places = {
        core_.Here(later.site, later.pipe, fmt::format("{} {}", VerbOf(later.use), bytes)),
        core_.Here(earlier.site, earlier.pipe,
                   fmt::format("{} them earlier", VerbOf(earlier.use)))};
  };
  const auto& [flag, look] =
      Writes(later.use) ? std::tie(later, earlier) : std::tie(earlier, later);
  if (flag.role != Role::kFlag || look.role != Role::kLook)
    return core_.Report(Rule::kPipeRace, later.site, earlier.site, describe);
  for (RaceUnlessPolled& known : undecided) {
    const std::vector<Place>& places = known.finding.places;
    if (places[0].line == later.site.line && places[1].line == earlier.site.line) {
      ++known.finding.count;
      return;
    }
  }
  undecided.push_back({{Rule::kPipeRace, "", "", {}}, look.site, begin});
  describe(undecided.back().finding);
}

}  // namespace ascsim
