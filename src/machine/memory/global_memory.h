// What aclrtMalloc and aclrtMallocHost hand out.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "ascsim/isa/instruction.h"
#include "machine/memory/mapping.h"
#include "machine/memory/slabs.h"
#include "machine/state_hash.h"
#include "support/lasting.h"

namespace ascsim {

struct Allocation {
  uint32_t id;  // From 1, in order of allocation.
  bool on_device;
  bool live;
  Address begin;
  uint64_t requested_bytes;
  uint64_t usable_bytes;  // With the slack that the device's allocator adds.
  Site allocated;
  Site freed;
  Mapping mapping;                 // Empty if the memory is the caller's own.
  mutable std::string argument{};  // The parameter of a kernel that it was last passed as.

  bool adopted() const { return mapping.begin() == 0; }
  Address end() const { return begin + usable_bytes; }
  std::string Describe() const;
  std::string Describe(Address first, uint64_t bytes) const;
};

class GlobalMemory {
 public:
  // Throws std::bad_alloc.
  const Allocation& Allocate(uint64_t requested_bytes, uint64_t usable_bytes, bool on_device,
                             Site site);
  // Makes the caller's memory GM, with no slack and no guard zones. Null if some of it is GM or
  // pinned memory already.
  const Allocation* Adopt(Address begin, uint64_t bytes, Site site);
  void Free(const Allocation& allocation, Site site);

  // The allocation, live or lately freed, whose pages or guard zones hold the address.
  const Allocation* Find(Address address) const;
  // Bounded by the live device allocation around the address; with none, nothing is in bounds.
  View ViewAt(Address address) const;
  uint64_t frees() const { return frees_; }  // A live allocation's views hold until this changes.
  uint64_t device_bytes_in_use() const { return device_bytes_in_use_; }
  // The live ones of the device, oldest first.
  std::vector<const Allocation*> DeviceAllocations() const;
  void AddTo(StateHash& hash) const;

 private:
  Mapping Map(uint64_t bytes);
  void ForgetOldest();

  Slabs slabs_;
  size_t guarded_allocations_ = 0;
  std::map<Address, Allocation> by_outer_begin_;
  std::deque<Address> quarantine_;
  uint32_t last_id_ = 0;
  uint64_t frees_ = 0;
  uint64_t device_bytes_in_use_ = 0;
};

// "add.asc:31", for naming things by where they came from.
std::string ShortName(Site site);
// "bytes 32..63", or "the empty range at byte 32".
std::string DescribeBytes(int64_t first, uint64_t bytes);
// For a site that is kept after the call which brought it.
inline Site Lasting(Site site) {
  return site.line > 0 ? Site(Lasting(site.file), site.line) : site;
}

}  // namespace ascsim
