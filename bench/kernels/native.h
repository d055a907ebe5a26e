// The baselines: each kernel fused into as few passes as it allows, with prefetching and streaming
// stores. Build with -march=native. Arrays are aligned to 64 bytes, and counts are multiples of 64.
#pragma once

#include <cstddef>
#include <cstdint>

namespace native {

void Softmax(float* y, const float* x, size_t rows, size_t columns);
void LayerNorm(float* y, const float* x, const float* gamma, const float* beta, size_t rows,
               size_t columns, float epsilon);
void Gelu(float* y, const float* x, size_t count);
// uint16_t stands for half.
void Quantize(int8_t* y, const uint16_t* x, size_t count, float scale);

}  // namespace native
