// Puts loaded elements in a tile's order one by one, which works for any strides.
#pragma once

#include "custom_ops/kernel/tile_copy.h"

namespace custom_ops {

// Elements of `size` bytes are gathered as one word of 16 or 32 bits, or as two of 32.
class Gatherer {
 public:
  __aicore__ inline Gatherer(const AddTiling& tiling, const InputTiling& input, uint32_t size)
      : tiling_(tiling), input_(input), size_(size), words_(UnitsFor(size, sizeof(uint32_t))) {}

#if ADD_HAS_GATHER
  // For each word of the largest tile, the offset of its source in bytes. Overwrites `scratch`.
  __aicore__ inline void WriteOffsets(const Bytes& table, const Bytes& scratch) const {
    const AscendC::LocalTensor<int32_t> offsets = As<int32_t>(table);
    const uint32_t run = tiling_.extents[tiling_.split_axis] * tiling_.step_elements * words_;
    const uint32_t pitch = tiling_.pitch * words_;
    AscendC::Duplicate(offsets, static_cast<int32_t>(FirstElement() * size_),
                       pitch > 0 ? pitch : run);
    AwaitVector();
    const uint32_t chunk = input_.arranged_bytes / sizeof(float);
    for (uint32_t first = 0; first < run; first += chunk) {
      AddAxes(offsets[first], first, Smaller(chunk, run - first), scratch);
    }
    if (pitch == 0) return;

    // Later rows are those before them again, further on in the input.
    const uint32_t rows = tiling_.extents[tiling_.row_axis];
    for (uint32_t written = 1; written < rows; written *= 2) {
      const int32_t further =
          input_.ub_strides[tiling_.row_axis] * static_cast<int32_t>(written * size_);
      AscendC::Adds(offsets[written * pitch], offsets, further,
                    Smaller(written, rows - written) * pitch);
      AwaitVector();
    }
  }
#endif

  template <typename Word>
  __aicore__ inline void Gather(const Bytes& dst, const Bytes& src, const Part& part,
                                [[maybe_unused]] const Bytes& table) const {
    const uint32_t shift = Place(tiling_, input_, part).shift;
#if ADD_HAS_GATHER
    AscendC::Gather(As<Word>(dst), As<Word>(src), As<uint32_t>(table), shift * size_,
                    CountOf(tiling_, part) * words_);
    AwaitVector();
#else
    Await<AscendC::HardEvent::V_S>();
    const uint32_t first = FirstElement() + shift;
    for (uint32_t row = 0; row < part.rows; ++row) {
      for (uint32_t i = 0; i < part.steps * tiling_.step_elements; ++i) {
        const uint32_t target = (row * tiling_.pitch + i) * words_;
        const uint32_t source = (first + DistanceTo(row, i)) * words_;
        for (uint32_t word = 0; word < words_; ++word) {
          As<Word>(dst).SetValue(target + word, As<Word>(src).GetValue(source + word));
        }
      }
    }
    Await<AscendC::HardEvent::S_V>();
#endif
  }

 private:
  // Where the largest tile's first element lies among those loaded.
  __aicore__ inline uint32_t FirstElement() const {
    uint32_t index = 0;
    for (uint32_t axis = 0; axis < tiling_.rank; ++axis) {
      const int32_t stride = input_.ub_strides[axis];
      if (stride < 0) index += (tiling_.extents[axis] - 1) * Magnitude(stride);
    }
    return index;
  }

#if ADD_HAS_GATHER
  // A step along an axis adds its stride, and takes back what the axis inside it has added.
  __aicore__ inline void AddAxes(const AscendC::LocalTensor<int32_t>& offsets, uint32_t first,
                                 uint32_t count, const Bytes& scratch) const {
    int32_t added = 0;
    if (words_ > 1) {
      AddSteps(offsets, first, count, 1, sizeof(uint32_t), scratch);
      added = static_cast<int32_t>(size_);
    }
    uint32_t period = words_;
    for (uint32_t axis = tiling_.rank; axis-- > tiling_.split_axis;) {
      const int32_t stride = input_.ub_strides[axis] * static_cast<int32_t>(size_);
      if (stride != added) AddSteps(offsets, first, count, period, stride - added, scratch);
      added = stride * static_cast<int32_t>(tiling_.extents[axis]);
      period *= tiling_.extents[axis];
    }
  }

  // offsets[i] += (first + i) / period * step. The vector unit cannot divide integers. In floats,
  // the half keeps the quotient further from a whole number than any rounding error reaches.
  __aicore__ static inline void AddSteps(const AscendC::LocalTensor<int32_t>& offsets,
                                         uint32_t first, uint32_t count, uint32_t period,
                                         int32_t step, const Bytes& scratch) {
    const AscendC::LocalTensor<float> floats = As<float>(scratch);
    const AscendC::LocalTensor<int32_t> integers = As<int32_t>(scratch);
    AscendC::CreateVecIndex(floats, static_cast<float>(static_cast<int32_t>(first)) + 0.5F, count);
    AwaitVector();
    AscendC::Muls(floats, floats, 1 / static_cast<float>(static_cast<int32_t>(period)), count);
    AwaitVector();
    AscendC::Cast(integers, floats, AscendC::RoundMode::CAST_FLOOR, count);
    AwaitVector();
    AscendC::Muls(integers, integers, step, count);
    AwaitVector();
    AscendC::Add(offsets, offsets, integers, count);
    AwaitVector();
  }
#else
  __aicore__ inline int32_t DistanceTo(uint32_t row, uint32_t index) const {
    int32_t distance =
        row == 0 ? 0 : static_cast<int32_t>(row) * input_.ub_strides[tiling_.row_axis];
    for (uint32_t axis = tiling_.rank; axis-- > tiling_.split_axis;) {
      distance += static_cast<int32_t>(index % tiling_.extents[axis]) * input_.ub_strides[axis];
      index /= tiling_.extents[axis];
    }
    return distance;
  }
#endif

  const AddTiling& tiling_;
  const InputTiling& input_;
  [[maybe_unused]] uint32_t size_;
  uint32_t words_;
};

}  // namespace custom_ops
