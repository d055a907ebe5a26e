#include "machine/launch.h"

#include <algorithm>

namespace ascsim {

Placement::Placement(const Chip& chip, KernelKind kernel, const KernelBody& body, uint32_t blocks)
    : blocks_(blocks) {
  uint32_t& vectors = per_block_[IndexOf(CoreKind::kVector)];
  uint32_t& cubes = per_block_[IndexOf(CoreKind::kCube)];
  vectors = CoresPerBlock(kernel, CoreKind::kVector);
  if (chip.architecture->SplitsCores()) {
    cubes = CoresPerBlock(kernel, CoreKind::kCube);
  } else {
    vectors = std::max(vectors, 1U);
  }
  // A block takes its cube core even if it has nothing to run there.
  blocks_at_once_ = std::min(blocks, cubes != 0 ? chip.cube_cores : chip.vector_cores / vectors);
  for (int kind = 0; kind < kCoreKindCount; ++kind) {
    if (body.run[kind] == nullptr) per_block_[kind] = 0;
  }
}

}  // namespace ascsim
