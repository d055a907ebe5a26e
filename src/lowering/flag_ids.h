// SyncAll and Matmul use some of the flags between cores. The reference warns against sharing them.
#pragma once

#include <cstdint>

#include "ascsim/isa/site.h"

namespace ascsim {

inline constexpr int kFirstSyncAllFlag = 11;
inline constexpr int kLastSyncAllFlag = 14;

enum class FlagUser : uint8_t { kKernel, kSyncAll, kMatmul };

// Notes that this task uses these ids, and warns if the kernel and the library meet in one.
void UseFlagIds(FlagUser user, int first, int last, Site site);

}  // namespace ascsim
