#pragma once

#include "kernel_operator.h"

using namespace AscendC;

template <typename T>
__aicore__ inline GlobalTensor<T> Global(GM_ADDR address, bool bypass_l2 = false) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  if (bypass_l2) tensor.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
  return tensor;
}

template <typename T>
__aicore__ inline LocalTensor<T> Local(uint32_t address, uint32_t elements) {
  return {TPosition::VECCALC, address, elements};
}

__aicore__ inline uint32_t Least(uint32_t a, uint32_t b) { return a < b ? a : b; }

// The flags of a load, compute and store loop over one or two sets of buffers.
class Stages {
 public:
  __aicore__ explicit Stages(int sets) : sets_(sets) {
    for (int set = 0; set < sets_; ++set) {
      SetFlag<HardEvent::V_MTE2>(set);
      SetFlag<HardEvent::MTE3_V>(set);
    }
  }
  __aicore__ ~Stages() {
    for (int set = 0; set < sets_; ++set) {
      WaitFlag<HardEvent::V_MTE2>(set);
      WaitFlag<HardEvent::MTE3_V>(set);
    }
  }

  // Gives the set of buffers to use.
  __aicore__ int BeginLoad() {
    WaitFlag<HardEvent::V_MTE2>(set_);
    return set_;
  }
  __aicore__ void BeginCompute() {
    SetFlag<HardEvent::MTE2_V>(set_);
    WaitFlag<HardEvent::MTE2_V>(set_);
    WaitFlag<HardEvent::MTE3_V>(set_);
  }
  __aicore__ void BeginStore() {
    SetFlag<HardEvent::V_MTE2>(set_);
    SetFlag<HardEvent::V_MTE3>(set_);
    WaitFlag<HardEvent::V_MTE3>(set_);
  }
  __aicore__ void End() {
    SetFlag<HardEvent::MTE3_V>(set_);
    set_ = (set_ + 1) % sets_;
  }

 private:
  int sets_;
  int set_ = 0;
};
