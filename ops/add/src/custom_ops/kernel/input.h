// One input's way from GM to the vector unit: load, widen, scale by alpha, broadcast.
#pragma once

#include "custom_ops/kernel/arithmetic.h"
#include "custom_ops/kernel/broadcast.h"
#include "custom_ops/kernel/exact_copy.h"
#include "custom_ops/kernel/tile.h"

namespace custom_ops {

// While consecutive tiles need the same span, it is loaded and prepared once and stays in UB.
template <DataType type>
class Input {
  using Stored = typename Element<type>::Stored;
  using Wide = typename Element<type>::Wide;

 public:
  __aicore__ inline void Init(AscendC::TPipe& pipe, GM_ADDR address, const AddTiling& tiling,
                              const InputTiling& input, bool scaled) {
    scaled_ = scaled;
    global_.SetGlobalBuffer(reinterpret_cast<__gm__ Stored*>(address));
#if ADD_HAS_L2_HINT
    if (input.bypass_l2) global_.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
#endif
    pipe.InitBuffer(queue_, kBuffers, input.buffer_elements * sizeof(Stored));
    if constexpr (Element<type>::kWidens) {
      pipe.InitBuffer(widened_, input.buffer_elements * sizeof(Wide));
    }
    broadcaster_.Init(pipe, tiling, input);
  }

  __aicore__ inline void CopyIn(const Span& span) {
    if (Same(span, newest_)) return;
    newest_ = span;
    const AscendC::LocalTensor<Stored> buffer = queue_.template AllocTensor<Stored>();
    Load(buffer, global_[span.offset], span.count);
    queue_.EnQue(buffer);
  }

  // The input's value for each of a tile's `count` elements.
  __aicore__ inline AscendC::LocalTensor<Wide> Take(const Span& span, uint32_t count,
                                                    const AddTiling& tiling,
                                                    const AscendC::LocalTensor<Wide>& scratch) {
    if (!Same(span, held_)) {
      held_ = span;
      loaded_ = queue_.template DeQue<Stored>();
      if constexpr (Element<type>::kWidens) {
        values_ = widened_.Get<Wide>();
        Widen(values_, loaded_, scratch, span.count);
      } else {
        values_ = loaded_;
      }
      if (scaled_) Scale<Stored>(values_, tiling, scratch, span.count);
      expanded_count_ = 0;
    }
    if (count > expanded_count_) {
      expanded_ = broadcaster_.Expand(values_, count);
      expanded_count_ = count;
    }
    return expanded_;
  }

  __aicore__ inline void ReleaseUnlessNeededFor(const Span& next) {
    if (!Same(next, held_)) queue_.FreeTensor(loaded_);
  }

 private:
  __aicore__ static inline bool Same(const Span& a, const Span& b) {
    return a.offset == b.offset && a.count == b.count;
  }

  AscendC::GlobalTensor<Stored> global_;
  AscendC::TQue<AscendC::TPosition::VECIN, kBuffers> queue_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> widened_;
  Broadcaster<Wide> broadcaster_;
  bool scaled_ = false;

  Span newest_{};  // The last span that was enqueued.
  Span held_{};    // The last one that was dequeued. The tensors below are its stages.
  AscendC::LocalTensor<Stored> loaded_;
  AscendC::LocalTensor<Wide> values_;
  AscendC::LocalTensor<Wide> expanded_;
  uint32_t expanded_count_ = 0;
};

}  // namespace custom_ops
