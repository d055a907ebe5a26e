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
void RmsNorm(float* y, const float* x, const float* gamma, size_t rows, size_t columns,
             float epsilon);
// A row of x has `columns` gates and then as many values.
void SwiGlu(uint16_t* y, const uint16_t* x, size_t rows, size_t columns);

inline constexpr size_t kTransposedRows = 128;  // `rows` is a multiple of this.
void Transpose(uint16_t* y, size_t y_columns, const uint16_t* x, size_t rows, size_t columns);
// Rows have 64 values.
void Attention(uint16_t* o, const uint16_t* q, size_t queries, const uint16_t* k, const uint16_t* v,
               size_t keys);

}  // namespace native
