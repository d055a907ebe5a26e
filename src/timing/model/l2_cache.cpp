#include "timing/model/l2_cache.h"

namespace ascsim::timing {

void L2Cache::Divide(double least_share) {
  if (parts_.front().room != 0) return;
  for (size_t i = 0; i < kParts; ++i) {
    const double share = least_share + (1 - least_share) * static_cast<double>(i) / (kParts - 1);
    const double lines = share * static_cast<double>(capacity_) / kParts;
    parts_[i].room = std::max<uint64_t>(static_cast<uint64_t>(lines), 1);
  }
}

void L2Cache::Admit(Run run, Effect& effect) {
  // Fibonacci hashing spreads any regular pattern of stripes evenly.
  Part& part = parts_[run.first / kStripeLines * 0x9E37'79B9'7F4A'7C15 >> (64 - kPartBits)];
  part.order.push_back(run);
  for (part.held += run.count; part.held > part.room;) {
    Run& oldest = part.order.front();
    const uint64_t count = std::min(oldest.count, part.held - part.room);
    uint16_t* states = &lines_.Existing(oldest.first);
    for (uint64_t i = 0; i < count; ++i)
      effect.written_back_sectors += CountSectors(states[i] >> kDirtyShift & kSectorMask);
    std::fill_n(states, count, 0);
    part.held -= count;
    oldest = {oldest.first + count, oldest.count - count};
    if (oldest.count == 0) part.order.pop_front();
  }
}

void L2Cache::FillStripe(Run run, uint32_t added, bool all_absent, Effect& effect) {
  uint16_t* states = &lines_.Existing(run.first);
  if (all_absent) {
    std::fill_n(states, run.count, added);
    effect.missed_sectors += run.count * CountSectors(added & kSectorMask);
    return Admit(run, effect);
  }
  for (uint64_t i = 0; i < run.count; ++i) {
    const uint32_t before = std::exchange(states[i], states[i] | added);
    effect.missed_sectors += CountSectors(added & ~before & kSectorMask);
    if ((before & kResident) == 0) Admit({run.first + i, 1}, effect);
  }
}

void L2Cache::Prepare(const Record& record, bool cold) {
  if (cold || record.first_of_process) *this = L2Cache(record.launch.chip->l2_bytes);
  for (const Range& range : record.replaced) {
    const uint64_t end = range.address + range.bytes;
    for (uint64_t line = range.address / kLineBytes; line * kLineBytes < end; ++line) {
      if (lines_.Has(line)) {
        lines_.Existing(line) &= kResident;
      } else {
        line |= LineTable<uint16_t>::kPageLines - 1;
      }
    }
  }
}

}  // namespace ascsim::timing
