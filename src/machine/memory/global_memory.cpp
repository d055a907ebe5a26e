#include "machine/memory/global_memory.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "machine/memory/line_origins.h"

namespace ascsim {
namespace {

// The device's allocator gives at least this, and the time model depends on it.
constexpr uint64_t kDeviceAlignment = 512;
// Freed allocations keep their addresses for this many frees, so that late uses are recognised.
constexpr size_t kQuarantineLength = 1024;
// These take a quarter of the mappings that Linux gives a process. Further ones come from slabs.
constexpr size_t kMaxGuardedAllocations = 8192;

}  // namespace

std::string ShortName(Site site) {
  const char* slash = std::strrchr(site.file, '/');
  return fmt::format("{}:{}", slash != nullptr ? slash + 1 : site.file, site.line);
}

std::string DescribeBytes(int64_t first, uint64_t bytes) {
  if (bytes == 0) return fmt::format("the empty range at byte {}", first);
  return fmt::format("bytes {}..{}", first, static_cast<int64_t>(first + bytes - 1));
}

std::string Allocation::Describe() const {
  const std::string origin = allocated.line != 0 ? " from " + ShortName(allocated) : "";
  return fmt::format("the {}-byte {} allocation{}{}", requested_bytes, on_device ? "GM" : "host",
                     origin, argument.empty() ? "" : " (argument `" + argument + "`)");
}

std::string Allocation::Describe(Address first, uint64_t bytes) const {
  return fmt::format("{} of {}", DescribeBytes(static_cast<int64_t>(first - begin), bytes),
                     Describe());
}

Mapping GlobalMemory::Map(uint64_t bytes) {
  // A pointer just past an allocation in a slab must not lie in the next one.
  if (guarded_allocations_ >= kMaxGuardedAllocations && bytes < Slabs::kMaxBytes)
    return slabs_.Take(bytes + kBlockBytes, kDeviceAlignment);
  Mapping mapping(RoundUp(bytes, kDeviceAlignment));
  ++guarded_allocations_;
  return mapping;
}

const Allocation& GlobalMemory::Allocate(uint64_t requested_bytes, uint64_t usable_bytes,
                                         bool on_device, Site site) {
  const uint64_t span = RoundUp(usable_bytes, kDeviceAlignment);
  Mapping mapping;
  try {
    mapping = Map(usable_bytes);
  } catch (const std::bad_alloc&) {
    while (!quarantine_.empty()) ForgetOldest();
    mapping = Map(usable_bytes);
  }
  // Device data ends close to the guard zone, where raw pointers most often run over.
  const Address begin = on_device && !mapping.borrowed() ? mapping.end() - span : mapping.begin();
  const Address key = mapping.outer_begin();
  if (on_device) device_bytes_in_use_ += usable_bytes;
  Allocation allocation{++last_id_,    on_device,       true,
                        begin,         requested_bytes, usable_bytes,
                        Lasting(site), kNoSite,         std::move(mapping)};
  return by_outer_begin_.emplace(key, std::move(allocation)).first->second;
}

const Allocation* GlobalMemory::Adopt(Address begin, uint64_t bytes, Site site) {
  const auto next = by_outer_begin_.lower_bound(begin);
  if (Find(begin) != nullptr || (next != by_outer_begin_.end() && next->first - begin < bytes))
    return nullptr;
  LineOrigins::Add(begin, begin + bytes);
  Allocation allocation{++last_id_, true, true, begin, bytes, bytes, site, kNoSite, {}};
  return &by_outer_begin_.emplace(begin, std::move(allocation)).first->second;
}

void GlobalMemory::Free(const Allocation& allocation, Site site) {
  ++frees_;
  if (allocation.adopted()) {
    LineOrigins::Remove(allocation.end());
    by_outer_begin_.erase(Address{allocation.begin});
    return;
  }
  Allocation& entry = by_outer_begin_.at(allocation.mapping.outer_begin());
  entry.live = false;
  entry.freed = Lasting(site);
  entry.mapping.Retire();
  if (entry.on_device) device_bytes_in_use_ -= entry.usable_bytes;
  quarantine_.push_back(entry.mapping.outer_begin());
  if (quarantine_.size() > kQuarantineLength) ForgetOldest();
}

void GlobalMemory::ForgetOldest() {
  const auto oldest = by_outer_begin_.find(quarantine_.front());
  if (oldest->second.mapping.borrowed()) {
    slabs_.GiveBack(oldest->second.mapping);
  } else {
    --guarded_allocations_;
  }
  by_outer_begin_.erase(oldest);
  quarantine_.pop_front();
}

const Allocation* GlobalMemory::Find(Address address) const {
  auto after = by_outer_begin_.upper_bound(address);
  if (after == by_outer_begin_.begin()) return nullptr;
  const Allocation& candidate = (--after)->second;
  const bool holds =
      candidate.adopted() ? address < candidate.end() : candidate.mapping.Surrounds(address);
  return holds ? &candidate : nullptr;
}

std::vector<const Allocation*> GlobalMemory::DeviceAllocations() const {
  std::vector<const Allocation*> live;
  for (const auto& [address, allocation] : by_outer_begin_) {
    if (allocation.live && allocation.on_device) live.push_back(&allocation);
  }
  std::sort(live.begin(), live.end(), [](const auto* a, const auto* b) { return a->id < b->id; });
  return live;
}

void GlobalMemory::AddTo(StateHash& hash) const {
  for (const Allocation* allocation : DeviceAllocations())
    hash.AddBytes(allocation->begin, allocation->end());
}

View GlobalMemory::ViewAt(Address address) const {
  const Allocation* allocation = Find(address);
  if (allocation == nullptr || !allocation->live || !allocation->on_device) {
    return {address, address, address, 0, Memory::kGm, false, false};
  }
  return {address, allocation->begin, allocation->end(), allocation->id, Memory::kGm, false, false};
}

}  // namespace ascsim
