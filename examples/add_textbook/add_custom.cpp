// The textbook Add: half, shape (8, 2048). Each of 8 cores takes one row, as 16 tiles of 128.
#include "add_custom.h"

#include "kernel_operator.h"

constexpr uint32_t kBlockLength = kTotalLength / kCores;
constexpr uint32_t kTileCount = 16;
constexpr uint32_t kTileLength = kBlockLength / kTileCount;
constexpr uint8_t kBufferCount = 2;  // One buffer fills while the other is in use.

class KernelAdd {
 public:
  __aicore__ inline void Init(GM_ADDR x, GM_ADDR y, GM_ADDR z) {
    const int64_t row_start = AscendC::GetBlockIdx() * kBlockLength;
    x_row_.SetGlobalBuffer((__gm__ half*)x + row_start, kBlockLength);
    y_row_.SetGlobalBuffer((__gm__ half*)y + row_start, kBlockLength);
    z_row_.SetGlobalBuffer((__gm__ half*)z + row_start, kBlockLength);
    pipe_.InitBuffer(x_queue_, kBufferCount, kTileLength * sizeof(half));
    pipe_.InitBuffer(y_queue_, kBufferCount, kTileLength * sizeof(half));
    pipe_.InitBuffer(z_queue_, kBufferCount, kTileLength * sizeof(half));
  }

  __aicore__ inline void Process() {
    for (uint32_t tile = 0; tile < kTileCount; ++tile) {
      CopyIn(tile);
      Compute();
      CopyOut(tile);
    }
  }

 private:
  __aicore__ inline void CopyIn(uint32_t tile) {
    AscendC::LocalTensor<half> x = x_queue_.AllocTensor<half>();
    AscendC::LocalTensor<half> y = y_queue_.AllocTensor<half>();
    AscendC::DataCopy(x, x_row_[tile * kTileLength], kTileLength);
    AscendC::DataCopy(y, y_row_[tile * kTileLength], kTileLength);
    x_queue_.EnQue(x);
    y_queue_.EnQue(y);
  }

  __aicore__ inline void Compute() {
    AscendC::LocalTensor<half> x = x_queue_.DeQue<half>();
    AscendC::LocalTensor<half> y = y_queue_.DeQue<half>();
    AscendC::LocalTensor<half> z = z_queue_.AllocTensor<half>();
    AscendC::Add(z, x, y, kTileLength);
    z_queue_.EnQue(z);
    x_queue_.FreeTensor(x);
    y_queue_.FreeTensor(y);
  }

  __aicore__ inline void CopyOut(uint32_t tile) {
    AscendC::LocalTensor<half> z = z_queue_.DeQue<half>();
    AscendC::DataCopy(z_row_[tile * kTileLength], z, kTileLength);
    z_queue_.FreeTensor(z);
  }

  AscendC::TPipe pipe_;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> x_queue_, y_queue_;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> z_queue_;
  AscendC::GlobalTensor<half> x_row_, y_row_, z_row_;
};

extern "C" __global__ __aicore__ void add_custom(GM_ADDR x, GM_ADDR y, GM_ADDR z) {
  KernelAdd kernel;
  kernel.Init(x, y, z);
  kernel.Process();
}

// Only the device compiler understands <<<>>>. This wrapper lets ordinary C++ launch the kernel.
void add_custom_do(uint32_t blocks, void* stream, uint8_t* x, uint8_t* y, uint8_t* z) {
  add_custom<<<blocks, nullptr, stream>>>(x, y, z);
}
