// What the host needs to know of the kernel.
#pragma once

#include <cstdint>

constexpr uint32_t kTotalLength = 8 * 2048;
constexpr uint32_t kCores = 8;

// Queues z = x + y on the stream. Each pointer is device memory for kTotalLength halves.
void add_custom_do(uint32_t blocks, void* stream, uint8_t* x, uint8_t* y, uint8_t* z);
