// What all parts of the kernel use: untyped tensors, and waiting.
#pragma once

#include "custom_ops/add_tiling.h"
#include "custom_ops/kernel/chip_features.h"

namespace custom_ops {

using Bytes = AscendC::LocalTensor<uint8_t>;
using GlobalBytes = AscendC::GlobalTensor<uint8_t>;
using Buffer = AscendC::TBuf<AscendC::TPosition::VECCALC>;

template <typename T>
__aicore__ inline AscendC::LocalTensor<T> As(const Bytes& bytes) {
  return bytes.ReinterpretCast<T>();
}

template <typename T>
__aicore__ inline T Smaller(T a, T b) {
  return a < b ? a : b;
}

__aicore__ inline uint32_t UnitsFor(uint32_t count, uint32_t unit) {
  return (count + unit - 1) / unit;
}

// A vector instruction may start before the previous one has finished, unless this is between them.
__aicore__ inline void AwaitVector() { AscendC::PipeBarrier<PIPE_V>(); }

// For HardEvent::A_B, pipe B waits until pipe A has done all that it was given.
template <AscendC::HardEvent event>
__aicore__ inline void Await() {
  const auto id = static_cast<event_t>(GetTPipePtr()->FetchEventID(event));
  AscendC::SetFlag<event>(id);
  AscendC::WaitFlag<event>(id);
}

// A buffer that the plan gives no bytes takes no room.
__aicore__ inline Bytes Reserve(AscendC::TPipe& pipe, Buffer& buffer, uint32_t bytes) {
  if (bytes == 0) return {};
  pipe.InitBuffer(buffer, bytes);
  return buffer.Get<uint8_t>();
}

}  // namespace custom_ops
