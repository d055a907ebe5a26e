#include "check/unwritten/host_work.h"

namespace ascsim {
namespace {

uint64_t ElementsOf(const HostAccess& access) {
  return access.span.bytes * access.span.count / access.element_bytes;
}

// Appends the parts of the result that come from unwritten parts of the input.
void Carry(const HostAccess& input, const HostAccess& result, Site site, GlobalTaint& taint,
           std::vector<TaintedRange>& carried) {
  const bool reduces = ElementsOf(result) == 1;
  if (!reduces && ElementsOf(result) != ElementsOf(input)) return;
  const uint64_t input_bits = input.element_bytes * 8;
  const auto result_bit = [&](uint64_t element) {
    return (result.span.address + element * result.element_bytes) * 8;
  };
  Taint read_here;
  uint64_t earlier_bits = 0;
  std::vector<TaintedRange> found;
  input.span.ForEachRun([&](Address begin, Address end) {
    found.clear();
    taint.Find(input.allocation->id, begin * 8, end * 8, found);
    for (const TaintedRange& range : found) {
      if (!range.taint && !read_here) {
        const std::string bytes =
            input.allocation->Describe(input.span.address, input.span.Extent());
        read_here =
            std::make_shared<FirstRead>(FirstRead{Place::OnHost(site, "computes from " + bytes), "",
                                                  input.allocation->id, false, std::nullopt});
      }
      const uint64_t first = (earlier_bits + range.begin - begin * 8) / input_bits;
      const uint64_t last = (earlier_bits + range.end - 1 - begin * 8) / input_bits;
      carried.push_back({result_bit(reduces ? 0 : first), result_bit(reduces ? 1 : last + 1),
                         range.taint ? range.taint : read_here});
    }
    earlier_bits += (end - begin) * 8;
  });
}

}  // namespace

void FollowHostWork(const HostEvent& event, GlobalTaint& taint) {
  const std::vector<HostAccess>& accesses = *event.accesses;
  if (accesses.empty()) return;
  const HostAccess& result = accesses.back();
  std::vector<TaintedRange> carried;
  for (const HostAccess& access : accesses) {
    if (access.feeds_result && result.use == Use::kWrite && result.span.count == 1)
      Carry(access, result, event.site, taint, carried);
  }
  for (const HostAccess& access : accesses) {
    if (access.use == Use::kWrite) taint.Clear(access.allocation->id, access.span);
  }
  for (const TaintedRange& range : carried) taint.Mark(result.allocation->id, range);
}

}  // namespace ascsim
