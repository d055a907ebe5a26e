// The finished kernel, for any length. Step 8 explains it, and step 9 gives it a real host.
#pragma once

#include "stages.h"

// The stages again, with copies that count bytes instead of whole 32-byte blocks.
class ExactStages : public AddStages {
 public:
  using AddStages::AddStages;

  __aicore__ inline void CopyIn(uint64_t offset, uint32_t count) {
    Load(x_queue, x_global[offset], count);
    Load(y_queue, y_global[offset], count);
  }

  __aicore__ inline void CopyOut(uint64_t offset, uint32_t count) {
    LocalTensor<float> z = z_queue.DeQue<float>();
    DataCopyPad(z_global[offset], z, OneRun(count));
    z_queue.FreeTensor(z);
  }

 private:
  __aicore__ inline DataCopyExtParams OneRun(uint32_t count) {
    return {1, static_cast<uint32_t>(count * sizeof(float)), 0, 0, 0};
  }

  __aicore__ inline void Load(TQue<TPosition::VECIN, 1>& queue, const GlobalTensor<float>& source,
                              uint32_t count) {
    LocalTensor<float> tile = queue.AllocTensor<float>();
    DataCopyPad(tile, source, OneRun(count), DataCopyPadExtParams<float>{false, 0, 0, 0});
    queue.EnQue(tile);
  }
};

struct AddTiling {
  uint64_t length;
  uint64_t block_length;  // The last block may get less.
  uint32_t tile_length;   // A block's last tile may be shorter.
};

__global__ __aicore__ void add_custom(GM_ADDR x, GM_ADDR y, GM_ADDR z, AddTiling tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  ExactStages stages(x, y, z, tiling.tile_length, /*buffers=*/2);
  const uint64_t start = GetBlockIdx() * tiling.block_length;
  uint64_t end = start + tiling.block_length;
  if (end > tiling.length) end = tiling.length;
  for (uint64_t offset = start; offset < end; offset += tiling.tile_length) {
    const uint32_t count = end - offset < tiling.tile_length ? end - offset : tiling.tile_length;
    stages.CopyIn(offset, count);
    stages.Compute(count);
    stages.CopyOut(offset, count);
  }
}
