// Gives GM addresses that do not depend on where the host put an allocation.
#pragma once

#include <map>
#include <optional>

#include "machine/memory/global_memory.h"

namespace ascsim::timing {

class DeviceAddresses {
 public:
  struct Place {
    uint64_t address = 0;
    uint16_t allocation = 0;  // Its number, which may wrap round.
  };

  void Add(const Allocation& allocation) {
    placed_[allocation.begin] = {next_, allocation.usable_bytes};
    next_.address += RoundUp(allocation.usable_bytes, kAlignment);
    ++next_.allocation;
  }
  void Remove(const Allocation& allocation) { placed_.erase(allocation.begin); }

  // Nothing for an address outside device memory.
  std::optional<Place> Find(Address address) const {
    const auto after = placed_.upper_bound(address);
    if (after == placed_.begin()) return std::nullopt;
    const auto& [begin, placed] = *std::prev(after);
    if (address - begin >= placed.bytes) return std::nullopt;
    return Place{placed.start.address + (address - begin), placed.start.allocation};
  }

 private:
  static constexpr uint64_t kAlignment = 8192;  // The model is quickest on whole stripes of L2.

  struct Placed {
    Place start;
    uint64_t bytes;
  };

  std::map<Address, Placed> placed_;
  Place next_;
};

}  // namespace ascsim::timing
