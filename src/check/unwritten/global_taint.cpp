#include "check/unwritten/global_taint.h"

#include <cstring>

namespace ascsim {

bool IsFilledWith(uint64_t begin, uint64_t end, uint8_t value) {
  const uint8_t* bytes = Pointer(begin / 8);
  return *bytes == value && std::memcmp(bytes, bytes + 1, (end + 7) / 8 - begin / 8 - 1) == 0;
}

void GlobalTaint::Allocate(const Allocation& allocation) {
  Shadow& shadow = shadows_[allocation.id];
  shadow.clean = allocation.adopted();
  if (!shadow.clean) shadow.map.Assign(allocation.begin * 8, allocation.end() * 8, nullptr);
}

GlobalTaint::Shadow* GlobalTaint::Tainted(uint32_t allocation) {
  const auto found = shadows_.find(allocation);
  return found == shadows_.end() || found->second.clean ? nullptr : &found->second;
}

bool GlobalTaint::MayHaveTaint(uint32_t allocation, uint64_t begin, uint64_t end) {
  Shadow* shadow = Tainted(allocation);
  if (shadow == nullptr) return false;
  const std::lock_guard lock(shadow->mutex);
  return shadow->map.Overlaps(begin, end);
}

std::pair<uint64_t, uint64_t> GlobalTaint::CleanAround(uint32_t allocation, uint64_t bit) {
  Shadow* shadow = Tainted(allocation);
  if (shadow == nullptr) return {0, UINT64_MAX};
  const std::lock_guard lock(shadow->mutex);
  return shadow->map.GapAround(bit);
}

void GlobalTaint::Find(uint32_t allocation, uint64_t begin, uint64_t end,
                       std::vector<TaintedRange>& found) {
  Shadow* shadow = Tainted(allocation);
  if (shadow == nullptr) return;
  const std::lock_guard lock(shadow->mutex);
  shadow->map.ForEach(begin, end, [&](uint64_t first, uint64_t last, const Taint& taint) {
    // Stores through raw pointers are not seen, but they show in the data.
    if (taint || IsFilledWith(first, last, 0)) found.push_back({first, last, taint});
  });
}

void GlobalTaint::Clear(uint32_t allocation, const Span& span) {
  Shadow* shadow = Tainted(allocation);
  if (shadow == nullptr) return;
  const std::lock_guard lock(shadow->mutex);
  span.ForEachRun([&](Address begin, Address end) { shadow->map.Erase(begin * 8, end * 8); });
  shadow->clean = shadow->map.empty();
}

void GlobalTaint::Mark(uint32_t allocation, const TaintedRange& range) {
  const auto found = shadows_.find(allocation);
  if (found == shadows_.end()) return;
  Shadow& shadow = found->second;
  const std::lock_guard lock(shadow.mutex);
  shadow.map.AssignJoined(range.begin, range.end, range.taint);
  shadow.clean = false;
  ++marks_;
}

void GlobalTaint::OnHostWrite(const HostEvent& event, const Allocation* dst, const Allocation* src,
                              std::vector<Finding>& findings) {
  std::vector<TaintedRange> found;
  if (src != nullptr) Find(src->id, event.src * 8, (event.src + event.bytes) * 8, found);
  if (dst != nullptr && dst->on_device) {
    Clear(dst->id, {event.dst, event.bytes, 0, 1, 0});
    const uint64_t shift = (event.dst - event.src) * 8;
    for (const TaintedRange& range : found)
      Mark(dst->id, {range.begin + shift, range.end + shift, range.taint});
    return;
  }
  std::set<std::pair<std::string, int>> reported;
  for (const auto& [begin, end, taint] : found) {
    if (IsExcused(taint ? taint->allocation : src->id)) continue;
    if (!reported.emplace(taint ? taint->place.file : "", taint ? taint->place.line : 0).second)
      continue;
    Finding finding{
        Rule::kUninitializedRead,
        "the host copies back device memory that was never written",
        "check that the kernel writes all of its output; if this is padding, copy less",
        {Place::OnHost(event.site,
                       "copies " + src->Describe(begin / 8, (end + 7) / 8 - begin / 8))},
        Severity::kWarning};
    if (taint) {
      finding.message = "data that was never written reaches the host";
      finding.fix =
          "initialise it first, with Duplicate in UB or aclrtMemset in GM; if this is padding, "
          "copy less";
      finding.places.insert(finding.places.begin(), taint->place);
      if (taint->spoiled_by) {
        finding.places.push_back(*taint->spoiled_by);
        finding.fix = kFixForSpoiledData;
      }
      finding.kernel = taint->kernel;
    }
    findings.push_back(std::move(finding));
  }
}

}  // namespace ascsim
