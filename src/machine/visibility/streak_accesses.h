// The way of most calls of GetValue and SetValue through Visibility. It does what AccessCached
// would, for a word in a line with an open streak, and calls nothing.
#pragma once

#include "machine/core.h"
#include "machine/visibility/visibility.h"

namespace ascsim {

template <Use kUse, uint32_t kBytes>
[[gnu::always_inline]] inline Address Visibility::TryInStreak(Runner& runner,
                                                              const ScalarAccess& access) {
  if (deferred_ || Runner::StepWouldPause() || !auto_sync_.IsClear(access)) return 0;
  if (last_store_.bytes != 0) {
    if (!CopyWord(last_store_.kept, Pointer(last_store_.address), last_store_.bytes)) return 0;
    last_store_.bytes = 0;
  }
  const Address address = access.view.address;
  // An allocation begins with a line, even if it is adopted.
  const uint64_t offset = (address - access.view.begin) % kLineBytes;
  CacheLine* const line = cache_.Find(address - offset);
  if (line == nullptr || offset > kLineBytes - kBytes) return 0;
  const uint64_t mask = ((uint64_t{1} << kBytes) - 1) << offset;
  Streak& streak = line->streak;
  if constexpr (kUse == Use::kRead) {
    if (!streak.Admits(mask, access.site, false)) return 0;
    Address loaded = address;
    if (!runner.alone()) {
      std::memcpy(loaded_, Pointer(address), kBytes);
      loaded = AddressOf(loaded_);
      if (line->stale || line->board_serial != shared_.board.serial() ||
          shared_.dirty_lines.MayHaveOther(address - offset,
                                           line->stores ? &line->stores->unflushed : nullptr))
        return 0;
    }
    streak.read |= mask & ~line->dirty;
    runner.NoteRead(access.site);
    runner.StepWithoutPause(access.site);
    return loaded;
  }
  if (!streak.open) return 0;
  if (!runner.alone()) {
    if (line->dirty == 0 || !line->stores->unflushed.TrySaveWord(offset, kBytes, mask)) return 0;
    last_store_ = {&line->stores->values[offset], address, kBytes};
  }
  streak.stored |= mask;
  line->dirty |= mask;
  line->stored_at = access.site;
  runner.NoteWork(LoopDetector::KeyOf(access.view, access.site));
  runner.StepWithoutPause(access.site);
  return address;
}

}  // namespace ascsim
