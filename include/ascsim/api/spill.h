// A TPipe's SPM buffer.
#pragma once

#include <cstdint>

#include "ascsim/api/copy.h"

namespace ascsim {

class SpillArea {
 public:
  void Place(const View& workspace, int32_t bytes, Site site) {
    CheckRange("bufferSize", bytes, 0, INT32_MAX, site);
    view_ = workspace;
    bytes_ = bytes;
  }

  // The reference's examples use no flags around these copies, so each is ordered with all pipes.
  template <typename T, bool kStores>
  void Move(const View& local, const Bursts& bursts, int32_t offset, Site site) const {
    if (bytes_ < 0) return ReportParameter("the SPM buffer needs InitSpmBuffer first", site);
    if (bursts.count == 0 || bursts.bytes == 0) return;
    const uint64_t stride = kStores ? bursts.dst_stride : bursts.src_stride;
    const auto span = static_cast<int64_t>((bursts.count - 1) * stride +
                                           (bursts.bytes & ~uint64_t{bursts.dropped_bits}));
    CheckRange("the end of the copy in the SPM buffer, in bytes,", offset + span, span, bytes_,
               site);
    const View spilled = view_.Advanced(offset);
    DrainPipe(Pipe::kAll, site);
    IssueCopy<T, kStores>(kStores ? spilled : local, kStores ? local : spilled, bursts, site);
    DrainPipe(Pipe::kAll, site);
  }
  template <typename T, bool kStores>
  void Move(const View& local, uint32_t count, int32_t offset, Site site) const {
    Move<T, kStores>(local, BurstsOf<T>(count), offset, site);
  }

 private:
  View view_{};
  int32_t bytes_ = -1;
};

}  // namespace ascsim
