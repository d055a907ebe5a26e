// The way of most scalar accesses to GM through Visibility. It does what AccessCached
// would, for a word in a line with an open streak, and calls nothing.
#pragma once

#include "machine/core.h"
#include "machine/visibility/visibility.h"

namespace ascsim {

template <Use kUse, uint32_t kBytes, Origin kOrigin>
[[gnu::always_inline]] inline Address Visibility::TryInStreak(Runner& runner,
                                                              const ScalarAccess& access) {
  constexpr bool kRaw = kOrigin == Origin::kPointer;
  if (deferred_ || Runner::StepWouldPause()) return 0;
  if (last_store_.bytes != 0) {
    if (!CopyWord(last_store_.kept, Pointer(last_store_.address), last_store_.bytes)) return 0;
    last_store_.bytes = 0;
  }
  const Address address = access.view.address;
  CacheLine*& last = last_lines_[access.view.lease % last_lines_.size()];
  uint64_t offset = address - last->address;
  if (__builtin_expect(offset > kLineBytes - kBytes, 0)) {
    // An allocation begins with a line, even if it is adopted.
    offset = (address - access.view.begin) % kLineBytes;
    CacheLine* const found = cache_.Find(address - offset);
    if (found == nullptr || offset > kLineBytes - kBytes) return 0;
    last = found;
  }
  CacheLine* const line = last;
  // It is out of bounds.
  if (line->allocation != access.view.lease) return 0;
  const uint64_t mask = ((uint64_t{1} << kBytes) - 1) << offset;
  Streak& streak = line->streak;
  // A copy of the whole site would wait for the caller's stores of its two halves.
  const Site site{access.site.file, access.site.line};
  Address used = address;
  if constexpr (kUse == Use::kRead) {
    if (!(kRaw ? streak.quick_raw_reads : streak.quick_reads) || !streak.Admits(mask, site))
      return 0;
    if (!runner.alone()) {
      if (!kRaw) {
        std::memcpy(loaded_, Pointer(address), kBytes);
        used = AddressOf(loaded_);
      }
      if (DirtyLines::MayHaveOther(*line->dirty_bucket, line->unflushed())) return 0;
    }
    streak.read |= mask & ~line->dirty;
    runner.NoteRead(site);
  } else {
    if (!streak.quick_stores) return 0;
    if (!runner.alone()) {
      if (!line->stores->unflushed.TrySaveWord(offset, kBytes, mask)) return 0;
      last_store_ = {&line->stores->values[offset], address, kBytes};
    }
    streak.stored |= mask;
    line->dirty |= mask;
    line->stored_at = site;
    runner.NoteWork(LoopDetector::KeyOf(access.view, site));
  }
  kRaw ? runner.StepWithoutPause() : runner.StepWithoutPause(site);
  return used;
}

}  // namespace ascsim
