#include "check/races/global_tracker.h"

#include <cstring>
#include <iterator>

#include "check/races/cache_races.h"
#include "machine/visibility/visibility.h"

namespace ascsim {
namespace {

using Kind = GlobalAccess::Kind;

size_t SlotOf(const CacheLine& line) { return (line.fill - 1) % DataCache::kTrackedLines; }

}  // namespace

void GlobalTracker::OnTell() {
  ++tells_;
  log_.NoteTold();
  reads_.Close();
}

void GlobalTracker::OnUncached(const Span& span, const View& view, const PipeAccess& work,
                               bool clears, StoredValue value) {
  if (!core_.visibility().cache().empty()) CheckPastCache(core_, span, work);
  const PipeOrder& order = core_.visibility().order();
  if (work.role == Role::kFlag) OnTell();
  if (Writes(work.use) && std::exchange(last_copied_to_, view.lease) != view.lease)
    copied_to_.insert(view.lease);
  log_.Add({span, work, Kind::kPlain, clears, view.lease, core_.moment(), order.Before(work.pipe),
            order.remote(), value});
}

void GlobalTracker::OnFill(const CacheLine& line) {
  if (SlotOf(line) == notes_.size()) notes_.emplace_back();
  notes_[SlotOf(line)].logged = 0;
}

void GlobalTracker::OnCached(const ScalarEvent& event) {
  const CacheLine& line = *event.line;
  const ScalarAccess& access = event.access;
  if (line.outdated != 0) CheckCached(core_, line, access);
  if (Writes(access.use)) return;
  const bool raw = event.origin == Origin::kPointer;
  // Only a read that could race with the task's own copies needs its place among them.
  const bool in_order = !core_.auto_sync() || (raw && copied_to_.count(line.allocation) != 0);
  LineNotes& notes = notes_[SlotOf(line)];
  const uint64_t epoch = tells_ << 32 | (in_order ? event.work.sequence : 0);
  if (std::exchange(notes.epoch, epoch) != epoch) notes.logged = 0;
  const uint64_t bytes = LineMask(access) & ~line.dirty;
  if ((bytes & ~notes.logged) == 0) return;
  notes.logged |= bytes;
  const bool stale = !line.remote.IsSame(core_.visibility().order().remote());
  const Kind kind = stale ? Kind::kStaleRead : Kind::kPlain;
  const PipeAccess work{access.site,
                        event.work.sequence,
                        Pipe::kS,
                        Use::kRead,
                        line.looked && !stale ? Role::kLook : Role::kData,
                        raw};
  if (!in_order) return reads_.Add(line, bytes, work, kind, event.moment);
  log_.Add({{access.view.address, access.bytes, 0, 1, 0},
            work,
            kind,
            false,
            line.allocation,
            event.moment,
            line.before,
            line.remote});
}

void GlobalTracker::AfterCachedStore(const CacheLine& line, const ScalarAccess& access) {
  const uint64_t offset = access.view.address - line.address;
  uint8_t* const stored = &notes_[SlotOf(line)].stored[offset];
  const uint64_t bytes = std::min<uint64_t>(access.bytes, kLineBytes - offset);
  // Most are one word, which a call of memcpy would take longer over.
  bytes == 4 ? std::memcpy(stored, Pointer(access.view.address), 4)
             : std::memcpy(stored, Pointer(access.view.address), bytes);
}

void GlobalTracker::OnWriteBack(const CacheLine& line, Work work) {
  if (work.role == Role::kFlag) OnTell();
  const auto log = [&](Address begin, uint64_t bytes, Use use, Role role, Kind kind,
                       StoredValue value) {
    log_.Add({{begin, bytes, 0, 1, 0},
              {line.stored_at, work.sequence, Pipe::kS, use, role},
              kind,
              false,
              line.allocation,
              core_.moment(),
              line.before,
              line.remote,
              value});
  };
  // The rest of the line races only with writes, as a read does.
  const View allocation = core_.launch().memory.ViewAt(line.address + __builtin_ctzll(line.dirty));
  const uint64_t rest = ~line.dirty & LineMask(line.address, allocation.begin, allocation.end);
  ForEachRunOf(line.address, rest, [&](Address begin, uint64_t bytes) {
    log(begin, bytes, Use::kRead, Role::kData, Kind::kWriteBack, {});
  });
  ForEachRunOf(line.address, line.dirty, [&](Address begin, uint64_t bytes) {
    log(begin, bytes, Use::kWrite, work.role, Kind::kPlain,
        StoredValue::Of(&notes_[SlotOf(line)].stored[begin - line.address], bytes));
  });
}

void GlobalTracker::End(bool completed) {
  std::vector<ReadGroup> reads = reads_.Finish();
  std::vector<GlobalAccess> accesses = log_.Finish();
  const Polls& polls = polls_.Finish(completed);
  const std::lock_guard lock(traffic_.mutex);
  traffic_.polls.Add(polls);
  std::move(reads.begin(), reads.end(), std::back_inserter(traffic_.reads));
  std::move(accesses.begin(), accesses.end(), std::back_inserter(traffic_.accesses));
  std::move(log_.undecided.begin(), log_.undecided.end(), std::back_inserter(traffic_.undecided));
}

}  // namespace ascsim
