#include "check/races/local_shadow.h"

#include <tuple>

#include "machine/state_hash.h"

namespace ascsim {

bool LocalShadow::MayRace(const Span& span, const PipeAccess& access, const PipeClock& before) {
  const Address end = span.address + span.Extent();
  bool applied_may_race = false;
  for (uint32_t left = pipes_; left != 0; left &= left - 1) {
    const auto pipe = static_cast<Pipe>(__builtin_ctz(left));
    if (exact_.OrderedWithoutFlags(pipe, access.pipe)) continue;
    applied_may_race = applied_may_race || applied_[pipe] > before[pipe];
    for (int index = latest_[IndexOf(pipe)]; index != kNone; --comparisons_left_) {
      const Note& note = notes_[index];
      if (note.access.sequence <= before[pipe]) break;
      if (note.span.address < end && span.address < note.end &&
          (Writes(access.use) || Writes(note.access.use)) && MayMeet(note.span, span))
        return true;
      index = note.previous;
    }
  }
  return comparisons_left_ < 0 ||
         (applied_may_race && exact_.MayRace(span.address, end, access, before));
}

void LocalShadow::CheckExactly(const Span& span, const PipeAccess& access, const PipeClock& before,
                               const Moment& moment) {
  ApplyNotes();
  span.ForEachRun(
      [&](Address begin, Address end) { exact_.Check(begin, end, access, before, moment); });
}

void LocalShadow::Record(const Span& span, const PipeAccess& access) {
  if (!exact_.Keeps(access)) return;
  if (notes_.size() == kMostNotes) {
    DropRepeatedNotes();
    if (notes_.size() > kMostNotes / 2) ApplyNotes();
  }
  int& latest = latest_[IndexOf(access.pipe)];
  notes_.push_back({span, span.address + span.Extent(), access, latest});
  latest = static_cast<int>(notes_.size()) - 1;
  pipes_ |= 1U << IndexOf(access.pipe);
  comparisons_left_ = std::min<int64_t>(comparisons_left_ + kComparisonsPerNote * span.count,
                                        kComparisonsPerNote * kMostNotes);
}

// A loop's turns touch the same shapes, and a later access leaves no trace of one like it.
void LocalShadow::DropRepeatedNotes() {
  const auto key = [](const Note& note) {
    return std::tuple(note.span.address, note.end, note.span.bytes, note.span.count,
                      note.access.pipe, Writes(note.access.use));
  };
  // Kept notes gather at the end. A clash of hashes only keeps one too many.
  std::array<uint16_t, 2 * kMostNotes> kept_by_hash{};
  size_t first_kept = notes_.size();
  for (size_t index = notes_.size(); index-- != 0;) {
    const Note& note = notes_[index];
    uint16_t& like =
        kept_by_hash[Scramble(note.span.address * 31 + note.end * 8 +
                              IndexOf(note.access.pipe) * 2 + Writes(note.access.use)) %
                     kept_by_hash.size()];
    if (like != 0 && key(notes_[like]) == key(note)) continue;
    notes_[--first_kept] = note;
    like = static_cast<uint16_t>(first_kept);
  }
  notes_.erase(notes_.begin(), notes_.begin() + static_cast<ptrdiff_t>(first_kept));
  latest_.fill(kNone);
  for (size_t index = 0; index < notes_.size(); ++index) {
    Note& note = notes_[index];
    note.previous = std::exchange(latest_[IndexOf(note.access.pipe)], static_cast<int>(index));
  }
}

void LocalShadow::ApplyNotes() {
  for (const Note& note : notes_) {
    note.span.ForEachRun(
        [&](Address begin, Address end) { exact_.Record(begin, end, note.access); });
    applied_[note.access.pipe] = note.access.sequence;
  }
  notes_.clear();
  latest_.fill(kNone);
  comparisons_left_ = 0;
}

}  // namespace ascsim
