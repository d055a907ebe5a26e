// Broadcasting inside UB: from the few elements that a tile loads to one for each of its own.
#pragma once

#include "custom_ops/kernel/arithmetic.h"
#include "custom_ops/kernel/tile.h"

namespace custom_ops {

// For HardEvent::A_B, pipe B waits until pipe A has done all that it was given.
template <AscendC::HardEvent event>
__aicore__ inline void Await() {
  const auto id = static_cast<event_t>(GetTPipePtr()->FetchEventID(event));
  AscendC::SetFlag<event>(id);
  AscendC::WaitFlag<event>(id);
}

template <typename T>
class Broadcaster {
 public:
  __aicore__ inline void Init(AscendC::TPipe& pipe, const AddTiling& tiling,
                              const InputTiling& input) {
    expansion_ = input.expansion;
    if (expansion_ == Expansion::kNone) return;
    pipe.InitBuffer(expanded_, tiling.buffer_elements * sizeof(T));
    if (expansion_ == Expansion::kFill) return;
    pipe.InitBuffer(offsets_, tiling.buffer_elements * sizeof(uint32_t));
    WriteOffsets(tiling, input);
  }

  __aicore__ inline AscendC::LocalTensor<T> Expand(const AscendC::LocalTensor<T>& loaded,
                                                   uint32_t count) {
    if (expansion_ == Expansion::kNone) return loaded;
    const AscendC::LocalTensor<T> expanded = expanded_.Get<T>();
    if (expansion_ == Expansion::kFill) {
      Await<AscendC::HardEvent::V_S>();
      const T value = loaded.GetValue(0);
      Await<AscendC::HardEvent::S_V>();
      AscendC::Duplicate(expanded, value, count);
    } else {
      Gather(expanded, loaded, count);
    }
    AwaitVector();
    return expanded;
  }

 private:
  __aicore__ inline void Gather(const AscendC::LocalTensor<T>& dst,
                                const AscendC::LocalTensor<T>& src, uint32_t count) {
    const AscendC::LocalTensor<uint32_t> offsets = offsets_.Get<uint32_t>();
#if ADD_HAS_GATHER
    AwaitVector();
    AscendC::Gather(dst, src, offsets, 0, count);
#else
    Await<AscendC::HardEvent::V_S>();
    for (uint32_t i = 0; i < count; ++i) {
      dst.SetValue(i, src.GetValue(offsets.GetValue(i) / sizeof(T)));
    }
    Await<AscendC::HardEvent::S_V>();
#endif
  }

  // For each element of a tile, the byte offset of its source among those loaded.
  __aicore__ inline void WriteOffsets(const AddTiling& tiling, const InputTiling& input) {
    const AscendC::LocalTensor<int32_t> offsets = offsets_.Get<int32_t>();
    const uint32_t count = tiling.piece_steps * tiling.step_elements;

    // The scalar unit is slow: it writes just the first few steps, up to the end of a block.
    uint32_t written = ADD_HAS_ALL_INTEGER_OPS ? tiling.step_elements : count;
    while (written * sizeof(int32_t) % kBlockBytes != 0) written *= 2;
    written = Smaller(written, count);
    uint64_t position[kMaxRank] = {};
    uint64_t source = 0;
    for (uint32_t i = 0; i < written; ++i) {
      offsets.SetValue(i, static_cast<int32_t>(source * sizeof(T)));
      uint32_t axis = tiling.rank - 1;
      for (; axis > tiling.split_axis && position[axis] + 1 == tiling.lengths[axis]; --axis) {
        source -= position[axis] * input.strides[axis];
        position[axis] = 0;
      }
      ++position[axis];
      source += input.strides[axis];
    }
    Await<AscendC::HardEvent::S_V>();

#if ADD_HAS_ALL_INTEGER_OPS
    // Later steps are those again, further on in the input.
    for (; written < count; written *= 2, source *= 2) {
      AscendC::Adds(offsets[written], offsets, static_cast<int32_t>(source * sizeof(T)),
                    Smaller(written, count - written));
      AwaitVector();
    }
#endif
  }

  Expansion expansion_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> expanded_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> offsets_;
};

}  // namespace custom_ops
