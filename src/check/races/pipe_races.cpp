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

bool IsFlagAndPoll(const PipeAccess& a, const PipeAccess& b) {
  return a.flag && b.flag && Writes(a.use) != Writes(b.use);
}

}  // namespace

template <typename Visit>
void PipeShadow::ForEachConflict(Address begin, Address end, Use use, Visit visit) const {
  cells_.ForEach(begin, end, [&](Address first, Address last, const Cell& cell) {
    // Atomics may pass each other, and nobody cares what scratch space ends up holding.
    const bool commute = use == cell.write.use && (use == Use::kAtomic || use == Use::kScratch);
    if (!commute) visit(first, last, cell.write);
    if (!Writes(use)) return;
    for (const PipeAccess& read : cell.reads) visit(first, last, read);
  });
}

bool PipeShadow::OrderedWithoutFlags(Pipe earlier, Pipe later) const {
  if (earlier == later) return later == Pipe::kS || (later == Pipe::kV && auto_sync_);
  return auto_sync_ && (earlier == Pipe::kS || later == Pipe::kS);
}

void PipeShadow::Check(Address begin, Address end, const PipeAccess& access,
                       const PipeClock& before, const Moment& moment) {
  ForEachConflict(
      begin, end, access.use, [&](Address first, Address last, const PipeAccess& earlier) {
        if (earlier.sequence > before[earlier.pipe] &&
            !OrderedWithoutFlags(earlier.pipe, access.pipe) && !IsFlagAndPoll(earlier, access)) {
          Report(first, last, earlier, access, moment);
        }
      });
}

void PipeShadow::Record(Address begin, Address end, const PipeAccess& access) {
  if (Writes(access.use)) return cells_.Assign(begin, end, {access, {}});
  const auto slot = std::find(kVectorCorePipes.begin(), kVectorCorePipes.end(), access.pipe) -
                    kVectorCorePipes.begin();
  cells_.Update(begin, end, [&](Address, Address, Cell& cell) { cell.reads.at(slot) = access; });
}

void PipeShadow::AwaitDependencies(Address begin, Address end, Use use, PipeOrder& order) const {
  ForEachConflict(begin, end, use, [&](Address, Address, const PipeAccess& earlier) {
    if (earlier.sequence > order.Before(Pipe::kS)[earlier.pipe])
      order.ScalarAwaits(earlier.pipe, earlier.sequence);
  });
}

void PipeShadow::Report(Address begin, Address end, const PipeAccess& earlier,
                        const PipeAccess& later, const Moment& moment) {
  if (moment.step == reported_step_ && earlier.site.line == reported_line_) return;
  reported_step_ = moment.step;
  reported_line_ = earlier.site.line;
  core_.Report(Rule::kPipeRace, later.site, earlier.site, [&](Finding& finding) {
    const std::string bytes =
        core_.Describe({begin, begin, end, 0, memory_, false, false}, begin, end - begin);
    finding.moment = moment;
    finding.message =
        fmt::format("pipe {} {} {} that pipe {} may still be {}", NameOf(later.pipe),
                    VerbOf(later.use), memory_ == Memory::kGm ? "GM" : "UB", NameOf(earlier.pipe),
                    Writes(earlier.use) ? "writing" : "reading");
    finding.fix = FixFor({earlier.pipe, later.pipe}, memory_);
    finding.places = {
        core_.Here(later.site, later.pipe, fmt::format("{} {}", VerbOf(later.use), bytes)),
        core_.Here(earlier.site, earlier.pipe,
                   fmt::format("{} them earlier", VerbOf(earlier.use)))};
  });
}

}  // namespace ascsim
