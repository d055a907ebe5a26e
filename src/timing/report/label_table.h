// What the trace and the page share to write many slices quickly.
#pragma once

#include <charconv>
#include <cmath>
#include <map>
#include <tuple>

#include "timing/report/reports.h"

namespace ascsim::timing {

// Appends text and integers. Slices are many, and format strings would take most of a report's
// time.
template <typename... Parts>
void AppendAll(std::string& text, const Parts&... parts) {
  static constexpr size_t kMostDigits = 20;
  const auto room_for = [](const auto& part) {
    if constexpr (std::is_integral_v<std::decay_t<decltype(part)>>) {
      return kMostDigits;
    } else {
      return std::string_view(part).size();
    }
  };
  const size_t before = text.size();
  text.resize(before + (room_for(parts) + ...));
  char* next = text.data() + before;
  const auto append = [&](const auto& part) {
    if constexpr (std::is_integral_v<std::decay_t<decltype(part)>>) {
      next = std::to_chars(next, next + kMostDigits, part).ptr;
    } else {
      next += std::string_view(part).copy(next, std::string_view::npos);
    }
  };
  (append(parts), ...);
  text.resize(next - text.data());
}

// A launch's slices share a few labels. This makes each of them once.
class LabelTable {
 public:
  explicit LabelTable(const RecordedLaunch& launch) : launch_(launch) {}

  // An index into `labels`.
  size_t Find(const Slice& slice) {
    const bool summary = slice.kind == Slice::Kind::kSummary;
    const auto what = summary ? std::lround(100 * slice.busy / (slice.end - slice.begin))
                              : static_cast<long>(slice.action);
    const auto [known, is_new] = known_.try_emplace({slice.kind, what, slice.cause}, labels.size());
    if (is_new) {
      const SliceLabel label = LabelOf(launch_, slice);
      labels.push_back({JsonString(label.name), JsonString(label.code), JsonString(label.detail)});
      examples.push_back(slice);
    }
    return known->second;
  }

  std::vector<SliceLabel> labels;  // As JSON strings.
  std::vector<Slice> examples;     // A slice with each label.

 private:
  const RecordedLaunch& launch_;
  std::map<std::tuple<Slice::Kind, long, uint32_t>, size_t> known_;
};

}  // namespace ascsim::timing
