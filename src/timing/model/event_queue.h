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
    const Event event = (__builtin_bit_cast(Event, time) & ~kNumberMask) | number;
    events_.push_back(event);
    const Event* const first = &events_[first_];
    Event* at = &events_.back();
    for (; at > first && event < at[-1]; --at) *at = at[-1];
    *at = event;
  }

  uint32_t Pop() {
    const auto number = static_cast<uint32_t>(events_[first_++] & kNumberMask);
    if (first_ == kMostSpent)
      events_.erase(events_.begin(),
                    events_.begin() + static_cast<ptrdiff_t>(std::exchange(first_, 0)));
    return number;
  }

 private:
  // Times are not negative, so their bits sort as they do. The number takes the lowest of those.
  using Event = uint64_t;
  static constexpr Event kNumberMask = 0xFFF;
  static constexpr size_t kMostSpent = 1024;

  std::vector<Event> events_;
  size_t first_ = 0;
};

}  // namespace ascsim::timing
