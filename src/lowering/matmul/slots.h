// Buffers that one pipe fills and another empties, with the flags that order the two.
#pragma once

#include "ascsim/abi/core.h"
#include "lowering/matmul/job.h"

namespace ascsim::matmul {

class Slots {
 public:
  Slots(Route route, Site site) : route_(route), site_(site) {}

  // One or two buffers of `bytes`, from the start of `memory`.
  void Place(const View& memory, uint64_t bytes, bool twice) {
    memory_ = memory;
    bytes_ = bytes;
    count_ = twice ? 2 : 1;
  }
  uint64_t total_bytes() const { return bytes_ * count_; }
  int count() const { return count_; }
  View operator[](int slot) const { return memory_.Advanced(slot * bytes_); }

  // The next slot, once what it held has been read.
  int Take() {
    latest_ = (latest_ + 1) % count_;
    AwaitRelease(latest_);
    return latest_;
  }
  void Filled() const { Order(route_, site_); }
  // A later release of the same slot replaces an earlier one.
  void Release(int slot) {
    AwaitRelease(slot);
    ids_[slot] = FindEventId(route_.Reversed(), true, site_);
    SetEvent(route_.Reversed(), ids_[slot], site_);
  }
  void Finish() {
    for (int slot = 0; slot < count_; ++slot) AwaitRelease(slot);
  }

 private:
  void AwaitRelease(int slot) {
    if (ids_[slot] < 0) return;
    WaitEvent(route_.Reversed(), ids_[slot], site_);
    ReleaseEventId(route_.Reversed(), ids_[slot], site_);
    ids_[slot] = -1;
  }

  Route route_;
  Site site_;
  View memory_{};
  uint64_t bytes_ = 0;
  int count_ = 1;
  int latest_ = -1;
  int32_t ids_[2] = {-1, -1};
};

}  // namespace ascsim::matmul
