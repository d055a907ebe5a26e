// Races between the pipes of one core, in one of its own memories.
//
// An access is noted as a whole shape, and compared only with those that are not known to be
// complete, which in a correct kernel are few. The shadow that is exact to the byte is brought up
// to date only when two shapes may race, or when the notes stop paying.
#pragma once

#include <array>
#include <vector>

#include "check/races/pipe_races.h"

namespace ascsim {

class LocalShadow {
 public:
  LocalShadow(const Core& core, Memory memory) : exact_(core, memory) { latest_.fill(kNone); }

  // As in PipeShadow. On each pipe, sequence numbers never fall.
  void Check(const Span& span, const PipeAccess& access, const PipeClock& before,
             const Moment& moment) {
    if (MayRace(span, access, before)) CheckExactly(span, access, before, moment);
  }
  void Record(const Span& span, const PipeAccess& access);

 private:
  static constexpr int kNone = -1;
  static constexpr size_t kMostNotes = 1024;
  // Putting an access into the exact shadow costs about as much as this many comparisons.
  static constexpr int64_t kComparisonsPerNote = 32;

  struct Note {
    Span span;
    Address end;
    PipeAccess access;
    int previous;  // On its pipe.
  };

  bool MayRace(const Span& span, const PipeAccess& access, const PipeClock& before);
  void CheckExactly(const Span& span, const PipeAccess& access, const PipeClock& before,
                    const Moment& moment);
  void DropRepeatedNotes();
  void ApplyNotes();

  PipeShadow exact_;
  PipeClock applied_{};      // The latest work in it.
  std::vector<Note> notes_;  // What has happened since.
  std::array<int, kPipeCount> latest_;
  uint32_t pipes_ = 0;  // A bit for each that has used the memory.
  int64_t comparisons_left_ = 0;
};

}  // namespace ascsim
