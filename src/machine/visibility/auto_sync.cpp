#include "machine/visibility/auto_sync.h"

namespace ascsim {
namespace {

bool Touches(const Span& span, Address begin, Address end) {
  if (span.count == 1 || begin <= span.address) return true;
  const uint64_t offset = (begin - span.address) % span.stride;
  return offset < span.bytes || offset + (end - begin) > span.stride;
}

}  // namespace

const PipeClock* AutoSync::FindConflict(Pipe pipe, uint32_t known, const ScalarAccess& access,
                                        Clear& clear) const {
  const Queue& queue = queues_[IndexOf(pipe)];
  const Address begin = access.view.address;
  const Address end = begin + access.bytes;
  for (uint64_t back = 1; back <= std::min(queue.count, kDepth); ++back) {
    const Pending& pending = queue.latest[(queue.count - back) % kDepth];
    const PipeClock& after = queue.after[pending.instruction];
    if (after[pipe] <= known) break;
    if (!Writes(pending.use) && !clear.for_writes) continue;
    const Span span{pending.address, pending.bytes, pending.stride, pending.count, 0};
    if (end <= span.address) {
      clear.end = std::min(clear.end, span.address);
    } else if (begin >= span.address + span.Extent()) {
      clear.begin = std::max(clear.begin, span.address + span.Extent());
    } else if (Touches(span, begin, end)) {
      return &after;
    } else {
      clear = {begin, end, clear.for_writes};
    }
  }
  return nullptr;
}

PipeClock AutoSync::Await(const ScalarAccess& access, PipeOrder& order) {
  PipeClock awaited{};
  Clear clear{0, UINTPTR_MAX, Writes(access.use)};
  const PipeClock known = order.Before(Pipe::kS);
  for (uint32_t left = busy_pipes_; left != 0; left &= left - 1) {
    const auto pipe = static_cast<Pipe>(__builtin_ctz(left));
    const Queue& queue = queues_[IndexOf(pipe)];
    if (const PipeClock* after = FindConflict(pipe, known[pipe], access, clear)) {
      awaited[pipe] = (*after)[pipe];
      order.Learn(Pipe::kS, *after);
    } else if (queue.count > kDepth) {
      order.Learn(Pipe::kS, queue.AfterSpan(queue.count));
    }
    if (queue.count == 0 ||
        queue.AfterSpan(queue.count - 1)[pipe] <= order.Before(Pipe::kS)[pipe]) {
      busy_pipes_ &= ~(1U << IndexOf(pipe));
    }
  }
  clear_[next_clear_] = clear;
  next_clear_ = (next_clear_ + 1) % kClearRanges;
  clear_count_ = std::min(clear_count_ + 1, kClearRanges);
  return awaited;
}

}  // namespace ascsim
