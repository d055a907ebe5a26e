// Races between the pipes of one core, in one of its own memories.
//
// An access is noted as a whole shape, and compared only with those that are not known to be
// complete, which in a correct kernel are few. A loop's turns touch the same shapes, so each has
// one note, of its latest access. The shadow that is exact to the byte is brought up to date only
// when two shapes may race, or when the notes stop paying.
#pragma once

#include <array>
#include <deque>

#include "check/races/pipe_races.h"

namespace ascsim {

class LocalShadow {
 public:
  // What makes accesses alike, with their stride.
  struct Key {
    uint64_t place;  // The address, below the pipe and whether it writes.
    uint64_t size;   // The bytes of a run, below the number of runs.

    bool operator==(const Key& other) const { return place == other.place && size == other.size; }
  };

  // Each pipe's notes form a ring, from its head to the latest and on to older ones.
  struct Note {
    Note* newer;
    Note* older;
    uint64_t time;
    Address begin;
    Address end;
    const char* file;
    int line;
    uint32_t sequence;
    uint32_t runs;
    Use use;
    bool raw;
    Pipe pipe;
    // A loop needs only the members before these.
    Key key;
    uint64_t stride;
    Note* next_in_slot;

    Span Shape() const { return {begin, key.size & UINT32_MAX, stride, runs, 0}; }
  };

  LocalShadow(const Core& core, Memory memory);
  LocalShadow(const LocalShadow&) = delete;
  LocalShadow& operator=(const LocalShadow&) = delete;

  // True if Check can be left out. That is quick to tell for most of a run of vector instructions.
  bool IsClear(const Span& span, Pipe pipe) const {
    return IsGuarding(pipe) && IsClear(span.address, span.address + span.Extent());
  }
  // The same in two steps.
  bool IsGuarding(Pipe pipe) const { return pipe == guarded_pipe_; }
  bool IsClear(const Note& note) const { return IsClear(note.begin, note.end); }
  // False if Check would find nothing.
  bool MayRace(const Span& span, const PipeAccess& access, const PipeClock& before);
  // As in PipeShadow. On each pipe, sequence numbers never fall.
  void Check(const Span& span, const PipeAccess& access, const PipeClock& before,
             const Moment& moment) {
    if (MayRace(span, access, before)) CheckExactly(span, access, before, moment);
  }
  // Gives the note, if the access is kept. That stands for the same use of the span by the same
  // pipe, for as long as generation() stays the same.
  Note* Record(const Span& span, const PipeAccess& access);
  void Renew(Note& note, const PipeAccess& access);
  uint64_t generation() const { return applied_at_; }

 private:
  static constexpr size_t kMostNotes = 1024;
  static constexpr uint32_t kSlots = 512;
  // Putting a run of bytes into the exact shadow costs about as much as this many comparisons.
  static constexpr uint64_t kComparisonsPerRun = 32;

  static Key KeyOf(const Span& span, const PipeAccess& access) {
    const uint64_t kind = IndexOf(access.pipe) * 2 + Writes(access.use);
    return {span.address | kind << 60, span.bytes | uint64_t{span.count} << 32};
  }
  static uint32_t SlotOf(const Key& key) {
    return (key.place + (key.size << 20)) * 0x9E37'79B9'7F4A'7C15 / (UINT64_MAX / kSlots + 1);
  }
  bool IsClear(Address begin, Address end) const {
    return begin >= unfinished_end_ || end <= unfinished_begin_;
  }
  template <bool kGuards>
  bool MayRace(const Span& span, const PipeAccess& access, const PipeClock& before);
  void CheckExactly(const Span& span, const PipeAccess& access, const PipeClock& before,
                    const Moment& moment);
  Note& FindOrAddNote(const Span& span, Key key, Pipe pipe);
  void ApplyNotes();

  // While one pipe has all the accesses, whatever they could race with lies between these.
  Pipe guarded_pipe_ = Pipe::kAll;
  Address unfinished_begin_ = 0;
  Address unfinished_end_ = 0;
  PipeShadow exact_;
  PipeClock applied_{};     // The latest work in it.
  PipeClock latest_{};      // There or in a note.
  std::deque<Note> notes_;  // What has happened since.
  // For each pipe, a bit for each that has used the memory and can race with it.
  std::array<uint8_t, kPipeCount> rivals_{};
  uint64_t time_ = 0;  // Counts runs.
  uint64_t applied_at_ = 0;
  uint64_t comparisons_ = 0;  // Since then.
  std::array<Note, kPipeCount> heads_{};
  std::array<Note*, kSlots> index_{};
};

[[gnu::always_inline]] inline void LocalShadow::Renew(Note& note, const PipeAccess& access) {
  note.file = access.site.file;
  note.line = access.site.line;
  note.sequence = latest_[access.pipe] = access.sequence;
  note.use = access.use;
  note.raw = access.raw;
  note.time = time_ += note.runs;
  Note& head = heads_[IndexOf(access.pipe)];
  if (head.older == &note) return;
  note.newer->older = note.older;
  note.older->newer = note.newer;
  note.newer = &head;
  note.older = head.older;
  head.older = head.older->newer = &note;
}

[[gnu::always_inline]] inline LocalShadow::Note* LocalShadow::Record(const Span& span,
                                                                     const PipeAccess& access) {
  if (!exact_.Keeps(access)) return nullptr;
  const Key key = KeyOf(span, access);
  Note* note = index_[SlotOf(key)];
  if (note == nullptr || !(note->key == key) || note->stride != span.stride)
    note = &FindOrAddNote(span, key, access.pipe);
  Renew(*note, access);
  return note;
}

}  // namespace ascsim
