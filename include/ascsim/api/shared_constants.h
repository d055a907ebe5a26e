// The vendor's named sizes that both kernels and tiling code use. Valid C++11.
#pragma once

#include <cstdint>

namespace AscendC {

constexpr int32_t BLOCK_CUBE = 16;

}  // namespace AscendC
