// The flags that the device compiler adds between a scalar access and the work that it depends on.
//
// Where it puts the set is unknown, so this assumes the earliest place: right after the latest
// instruction that touches the same bytes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "machine/footprint.h"
#include "machine/visibility/pipe_order.h"

namespace ascsim {

class AutoSync {
 public:
  // Work that is further back on its pipe than this many operands is taken to be complete by the
  // time of the next scalar access.
  static constexpr uint64_t kDepth = 128;

  // `before` is what is complete when the instruction starts.
  [[gnu::always_inline]] void Note(Pipe pipe, const Instruction& instruction,
                                   const Footprint& footprint, uint32_t sequence,
                                   const PipeClock& before) {
    Queue& queue = queues_[IndexOf(pipe)];
    if (footprint.spans.empty()) return;
    const auto index = static_cast<uint8_t>(queue.instructions++ % kDepth);
    queue.after[index] = before.With(pipe, sequence);
    uint64_t count = queue.count;
    for (const Span& span : footprint.spans) {
      Pending& pending = queue.latest[count++ % kDepth];
      std::memcpy(&pending, &span, offsetof(Span, operand));
      pending.instruction = index;
      pending.use = instruction.operands[span.operand].use;
    }
    queue.count = count;
    busy_pipes_ |= 1U << IndexOf(pipe);
    clear_count_ = next_clear_ = 0;
  }

  // Has S wait, in `order`. Returns for each pipe the work that it waits for, or 0.
  PipeClock Await(const ScalarAccess& access, PipeOrder& order);
  // True if Await would do nothing. Scalar loops mostly end here.
  bool IsClear(const ScalarAccess& access) const {
    if (busy_pipes_ == 0) return true;
    const Address first = access.view.address;
    for (int i = 0; i < clear_count_; ++i) {
      const Clear& range = clear_[i];
      if (first >= range.begin && first + access.bytes <= range.end &&
          (range.for_writes || !Writes(access.use))) {
        return true;
      }
    }
    return false;
  }

 private:
  static constexpr int kClearRanges = 4;

  // It begins as a Span does. The rings pass through the host's nearest cache, so they are kept
  // small.
  struct Pending {
    Address address;
    uint64_t bytes;
    uint64_t stride;
    uint32_t count;
    uint8_t instruction;
    Use use;
  };
  static_assert(offsetof(Pending, instruction) == offsetof(Span, operand));
  struct Queue {
    const PipeClock& AfterSpan(uint64_t number) const {
      return after[latest[number % kDepth].instruction];
    }

    uint64_t count = 0;
    uint64_t instructions = 0;
    Pending latest[kDepth];
    PipeClock after[kDepth];  // What is complete once each instruction is.
  };
  // Addresses that no unfinished work stands in the way of.
  struct Clear {
    Address begin;
    Address end;
    bool for_writes;
  };

  // What is complete after the latest unfinished work that conflicts with the access. Narrows
  // `clear` to leave out the rest.
  const PipeClock* FindConflict(Pipe pipe, uint32_t known, const ScalarAccess& access,
                                Clear& clear) const;

  uint32_t busy_pipes_ = 0;  // A bit for each that may have unfinished work.
  int clear_count_ = 0;
  int next_clear_ = 0;
  Clear clear_[kClearRanges] = {};
  Queue queues_[kPipeCount];
};

}  // namespace ascsim
