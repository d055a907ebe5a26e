// An element-wise call whose lanes lie end to end, as the kernel has made it.
#pragma once

#include "exec/vector/lanewise.h"
#include "machine/memory/validate.h"

namespace ascsim {

// `second` may be null.
[[gnu::always_inline]] inline bool OperandsFit(const DenseLanes& lanes, const View& dst,
                                               const View& first, const View* second) {
  return ASCSIM_LIKELY(lanes.count <= UINT32_MAX && lanes.result_bytes != 0) &&
         FitsUb(dst, lanes.result_bytes) && ASCSIM_LIKELY(lanes.source_bytes != 0) &&
         FitsUb(first, lanes.source_bytes) &&
         (second == nullptr || FitsUb(*second, lanes.source_bytes));
}

struct DenseCall {
  [[gnu::always_inline]] DenseCall(LaneForm lane_form, const View& to, const View& from,
                                   const View* other, CountAndLine numbers, const char* file)
      : form(lane_form),
        dst(to),
        first(from),
        second(*other),
        has_second(true),
        count(numbers.count),
        site(file, numbers.line) {}
  [[gnu::always_inline]] DenseCall(LaneForm lane_form, const View& to, const View& from,
                                   uint64_t scalar_bits, CountAndLine numbers, const char* file)
      : form(lane_form),
        dst(to),
        first(from),
        second(from),
        has_second(false),
        count(numbers.count),
        scalar(scalar_bits),
        site(file, numbers.line) {}

  [[gnu::always_inline]] DenseLanes Lanes() const {
    return {form, count, scalar, dst.address, first.address, second.address};
  }
  [[gnu::always_inline]] bool IsSound() const {
    return OperandsFit(Lanes(), dst, first, has_second ? &second : nullptr);
  }

  LaneForm form;
  const View& dst;
  const View& first;
  const View& second;  // The first again, if it has none.
  bool has_second;
  uint64_t count;
  uint64_t scalar = 0;
  Site site;
};

}  // namespace ascsim
