// One input's way from GM to the arithmetic. An input of z's shape and type is only loaded. Any
// other passes some of these stages: bytes to halves, arrange in the tile's order, widen, scale by
// alpha.
#pragma once

#include "custom_ops/kernel/arithmetic.h"
#include "custom_ops/kernel/gather.h"
#include "custom_ops/kernel/tile_copy.h"

namespace custom_ops {

// While consecutive tiles need the same part, it is loaded and prepared once and stays in UB.
class Input {
 public:
  __aicore__ inline Input(const AddTiling& tiling, const InputTiling& input, bool scaled)
      : tiling_(tiling),
        input_(input),
        scaled_(scaled),
        size_(input.halves_bytes > 0 ? sizeof(half) : input.element_bytes) {}

  __aicore__ inline void Init(AscendC::TPipe& pipe, GM_ADDR address) {
    // A tensor takes no negative offset, so it begins at the lowest address that the strides reach.
    for (uint32_t axis = 0; axis < tiling_.rank; ++axis) {
      const int64_t stride = input_.strides[axis] * input_.element_bytes;
      if (stride < 0) origin_ -= stride * static_cast<int64_t>(tiling_.lengths[axis] - 1);
    }
    global_.SetGlobalBuffer(address - origin_);
#if ADD_HAS_L2_HINT
    if (input_.bypass_l2) global_.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
#endif
    pipe.InitBuffer(queue_, kBuffers, input_.loaded_bytes);
    halves_ = Reserve(pipe, buffers_[0], input_.halves_bytes);
    arranged_ = Reserve(pipe, buffers_[1], input_.arranged_bytes);
    offsets_ = Reserve(pipe, buffers_[2], input_.offsets_bytes);
    widened_ = Reserve(pipe, buffers_[3], input_.widened_bytes);
#if ADD_HAS_GATHER
    if (input_.offsets_bytes > 0)
      Gatherer(tiling_, input_, size_).WriteOffsets(offsets_, arranged_);
#endif
  }

  __aicore__ inline void CopyIn(const Part& part) {
    if (Same(part, newest_)) return;
    newest_ = part;
    const Bytes buffer = queue_.AllocTensor<uint8_t>();
    LoadPart(tiling_, input_, part, buffer, global_, origin_);
    queue_.EnQue(buffer);
  }

  // The input's value, in the wide type, for each of a tile's elements.
  __aicore__ inline const Bytes& Take(const Part& part, const Scratch& scratch) {
    if (Same(part, held_)) return values_;
    held_ = part;
    loaded_ = queue_.DeQue<uint8_t>();
    values_ = loaded_;
    const uint32_t count = CountOf(tiling_, part);
    // The previous tile's arithmetic may still be reading the buffers of these stages.
    if (input_.halves_bytes + input_.arranged_bytes + input_.widened_bytes > 0 || scaled_) {
      AwaitVector();
    }
    if (input_.halves_bytes > 0) {
      BytesToHalves(input_.type, halves_, values_, Place(tiling_, input_, part).end);
      values_ = halves_;
    }
    if (input_.arrangement != Arrangement::kNone) {
      Arrange(part, count, scratch);
      values_ = arranged_;
    }
    if (input_.type == DataType::kBool && tiling_.type != DataType::kBool) {
      ClampToOne(values_, count, scratch[0]);
    }
    if (input_.widened_bytes > 0) {
      Widen(input_, tiling_.wide_type, widened_, values_, count, scratch);
      values_ = widened_;
    }
    if (scaled_) Scale(tiling_, values_, count, scratch);
    return values_;
  }

  __aicore__ inline void ReleaseUnlessNeededFor(const Part& next) {
    if (!Same(next, held_)) queue_.FreeTensor(loaded_);
  }

 private:
  __aicore__ static inline bool Same(const Part& a, const Part& b) {
    return a.offset == b.offset && a.steps == b.steps && a.rows == b.rows;
  }

  __aicore__ inline void Arrange(const Part& part, uint32_t count, const Scratch& scratch) {
    if (input_.arrangement == Arrangement::kRepeat) {
      Repeat(count / input_.repeats, input_.repeats, scratch[0]);
    } else if (size_ == sizeof(uint16_t)) {
      ArrangeWords<uint16_t>(part, count);
    } else {
      ArrangeWords<uint32_t>(part, count);
    }
  }

  __aicore__ inline void Repeat(uint32_t count, uint32_t times, const Bytes& scratch) {
#if ADD_HAS_VECTOR_COPY
    if (times * size_ > kBlockBytes) {
      return RepeatByCopying(arranged_, values_, count, size_, times, scratch);
    }
#endif
    RepeatByTransposing(arranged_, values_, count, size_, times, scratch);
  }

  template <typename Word>
  __aicore__ inline void ArrangeWords(const Part& part, uint32_t count) {
    if (input_.arrangement == Arrangement::kFill) return Fill<Word>(count);
    if (input_.arrangement == Arrangement::kGather) {
      return Gatherer(tiling_, input_, size_).Gather<Word>(arranged_, values_, part, offsets_);
    }
    if constexpr (sizeof(Word) == sizeof(uint16_t) || ADD_HAS_WIDE_TRANSPOSE) {
      TransposeMatrix<Word>(arranged_, values_, part.rows, part.steps,
                            input_.ub_strides[tiling_.split_axis], tiling_.pitch);
    }
  }

  template <typename Word>
  __aicore__ inline void Fill(uint32_t count) {
    const bool is_pair = size_ > sizeof(Word);
    Await<AscendC::HardEvent::V_S>();
    const Word low = As<Word>(values_).GetValue(0);
    const Word high = is_pair ? As<Word>(values_).GetValue(1) : 0;
    Await<AscendC::HardEvent::S_V>();
    if (is_pair) return FillPairs(arranged_, low, high, count);
    AscendC::Duplicate(As<Word>(arranged_), low, count);
    AwaitVector();
  }

  const AddTiling& tiling_;
  const InputTiling& input_;
  bool scaled_;
  uint32_t size_;  // Of an element while it is arranged.
  GlobalBytes global_;
  int64_t origin_ = 0;
  AscendC::TQue<AscendC::TPosition::VECIN, kBuffers> queue_;
  Buffer buffers_[4];
  Bytes halves_;
  Bytes arranged_;
  Bytes offsets_;
  Bytes widened_;

  Part newest_{};  // The last part that was enqueued.
  Part held_{};    // The last one that was dequeued,
  Bytes loaded_;   // as it was loaded,
  Bytes values_;   // and after its latest stage.
};

}  // namespace custom_ops
