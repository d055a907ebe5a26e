#include "machine/visibility/auto_sync.h"

namespace ascsim {
namespace {

bool Touches(const Span& span, Address begin, Address end) {
  if (span.count == 1 || begin <= span.address) return true;
  const uint64_t offset = (begin - span.address) % span.stride;
  return offset < span.bytes || offset + (end - begin) > span.stride;
}

}  // namespace

const AutoSync::Pending* AutoSync::FindConflict(Pipe pipe, uint32_t known,
                                                const ScalarAccess& access, Clear& clear) const {
  const Queue& queue = queues_[IndexOf(pipe)];
  const Address begin = access.view.address;
  const Address end = begin + access.bytes;
  for (uint64_t back = 1; back <= std::min(queue.count, kDepth); ++back) {
    const Pending& pending = queue.latest[(queue.count - back) % kDepth];
    if (pending.after[pipe] <= known) break;
    if (!pending.written && !clear.for_writes) continue;
    const Span& span = pending.span;
    if (end <= span.address) {
      clear.end = std::min(clear.end, span.address);
    } else if (begin >= span.address + span.Extent()) {
      clear.begin = std::max(clear.begin, span.address + span.Extent());
    } else if (Touches(span, begin, end)) {
      return &pending;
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
    if (const Pending* conflict = FindConflict(pipe, known[pipe], access, clear)) {
      awaited[pipe] = conflict->after[pipe];
      order.Learn(Pipe::kS, conflict->after);
    } else if (queue.count > kDepth) {
      order.Learn(Pipe::kS, queue.latest[queue.count % kDepth].after);
    }
    if (queue.count == 0 ||
        queue.latest[(queue.count - 1) % kDepth].after[pipe] <= order.Before(Pipe::kS)[pipe]) {
      busy_pipes_ &= ~(1U << IndexOf(pipe));
    }
  }
  clear_[next_clear_] = clear;
  next_clear_ = (next_clear_ + 1) % kClearRanges;
  clear_count_ = std::min(clear_count_ + 1, kClearRanges);
  return awaited;
}

}  // namespace ascsim
