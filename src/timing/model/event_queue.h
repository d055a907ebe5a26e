// Numbers in order of their times, and of themselves among equal times.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace ascsim::timing {

// A sorted list. It is short, and cores take turns, so a new event mostly belongs at its end. A
// heap would take its longest path for just those.
class EventQueue {
 public:
  bool empty() const { return first_ == events_.size(); }

  void Push(double time, uint32_t number) {
    const Event event{time, number};
    size_t at = events_.size();
    events_.push_back(event);
    for (; at > first_ && event < events_[at - 1]; --at) events_[at] = events_[at - 1];
    events_[at] = event;
  }

  uint32_t Pop() {
    const uint32_t number = events_[first_++].second;
    if (first_ == kMostSpent)
      events_.erase(events_.begin(),
                    events_.begin() + static_cast<ptrdiff_t>(std::exchange(first_, 0)));
    return number;
  }

 private:
  using Event = std::pair<double, uint32_t>;
  static constexpr size_t kMostSpent = 1024;

  std::vector<Event> events_;
  size_t first_ = 0;
};

}  // namespace ascsim::timing
