// One task's way to the taint of GM. It spares most accesses the lock and the search.
#pragma once

#include <array>

#include "check/unwritten/global_taint.h"

namespace ascsim {

class TaintView {
 public:
  explicit TaintView(GlobalTaint& shared) : shared_(shared) {}

  // With every store of the task applied.
  GlobalTaint& shared() {
    ApplyStores();
    return shared_;
  }

  // False if the bytes may have taint.
  bool IsClean(uint32_t allocation, Address address, uint64_t bytes) {
    const Known& known = known_[allocation % known_.size()];
    if (known.allocation == allocation && known.marks == shared_.marks() &&
        known.Holds(address, bytes))
      return true;
    return Learn(allocation, address).Holds(address, bytes);
  }
  bool IsClean(const View& view, uint64_t bytes) {
    return IsClean(view.lease, view.address, bytes);
  }
  bool IsClean(const View& view, const Span& span) {
    return IsClean(view.lease, span.address, span.Extent());
  }
  // After IsClean has been true, the range around those bytes that it is true of.
  std::pair<Address, Address> LastCleanBytes(uint32_t allocation) const {
    const auto [begin, end] = known_[allocation % known_.size()].bits;
    return {(begin + 7) / 8, end / 8};
  }

  // Other tasks cannot see a cached store before its write-back, so adjoining ones can wait for it.
  void NoteCachedStore(uint32_t allocation, Address address, uint64_t bytes) {
    if (stored_.bytes != 0 && allocation == stored_in_ &&
        address == stored_.address + stored_.bytes) {
      stored_.bytes += bytes;
    } else if (!IsClean(allocation, address, bytes)) {
      stored_in_ = allocation;
      stored_ = {address, bytes, 0, 1, 0};
    }
  }
  void ApplyStores() {
    if (stored_.bytes != 0) shared_.Clear(stored_in_, std::exchange(stored_, {}));
  }

 private:
  struct Known {
    uint32_t allocation;
    uint64_t marks;
    std::pair<uint64_t, uint64_t> bits;

    bool Holds(Address address, uint64_t bytes) const {
      return bits.first <= address * 8 && (address + bytes) * 8 <= bits.second;
    }
  };

  [[gnu::noinline]] const Known& Learn(uint32_t allocation, Address address) {
    const uint64_t marks = shared_.marks();
    return known_[allocation % known_.size()] = {allocation, marks,
                                                 shared().CleanAround(allocation, address * 8)};
  }

  GlobalTaint& shared_;
  std::array<Known, 8> known_{};
  uint32_t stored_in_ = 0;
  Span stored_{};
};

}  // namespace ascsim
