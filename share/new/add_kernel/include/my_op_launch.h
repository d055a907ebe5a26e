#pragma once

#include "my_op_tiling.h"

// Queues the kernel on the stream. Each pointer is device memory for `tiling.length` floats.
void LaunchMyOpKernel(void* stream, uint8_t* x, uint8_t* y, uint8_t* z,
                      const MyOpTilingData& tiling);
