#pragma once

#include <cstring>

#include "exec/simd/stream.h"
#include "machine/core.h"

namespace ascsim {

void RunCopy(Core& core, const Instruction& copy);

// Whether stores to this view should bypass the host's caches, which its allocation would only
// flush.
inline bool ShouldStream(const View& view, uint64_t bytes) {
  constexpr uint64_t kStreamedAllocationBytes = uint64_t{8} << 20;
  constexpr uint64_t kStreamedRunBytes = 256;
  return view.end - view.begin >= kStreamedAllocationBytes && bytes >= kStreamedRunBytes;
}

inline void CopyBytes(const View& dst, Address to, Address from, uint64_t bytes) {
  // From here memmove uses a string instruction, which is slow on memory that is not in the cache.
  constexpr uint64_t kLongCopyBytes = 2048;
  const bool stream = ShouldStream(dst, bytes);
  if (stream || (bytes >= kLongCopyBytes && (to + bytes <= from || from + bytes <= to))) {
    CopyVectors(Pointer(to), Pointer(from), bytes, stream);
  } else {
    std::memmove(Pointer(to), Pointer(from), bytes);
  }
}

}  // namespace ascsim
