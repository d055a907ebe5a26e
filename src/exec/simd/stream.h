// Copies in whole vectors. A long one's stores can bypass the host's caches.
#pragma once

#include <cstdint>

namespace ascsim {

// The ranges must not overlap.
void CopyVectors(uint8_t* dst, const uint8_t* src, uint64_t bytes, bool stream);
// Fills `repeats` whole repeats, each with one 32-byte block. The blocks lie `stride` apart.
void RepeatBlocks(uint8_t* dst, const uint8_t* blocks, uint64_t stride, uint32_t repeats);
// Other threads may not see streamed stores until this has run.
void FinishStreaming();

}  // namespace ascsim
