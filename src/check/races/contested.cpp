#include "check/races/contested.h"

#include <algorithm>

namespace ascsim {
namespace {

// Shadowing one run of bytes costs more than this many comparisons of shapes.
constexpr int64_t kComparisonsPerRun = 8;

// With what it is sorted by, since the accesses themselves lie all over the host's memory.
struct Entry {
  Address address;
  Address reach;
  uint32_t allocation;
  uint32_t runs;
  const GlobalAccess* access;
};
using Iterator = std::vector<Entry>::const_iterator;

bool IsContested(Iterator first, Iterator end) {
  int64_t comparisons_left = 0;
  for (auto each = first; each != end; ++each) comparisons_left += kComparisonsPerRun * each->runs;
  for (; first != end; ++first) {
    const GlobalAccess& access = *first->access;
    for (auto other = first + 1; other != end && other->address < first->reach; ++other) {
      if (--comparisons_left < 0) return true;
      if ((Writes(access.work.use) || Writes(other->access->work.use)) &&
          MayMeet(access.span, other->access->span))
        return true;
    }
  }
  return false;
}

}  // namespace

std::set<uint32_t> ContestedAllocations(const std::vector<const GlobalAccess*>& accesses) {
  std::vector<Entry> entries;
  entries.reserve(accesses.size());
  for (const GlobalAccess* access : accesses) {
    const Span& span = access->span;
    entries.push_back(
        {span.address, span.address + span.Extent(), access->allocation, span.count, access});
  }
  // Tasks leave long sorted runs, on which std::sort is at its worst.
  std::stable_sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
    return std::pair(a.allocation, a.address) < std::pair(b.allocation, b.address);
  });
  std::set<uint32_t> contested;
  for (auto first = entries.cbegin(); first != entries.cend();) {
    const uint32_t allocation = first->allocation;
    const auto end = std::find_if(
        first, entries.cend(), [&](const Entry& entry) { return entry.allocation != allocation; });
    if (IsContested(std::exchange(first, end), end)) contested.insert(allocation);
  }
  return contested;
}

}  // namespace ascsim
