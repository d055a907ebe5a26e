// What each pipe did when, within a fixed budget of memory.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "timing/record/recording.h"

namespace ascsim::timing {

inline constexpr uint32_t kNoAction = UINT32_MAX;

// Times are in cycles from the start of the launch. Slices of a pipe never overlap.
struct Slice {
  enum class Kind : uint8_t { kWork, kIssue, kWait, kSummary };
  Kind kind;
  double begin;
  double end;
  uint32_t action;
  uint32_t cause = kNoAction;  // What a wait waited for.
  double busy = 0;             // Within a summary.
};

class Timeline {
 public:
  // Each core keeps as many slices as it has `room` for. Its later work is summed into slices of
  // `summary_cycles`.
  Timeline(std::vector<size_t> room, double summary_cycles)
      : cores(room.size()), room_(std::move(room)), summary_cycles_(summary_cycles) {}

  void Add(uint32_t core, Unit unit, const Slice& slice) {
    std::vector<Slice>& slices = cores[core][IndexOf(unit)];
    Slice* last = slices.empty() ? nullptr : &slices.back();
    if (room_[core] != 0) {
      const bool continues = last != nullptr && last->kind == Slice::Kind::kIssue &&
                             slice.kind == last->kind && slice.begin == last->end;
      if (continues) {
        last->end = slice.end;
      } else {
        slices.push_back(slice);
        --room_[core];
      }
      return;
    }
    if (slice.kind == Slice::Kind::kWait) return;
    if (last == nullptr || last->kind != Slice::Kind::kSummary ||
        slice.begin >= last->begin + summary_cycles_) {
      // Short pauses belong to a summary, or its pipe would seem busier than it is.
      if (last != nullptr && last->kind == Slice::Kind::kSummary &&
          slice.begin < last->end + summary_cycles_) {
        last->end = slice.begin;
      }
      last = &slices.emplace_back(Slice{Slice::Kind::kSummary, slice.begin, 0, slice.action});
    }
    last->end = slice.end;
    last->busy += slice.end - slice.begin;
  }

  std::vector<std::array<std::vector<Slice>, kUnitCount>> cores;

 private:
  std::vector<size_t> room_;
  double summary_cycles_;
};

}  // namespace ascsim::timing
