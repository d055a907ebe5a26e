#include "host/acl/host_memory.h"

#include <algorithm>
#include <fstream>
#include <optional>
#include <string>

namespace ascsim::acl {
namespace {

// From a line such as "SwapFree:  1024 kB".
std::optional<uint64_t> FieldBytes(const char* path, const std::string& name) {
  std::ifstream file(path);
  for (std::string word; file >> word;) {
    uint64_t kib = 0;
    if (word == name && file >> kib) return kib << 10;
  }
  return std::nullopt;
}

// A container sees its own control group as the root, in version 2 or 1.
uint64_t ContainerLimit() {
  for (const char* path :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    uint64_t bytes = 0;
    if (std::ifstream(path) >> bytes) return bytes;
  }
  return UINT64_MAX;
}

}  // namespace

uint64_t HostMemoryLimit() {
  const std::optional<uint64_t> available = FieldBytes("/proc/meminfo", "MemAvailable:");
  if (!available) return UINT64_MAX;
  const uint64_t resident = FieldBytes("/proc/self/status", "RssAnon:").value_or(0);
  const uint64_t swap = FieldBytes("/proc/meminfo", "SwapFree:").value_or(0) +
                        FieldBytes("/proc/self/status", "VmSwap:").value_or(0);
  return std::min(*available + resident, ContainerLimit()) + swap;
}

}  // namespace ascsim::acl
