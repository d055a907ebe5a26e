// The allocations that a core has asked about lately. Its tasks and its loops use the same few.
#pragma once

#include <array>
#include <utility>

#include "machine/memory/global_memory.h"

namespace ascsim {

class RecentViews {
 public:
  // Comes before each task.
  void Refresh(const GlobalMemory& memory) {
    if (std::exchange(frees_, memory.frees()) != memory.frees()) views_ = {};
  }
  // Null unless it is among them. Its address may be another.
  [[gnu::always_inline]] const View* Find(Address address) const {
    for (const View& view : views_) {
      if (address >= view.begin && address < view.end) return &view;
    }
    return nullptr;
  }
  // As GlobalMemory::ViewAt.
  [[gnu::always_inline]] View At(const GlobalMemory& memory, Address address) {
    if (const View* known = Find(address)) return known->At(address);
    const View found = memory.ViewAt(address);
    if (found.lease != 0) views_[added_++ % views_.size()] = found;
    return found;
  }

 private:
  std::array<View, 8> views_{};
  uint64_t frees_ = 0;
  uint32_t added_ = 0;
};

}  // namespace ascsim
