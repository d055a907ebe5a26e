#include "check/races/contested.h"

#include <algorithm>

namespace ascsim {
namespace {

// Shadowing one run of bytes costs more than this many comparisons of shapes.
constexpr int64_t kComparisonsPerRun = 8;

using Iterator = std::vector<const GlobalAccess*>::const_iterator;

bool IsContested(Iterator first, Iterator end) {
  int64_t comparisons_left = 0;
  for (auto each = first; each != end; ++each)
    comparisons_left += kComparisonsPerRun * (*each)->span.count;
  for (; first != end; ++first) {
    const GlobalAccess& access = **first;
    const Address reach = access.span.address + access.span.Extent();
    for (auto other = first + 1; other != end && (*other)->span.address < reach; ++other) {
      if (--comparisons_left < 0) return true;
      if ((Writes(access.work.use) || Writes((*other)->work.use)) &&
          MayMeet(access.span, (*other)->span))
        return true;
    }
  }
  return false;
}

}  // namespace

std::set<uint32_t> ContestedAllocations(std::vector<const GlobalAccess*> accesses) {
  std::sort(accesses.begin(), accesses.end(), [](const GlobalAccess* a, const GlobalAccess* b) {
    return std::pair(a->allocation, a->span.address) < std::pair(b->allocation, b->span.address);
  });
  std::set<uint32_t> contested;
  for (auto first = accesses.cbegin(); first != accesses.cend();) {
    const uint32_t allocation = (*first)->allocation;
    const auto end = std::find_if(first, accesses.cend(), [&](const GlobalAccess* access) {
      return access->allocation != allocation;
    });
    if (IsContested(std::exchange(first, end), end)) contested.insert(allocation);
  }
  return contested;
}

}  // namespace ascsim
