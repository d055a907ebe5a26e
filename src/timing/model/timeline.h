// What each pipe did when, within a fixed budget of memory.
#pragma once

#include <algorithm>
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
  // Each core keeps as many slices as it has `room` for. The rest of its work is summed up, pipe by
  // pipe, in the `parts` into which its steps are divided.
  Timeline(std::vector<size_t> room, size_t parts)
      : cores(room.size()), room_(std::move(room)), summed_parts_(room_.size()), parts_(parts) {}

  // `progress` is the share of its steps that the core has issued.
  void Add(uint32_t core, Unit unit, const Slice& slice, double progress) {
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
    const size_t part =
        std::min(static_cast<size_t>(progress * static_cast<double>(parts_)), parts_ - 1);
    const size_t earlier = std::exchange(summed_parts_[core][IndexOf(unit)], part);
    const bool is_summing = last != nullptr && last->kind == Slice::Kind::kSummary;
    if (!is_summing || part != earlier) {
      // Short pauses belong to a summary, or its pipe would seem busier than it is.
      if (is_summing && part == earlier + 1) last->end = slice.begin;
      last = &slices.emplace_back(Slice{Slice::Kind::kSummary, slice.begin, 0, slice.action});
    }
    last->end = slice.end;
    last->busy += slice.end - slice.begin;
  }

  std::vector<std::array<std::vector<Slice>, kUnitCount>> cores;

 private:
  std::vector<size_t> room_;
  std::vector<std::array<size_t, kUnitCount>> summed_parts_;  // The latest of each pipe.
  size_t parts_;
};

}  // namespace ascsim::timing
