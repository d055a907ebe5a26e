// Which bits of GM hold data that nobody wrote.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "check/interval_map.h"
#include "machine/observer.h"

namespace ascsim {

// The instruction that first read some unwritten data.
struct FirstRead {
  Place place;
  const char* kernel;
  uint32_t allocation;              // That it read from, or 0 for local memory.
  bool past_the_end;                // In the slack that the allocator adds.
  std::optional<Place> spoiled_by;  // A call that used the bytes as scratch space.
  bool in_mask = false;             // It has since become bits of a compare mask.
};

inline constexpr const char* kFixForSpoiledData =
    "keep data out of that call's scratch space, or write it again afterwards";

// Marks bits that are unwritten (null), or computed from unwritten ones. Positions are Flow's.
using Taint = std::shared_ptr<const FirstRead>;
using TaintMap = IntervalMap<Taint>;

struct TaintedRange {
  uint64_t begin;
  uint64_t end;
  Taint taint;
};

// Cores use it from several threads, but never while allocations come and go.
class GlobalTaint {
 public:
  void Allocate(const Allocation& allocation);
  void Free(const Allocation& allocation) { shadows_.erase(allocation.id); }

  bool MayHaveTaint(uint32_t allocation, uint64_t begin, uint64_t end);
  // The widest range of bits around this one that has no taint. It holds while marks() is the same.
  std::pair<uint64_t, uint64_t> CleanAround(uint32_t allocation, uint64_t bit);
  uint64_t marks() const { return marks_; }
  // Appends the tainted parts of a range of bits.
  void Find(uint32_t allocation, uint64_t begin, uint64_t end, std::vector<TaintedRange>& found);
  void Clear(uint32_t allocation, const Span& span);
  void Mark(uint32_t allocation, const TaintedRange& range);

  // A copy or set by the host. Either allocation is null for ordinary host memory.
  void OnHostWrite(const HostEvent& event, const Allocation* dst, const Allocation* src,
                   std::vector<Finding>& findings);
  // Whether racing cores find data written depends on timing, and the race is reported anyway.
  void Excuse(uint32_t allocation) { excused_.insert(allocation); }
  bool IsExcused(uint32_t allocation) const { return excused_.count(allocation) != 0; }

 private:
  struct Shadow {
    std::atomic<bool> clean{false};
    std::mutex mutex;
    TaintMap map;
  };

  Shadow* Tainted(uint32_t allocation);

  std::unordered_map<uint32_t, Shadow> shadows_;
  std::set<uint32_t> excused_;
  std::atomic<uint64_t> marks_{0};
};

// Whether every byte that holds one of these bits has the value.
bool IsFilledWith(uint64_t begin, uint64_t end, uint8_t value);

}  // namespace ascsim
