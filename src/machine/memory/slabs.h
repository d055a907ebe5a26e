#pragma once

#include <map>
#include <vector>

#include "machine/memory/mapping.h"

namespace ascsim {

// Packs allocations side by side into a few large mappings. Linux gives a process about 65,000
// mappings, and an allocation with guard zones of its own takes two.
class Slabs {
 public:
  static constexpr size_t kMaxBytes = size_t{4} << 20;

  // At least that many zeroed bytes, at a multiple of `alignment`, which divides a page. A slot of
  // a page or more is whole pages. Throws std::bad_alloc.
  Mapping Take(size_t bytes, size_t alignment);
  void GiveBack(const Mapping& slot);

 private:
  std::vector<Mapping> slabs_;
  Address next_ = 0;  // In the last slab.
  std::map<size_t, std::vector<Address>> spare_by_size_;
};

}  // namespace ascsim
