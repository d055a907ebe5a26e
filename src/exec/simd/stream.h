// Long copies, whose stores can bypass the host's caches.
#pragma once

#include <cstdint>

namespace ascsim {

// The ranges must not overlap.
void CopyVectors(uint8_t* dst, const uint8_t* src, uint64_t bytes, bool stream);
// Other threads may not see streamed stores until this has run.
void FinishStreaming();

}  // namespace ascsim
