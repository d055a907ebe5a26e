#include "check/races/local_shadow.h"

#include <vector>

#include "support/short_ways.h"

namespace ascsim {

LocalShadow::LocalShadow(const Core& core, Memory memory) : exact_(core, memory) {
  for (Note& head : heads_) head.newer = head.older = &head;
}

template <bool kGuards>
[[gnu::always_inline]] inline bool LocalShadow::MayRace(const Span& span, const PipeAccess& access,
                                                        const PipeClock& before) {
  const Address begin = span.address;
  const Address end = begin + span.Extent();
  Address lowest = UINTPTR_MAX;
  Address highest = 0;
  bool applied_may_race = false;
  uint64_t comparisons = comparisons_;
  guarded_pipe_ = Pipe::kAll;
  for (uint32_t left = rivals_[IndexOf(access.pipe)]; left != 0; left &= left - 1) {
    const int pipe = __builtin_ctz(left);
    const uint32_t complete = before.done[pipe];
    applied_may_race |= applied_.done[pipe] > complete;
    for (const Note* note = heads_[pipe].older; note->sequence > complete; note = note->older) {
      ++comparisons;
      if (kGuards) {
        lowest = std::min(lowest, note->begin);
        highest = std::max(highest, note->end);
      }
      if (!ASCSIM_LIKELY(note->begin >= end || begin >= note->end) &&
          (Writes(access.use) || Writes(note->use)) && MayMeet(note->Shape(), span))
        return true;
    }
  }
  comparisons_ = comparisons;
  if (comparisons > (time_ - applied_at_) * kComparisonsPerRun) return true;
  if (applied_may_race) return exact_.MayRace(begin, end, access, before);
  if (kGuards) {
    guarded_pipe_ = access.pipe;
    unfinished_begin_ = lowest;
    unfinished_end_ = highest;
  }
  return false;
}

bool LocalShadow::MayRace(const Span& span, const PipeAccess& access, const PipeClock& before) {
  return exact_.OrderedWithoutFlags(access.pipe, access.pipe)
             ? MayRace<true>(span, access, before)
             : MayRace<false>(span, access, before);
}

void LocalShadow::CheckExactly(const Span& span, const PipeAccess& access, const PipeClock& before,
                               const Moment& moment) {
  ApplyNotes();
  span.ForEachRun(
      [&](Address begin, Address end) { exact_.Check(begin, end, access, before, moment); });
}

LocalShadow::Note& LocalShadow::FindOrAddNote(const Span& span, Key key, Pipe pipe) {
  Note*& slot = index_[SlotOf(key)];
  for (Note* note = slot; note != nullptr; note = note->next_in_slot) {
    if (note->key == key && note->stride == span.stride) return *note;
  }
  if (notes_.size() == kMostNotes) ApplyNotes();
  for (int other = 0; latest_[pipe] == 0 && other < kPipeCount; ++other) {
    if (!exact_.OrderedWithoutFlags(pipe, static_cast<Pipe>(other)))
      rivals_[other] |= 1U << IndexOf(pipe);
  }
  Note& note = notes_.emplace_back();
  note.key = key;
  note.stride = span.stride;
  note.newer = note.older = &note;
  note.pipe = pipe;
  note.runs = span.count;
  note.begin = span.address;
  note.end = span.address + span.Extent();
  note.next_in_slot = std::exchange(slot, &note);
  return note;
}

void LocalShadow::ApplyNotes() {
  std::vector<const Note*> in_order;
  in_order.reserve(notes_.size());
  for (const Note& note : notes_) in_order.push_back(&note);
  std::sort(in_order.begin(), in_order.end(),
            [](const Note* a, const Note* b) { return a->time < b->time; });
  for (const Note* note : in_order) {
    const PipeAccess access{
        {note->file, note->line}, note->sequence, note->pipe, note->use, Role::kData, note->raw};
    note->Shape().ForEachRun(
        [&](Address begin, Address end) { exact_.Record(begin, end, access); });
    index_[SlotOf(note->key)] = nullptr;
  }
  notes_.clear();
  for (Note& head : heads_) head.newer = head.older = &head;
  applied_ = latest_;
  applied_at_ = time_;
  comparisons_ = 0;
}

}  // namespace ascsim
