#include "machine/memory/slabs.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

namespace ascsim {
namespace {

constexpr size_t kSlabBytes = 16 * Slabs::kMaxBytes;

// Four sizes for each power of two, so that a freed slot soon fits another request.
size_t SlotBytes(size_t bytes, size_t alignment) {
  const size_t quarter = (size_t{1} << (63 - __builtin_clzll(bytes))) / 4;
  const size_t slot = RoundUp(bytes, std::max(quarter, alignment));
  return slot < PageBytes() ? slot : RoundUp(slot, PageBytes());
}

}  // namespace

Mapping Slabs::Take(size_t bytes, size_t alignment) {
  const size_t slot = SlotBytes(bytes, alignment);
  if (std::vector<Address>& spare = spare_by_size_[slot]; !spare.empty()) {
    const Address begin = spare.back();
    spare.pop_back();
    if (slot < PageBytes()) std::memset(Pointer(begin), 0, slot);
    return Mapping::Borrowed(begin, slot);
  }
  Address begin = RoundUp(next_, slot < PageBytes() ? alignment : PageBytes());
  if (slabs_.empty() || begin + slot > slabs_.back().end())
    begin = slabs_.emplace_back(kSlabBytes).begin();
  next_ = begin + slot;
  return Mapping::Borrowed(begin, slot);
}

void Slabs::GiveBack(const Mapping& slot) {
  const size_t bytes = slot.end() - slot.begin();
  if (bytes >= PageBytes()) {
    // The checker may have closed pinned pages, and discarded ones read as zeros.
    mprotect(Pointer(slot.begin()), bytes, PROT_READ | PROT_WRITE);
    madvise(Pointer(slot.begin()), bytes, MADV_DONTNEED);
  }
  spare_by_size_[bytes].push_back(slot.begin());
}

}  // namespace ascsim
