// GlobalTracker's model of the scalar unit's data cache.
#include <fmt/core.h>

#include "check/races/global_tracker.h"

namespace ascsim {
namespace {

using Kind = GlobalAccess::Kind;

// Four times the real cache, since its replacement policy is unknown.
constexpr size_t kTrackedLines = 2048;
// A loop that fills more lines than this between flushes is scanning data, not polling flags.
constexpr uint64_t kOrderedFills = 64;
// After this many loads the core sees memory again, so that a loop without a flush still ends.
constexpr uint32_t kShowings = 1024;

uint64_t MaskOf(Address line, const ScalarAccess& access) {
  return LineMask(line, access.view.address, access.view.address + access.bytes);
}

}  // namespace

void GlobalTracker::ReportIncoherence(const char* message, Address line, const PipeAccess& later,
                                      const PipeAccess& earlier) {
  core_.Report(Rule::kPipeRace, later.site, earlier.site, [&](Finding& finding) {
    const std::string bytes = core_.Describe(core_.launch().memory.ViewAt(line), line, kLineBytes);
    finding.message = message;
    finding.fix =
        "call DataCacheCleanAndInvalid on the line between the two, or move this data by copies "
        "alone";
    finding.places = {core_.Here(later.site, later.pipe,
                                 fmt::format("{} in the line at {}", VerbOf(later.use), bytes)),
                      core_.Here(earlier.site, earlier.pipe,
                                 fmt::format("{} in it earlier", VerbOf(earlier.use)))};
  });
}

void GlobalTracker::CheckAgainstCache(Address begin, Address end, const PipeAccess& work) {
  for (auto entry = cache_.lower_bound(LineOf(begin)); entry != cache_.end() && entry->first < end;
       ++entry) {
    auto& [address, line] = *entry;
    const uint64_t mask = LineMask(address, begin, end);
    const PipeAccess store{line.stored_at, 1, Pipe::kS, Use::kWrite};
    if (!Writes(work.use)) {
      if ((line.dirty.mask & mask) != 0) {
        ReportIncoherence("GM is read while a scalar store to it is still in the data cache",
                          address, work, store);
      }
    } else if (line.dirty.mask != 0) {
      ReportIncoherence("GM is written under a dirty cache line, whose write-back undoes that",
                        address, work, store);
    } else {
      line.outdated |= mask;
      line.outdated_by = work;
      line.showings = 0;
    }
  }
}

GlobalTracker::Line& GlobalTracker::Fill(Address address, const ScalarAccess& access) {
  if (const auto hit = cache_.find(address); hit != cache_.end()) return hit->second;
  if (fill_order_.size() == kTrackedLines) {
    const auto oldest = cache_.find(fill_order_.front().first);
    if (oldest != cache_.end() && oldest->second.fill == fill_order_.front().second) {
      WriteBack(oldest->first, oldest->second, false);
      cache_.erase(oldest);
    }
    fill_order_.pop_front();
  }
  fill_order_.emplace_back(address, ++fills_);
  Line line;
  line.allocation = access.view.lease;
  line.fill = fills_;
  line.looked =
      Reads(access.use) && core_.launch().Cores() > 1 && fills_ - fills_at_flush_ <= kOrderedFills;
  if (line.looked) {
    core_.InOrder([&] {
      line.shown.Add(address, ~uint64_t{0});
      core_.NotePoll(address, kLineBytes, PollWeight::kLoad, access.site);
      Look(address, address + kLineBytes, access.site, Pipe::kS,
           access.use == Use::kReadWrite && has_flushed_);
      // Later loads could miss a store through a raw pointer, so only likely polls are shown this.
      line.showings = has_flushed_ || !core_.older_bytes.empty() ? kShowings : 1;
      for (const Core::OlderByte& older : core_.older_bytes)
        line.shown.old[older.address - address] = older.value;
      core_.older_bytes.clear();
    });
  }
  line.before = order_.Before(Pipe::kS);
  line.remote = order_.remote();
  return cache_.emplace(address, std::move(line)).first->second;
}

void GlobalTracker::Load(Address address, Line& line, const ScalarAccess& access) {
  const uint64_t mask = MaskOf(address, access) & ~line.dirty.mask;
  if (line.logged_phase != core_.moment().phase) line.logged = 0;
  const PipeAccess work{access.site, order_.Issue(Pipe::kS), Pipe::kS, Use::kRead};
  if ((line.outdated & mask) != 0) {
    ReportIncoherence(
        "a scalar read gets a stale value: the data cache does not see the core's own copies",
        address, work, line.outdated_by);
  }
  if ((mask & ~line.logged) == 0) return;
  line.logged |= mask;
  line.logged_phase = core_.moment().phase;
  Kind kind = line.looked ? Kind::kMessage : Kind::kPlain;
  if (!line.remote.IsSame(order_.remote())) kind = Kind::kStaleRead;
  Log({access.view.address, access.bytes, 0, 1, 0}, line.allocation, work, kind, 0, &line);
}

void GlobalTracker::Store(Address address, Line& line, const ScalarAccess& access) {
  if (line.outdated != 0) {
    ReportIncoherence(
        "a scalar store dirties a stale cache line, whose write-back undoes an earlier copy",
        address, {access.site, 1, Pipe::kS, Use::kWrite}, line.outdated_by);
  }
  line.dirty.Add(address, MaskOf(address, access));
  line.stored_at = access.site;
  line.showings = 0;
  ++reader_.work;
}

void GlobalTracker::OnCached(const ScalarAccess& access) {
  const Address address = LineOf(access.view.address);
  Line& line = Fill(address, access);
  if (access.use == Use::kWrite) return Store(address, line, access);
  if (access.use == Use::kReadWrite) {
    has_reference_ = true;
    reference_ = access;
    referenced_ = {};
    return referenced_.Add(address, MaskOf(address, access));
  }
  if (line.showings > 0) {
    --line.showings;
    ShowOlder(core_, address, line.shown, MaskOf(address, access));
  }
  Load(address, line, access);
}

void GlobalTracker::SettleReference() {
  if (!std::exchange(has_reference_, false)) return;
  const Address address = LineOf(reference_.view.address);
  Line& line = cache_.at(address);
  Overwritten now;
  now.Add(address, referenced_.mask);
  if (now.old == referenced_.old) return Load(address, line, reference_);
  const uint64_t fresh = referenced_.mask & ~line.dirty.mask;
  Store(address, line, reference_);
  for (uint64_t byte = 0; byte < kLineBytes; ++byte) {
    if ((fresh >> byte & 1) != 0) line.dirty.old[byte] = referenced_.old[byte];
  }
}

void GlobalTracker::WriteBack(Address address, const Line& line, bool publish) {
  if (line.dirty.mask == 0) return;
  const PipeAccess store{line.stored_at, order_.Issue(Pipe::kS), Pipe::kS, Use::kWrite};
  if (publish) ++messages_;
  Log({address, kLineBytes, 0, 1, 0}, line.allocation,
      {store.site, store.sequence, Pipe::kS, Use::kRead}, Kind::kWriteBack, publish ? messages_ : 0,
      &line);
  for (uint64_t left = line.dirty.mask; left != 0;) {
    const uint64_t rest = left & (left + (left & -left));  // Without its lowest run of bits.
    Log({address + __builtin_ctzll(left), static_cast<uint64_t>(__builtin_popcountll(left ^ rest)),
         0, 1, 0},
        line.allocation, store, publish ? Kind::kMessage : Kind::kPlain, publish ? messages_ : 0,
        &line);
    left = rest;
  }
  if (publish) Post(address, line.dirty, store, address);
}

void GlobalTracker::Flush(Address address) {
  has_flushed_ = true;
  fills_at_flush_ = fills_;
  const auto first = address == 0 ? cache_.begin() : cache_.lower_bound(LineOf(address));
  const auto last = address == 0 ? cache_.end() : cache_.upper_bound(LineOf(address));
  for (auto line = first; line != last; ++line)
    WriteBack(line->first, line->second, core_.launch().Cores() > 1);
  cache_.erase(first, last);
}

void GlobalTracker::FlushAtEnd() {
  size_t dirty_lines = 0;
  for (const auto& entry : cache_) {
    const Line& line = entry.second;
    if (line.dirty.mask == 0) continue;
    ++dirty_lines;
    if (core_.launch().kernel.dcache_flush) continue;
    core_.Report(Rule::kHostRace, line.stored_at, kNoSite, [&](Finding& finding) {
      finding.message =
          "a scalar store is still in the data cache when the kernel ends, so it may never reach "
          "GM";
      finding.fix = "call DataCacheCleanAndInvalid after it, or drop --cce-no-dcache-flush";
      finding.places = {core_.Here(line.stored_at, Pipe::kS, "writes it")};
    });
  }
  if (dirty_lines == 0) return;
  if (core_.launch().Cores() > 1 && dirty_lines <= kOrderedFills) {
    core_.NoteProgress();
    return core_.InOrder([&] { Flush(0); });
  }
  for (const auto& [address, line] : cache_) WriteBack(address, line, false);
}

}  // namespace ascsim
