#include "check/races/global_tracker.h"

#include <iterator>

#include "check/races/cache_races.h"
#include "machine/visibility/visibility.h"

namespace ascsim {
namespace {

using Kind = GlobalAccess::Kind;

PipeAccess WorkOf(const ScalarEvent& read, Kind kind) {
  return {read.access.site,
          read.work.sequence,
          Pipe::kS,
          Use::kRead,
          read.line->looked && kind == Kind::kPlain ? Role::kLook : Role::kData,
          read.origin == Origin::kPointer};
}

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

inline bool GlobalTracker::IsInOrder(const ScalarEvent& read) const {
  return !core_.auto_sync() ||
         (read.origin == Origin::kPointer && copied_to_.count(read.line->allocation) != 0);
}

inline uint64_t GlobalTracker::KnownBytes(const ScalarEvent& read, bool in_order) {
  LineNotes& notes = notes_[read.line->slot];
  const uint64_t epoch = tells_ << 32 | (in_order ? read.work.sequence : 0);
  if (std::exchange(notes.epoch, epoch) != epoch) notes.logged = 0;
  return notes.logged | read.line->dirty;
}

inline Kind GlobalTracker::KindOfRead(const CacheLine& line) const {
  return line.remote.IsSame(core_.visibility().order().remote()) ? Kind::kPlain : Kind::kStaleRead;
}

void GlobalTracker::OnCached(const ScalarEvent& event) {
  const CacheLine& line = *event.line;
  const ScalarAccess& access = event.access;
  if (line.outdated != 0) CheckCached(core_, line, access);
  if (Writes(access.use)) return;
  const bool in_order = IsInOrder(event);
  const uint64_t known = KnownBytes(event, in_order);
  const uint64_t bytes = LineMask(line.address, access) & ~line.dirty;
  if ((bytes & ~known) == 0) return;
  notes_[line.slot].logged |= bytes;
  const Kind kind = KindOfRead(line);
  const PipeAccess work = WorkOf(event, kind);
  if (in_order) {
    return log_.Add({{access.view.address, access.bytes, 0, 1, 0},
                     work,
                     kind,
                     false,
                     line.allocation,
                     event.moment,
                     line.before,
                     line.remote});
  }
  LineSet* group = reads_.Join(line, work, kind, event.moment);
  if (group == nullptr) {
    reads_.Close();
    group = reads_.Join(line, work, kind, event.moment);
  }
  group->Add(line.address, bytes);
}

uint64_t GlobalTracker::BeginReads(const ScalarEvent& event) {
  const CacheLine& line = *event.line;
  const bool in_order = IsInOrder(event);
  const uint64_t known = KnownBytes(event, in_order);
  const uint64_t bytes = LineMask(line.address, event.access);
  if ((bytes & ~known) == 0) return known;
  // A read that is only partly new is logged whole, which a streak could not do.
  LineNotes& notes = notes_[line.slot];
  const uint64_t unlogged = ~notes.logged | line.dirty;
  if (in_order || (bytes & ~unlogged) != 0) return 0;
  const Kind kind = KindOfRead(line);
  notes.group = reads_.Join(line, WorkOf(event, kind), kind, event.moment);
  return notes.group == nullptr ? 0 : unlogged;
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
  if (line.dirty != kWholeLine) {
    const View allocation =
        core_.launch().memory.ViewAt(line.address + __builtin_ctzll(line.dirty));
    const uint64_t rest = ~line.dirty & LineMask(line.address, allocation.begin, allocation.end);
    ForEachRunOf(line.address, rest, [&](Address begin, uint64_t bytes) {
      log(begin, bytes, Use::kRead, Role::kData, Kind::kWriteBack, {});
    });
  }
  ForEachRunOf(line.address, line.dirty, [&](Address begin, uint64_t bytes) {
    // Only another core's store is ever compared with it.
    log(begin, bytes, Use::kWrite, work.role, Kind::kPlain,
        core_.runner.alone() ? StoredValue{0, static_cast<uint32_t>(bytes)}
                             : StoredValue::Of(&line.stores->values[begin - line.address], bytes));
  });
}

void GlobalTracker::End(bool completed) {
  std::vector<ReadGroup> reads = reads_.Finish();
  std::vector<GlobalAccess> accesses = log_.Finish();
  const Polls& polls = polls_.Finish(completed);
  const std::lock_guard lock(traffic_.mutex);
  traffic_.polls.Add(polls);
  std::move(reads.begin(), reads.end(), std::back_inserter(traffic_.reads));
  if (!accesses.empty()) traffic_.logs.push_back(std::move(accesses));
  std::move(log_.undecided.begin(), log_.undecided.end(), std::back_inserter(traffic_.undecided));
}

}  // namespace ascsim
