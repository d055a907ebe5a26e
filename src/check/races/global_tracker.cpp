#include "check/races/global_tracker.h"

#include <iterator>

#include "check/races/cache_races.h"
#include "machine/visibility/visibility.h"

namespace ascsim {
namespace {

using Kind = GlobalAccess::Kind;

size_t SlotOf(const CacheLine& line) { return (line.fill - 1) % DataCache::kTrackedLines; }

}  // namespace

void GlobalTracker::OnUncached(const Span& span, const View& view, const PipeAccess& work,
                               bool clears) {
  CheckPastCache(core_, span, work);
  const PipeOrder& order = core_.visibility().order();
  if (work.role == Role::kFlag) log_.NoteTold();
  log_.Add({span, work, Kind::kPlain, clears, view.lease, core_.moment(), order.Before(work.pipe),
            order.remote()});
}

void GlobalTracker::Log(const CacheLine& line, const Span& span, const PipeAccess& work,
                        Kind kind) {
  log_.Add({span, work, kind, false, line.allocation, core_.moment(), line.before, line.remote});
}

void GlobalTracker::OnFill(const CacheLine& line) {
  if (SlotOf(line) == logged_.size()) logged_.emplace_back();
  logged_[SlotOf(line)] = {};
}

void GlobalTracker::OnCached(const ScalarEvent& event) {
  const CacheLine& line = *event.line;
  const ScalarAccess& access = event.access;
  if (line.outdated != 0) CheckCached(core_, line, access);
  if (Writes(access.use)) return;
  Logged& logged = logged_[SlotOf(line)];
  if (logged.phase != event.moment.phase) logged = {0, event.moment.phase};
  const uint64_t bytes = LineMask(access) & ~line.dirty;
  if ((bytes & ~logged.bytes) == 0) return;
  logged.bytes |= bytes;
  const bool stale = !line.remote.IsSame(core_.visibility().order().remote());
  Log(line, {access.view.address, access.bytes, 0, 1, 0},
      {access.site, event.work.sequence, Pipe::kS, Use::kRead,
       line.looked && !stale ? Role::kLook : Role::kData},
      stale ? Kind::kStaleRead : Kind::kPlain);
}

void GlobalTracker::OnWriteBack(const CacheLine& line, Work work) {
  if (work.role == Role::kFlag) log_.NoteTold();
  // The rest of the line races only with writes, as a read does.
  Log(line, {line.address, kLineBytes, 0, 1, 0}, {line.stored_at, work.sequence}, Kind::kWriteBack);
  for (uint64_t left = line.dirty; left != 0;) {
    const uint64_t rest = left & (left + (left & -left));  // Without its lowest run of bits.
    const auto bytes = static_cast<uint64_t>(__builtin_popcountll(left ^ rest));
    Log(line, {line.address + __builtin_ctzll(left), bytes, 0, 1, 0},
        {line.stored_at, work.sequence, Pipe::kS, Use::kWrite, work.role}, Kind::kPlain);
    left = rest;
  }
}

void GlobalTracker::End(bool completed) {
  std::vector<GlobalAccess> accesses = log_.Finish();
  const Polls& polls = polls_.Finish(completed);
  const std::lock_guard lock(traffic_.mutex);
  traffic_.polls.Add(polls);
  std::move(accesses.begin(), accesses.end(), std::back_inserter(traffic_.accesses));
  std::move(log_.undecided.begin(), log_.undecided.end(), std::back_inserter(traffic_.undecided));
}

}  // namespace ascsim
