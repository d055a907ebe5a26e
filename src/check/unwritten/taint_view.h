// One task's way to the taint of GM. It spares a scalar loop the lock and the search on each
// access.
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
  bool IsClean(const View& view, uint64_t bytes) {
    Known& known = known_[view.lease % known_.size()];
    const auto holds = [&] {
      return known.bits.first <= view.address * 8 &&
             (view.address + bytes) * 8 <= known.bits.second;
    };
    const uint64_t marks = shared_.marks();
    if (known.allocation == view.lease && known.marks == marks && holds()) return true;
    known = {view.lease, marks, shared().CleanAround(view.lease, view.address * 8)};
    return holds();
  }

  // Other tasks cannot see a cached store before its write-back, so adjoining ones can wait for it.
  void NoteCachedStore(const View& view, uint64_t bytes) {
    if (stored_.bytes != 0 && view.lease == stored_in_ &&
        view.address == stored_.address + stored_.bytes) {
      stored_.bytes += bytes;
    } else if (!IsClean(view, bytes)) {
      stored_in_ = view.lease;
      stored_ = {view.address, bytes, 0, 1, 0};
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
  };

  GlobalTaint& shared_;
  std::array<Known, 8> known_{};
  uint32_t stored_in_ = 0;
  Span stored_{};
};

}  // namespace ascsim
