#include "timing/model/l2_cache.h"

namespace ascsim::timing {

void L2Cache::Divide(double least_share) {
  if (parts_.front().room != 0) return;
  for (size_t i = 0; i < kParts; ++i) {
    const double share = least_share + (1 - least_share) * static_cast<double>(i) / (kParts - 1);
    const double lines = share * static_cast<double>(capacity_) / kParts;
    parts_[i].room = std::max<uint64_t>(static_cast<uint64_t>(lines), kStripeLines);
  }
}

inline void L2Cache::MakeRoom(Part& part, Effect& effect) {
  while (part.held > part.room) {
    const Arrival oldest = part.arrivals[part.oldest++];
    part.held -= Count(oldest.lines);
    Stripe& stripe = stripes_[oldest.stripe];
    effect.written_back_sectors += Count(stripe.dirty & SectorsOf(oldest.lines));
    stripe.Drop(SectorsOf(oldest.lines));
    stripe.resident &= ~oldest.lines;
  }
  if (part.oldest * 2 > part.arrivals.size()) {
    part.arrivals.erase(part.arrivals.begin(),
                        part.arrivals.begin() + static_cast<ptrdiff_t>(part.oldest));
    part.oldest = 0;
  }
}

void L2Cache::Admit(uint64_t index, Stripe& stripe, Sectors sectors, Effect& effect) {
  const Sectors missed = sectors & ~stripe.held;
  effect.missed_sectors += Count(missed);
  effect.missed_lines += Count(LinesOf(missed));
  stripe.held |= sectors;
  const Sectors lines = LinesOf(missed) & ~stripe.resident;
  if (lines == 0) return;
  stripe.resident |= lines;
  // Fibonacci hashing spreads any regular pattern of stripes evenly.
  Part& part = parts_[index * 0x9E37'79B9'7F4A'7C15 >> (64 - kPartBits)];
  part.arrivals.push_back({index, lines});
  part.held += Count(lines);
  if (part.held > part.room) MakeRoom(part, effect);
}

void L2Cache::Pass(uint64_t address, uint64_t bytes, bool writes, Effect& effect) {
  ForEachStripe(address, bytes, [&](uint64_t index, Sectors sectors) {
    const bool is_known = stripes_.Has(index);
    const Sectors missed = is_known ? sectors & ~stripes_[index].held : sectors;
    effect.missed_sectors += Count(missed);
    effect.missed_lines += Count(LinesOf(missed));
    if (writes && is_known) stripes_[index].Drop(sectors);
  });
}

void L2Cache::Prepare(const Record& record, bool cold) {
  if (cold || record.first_of_process) *this = L2Cache(record.launch.chip->l2_bytes);
  const size_t kernel = std::hash<std::string>()(record.launch.kernel);
  const auto place = std::lower_bound(kernels_.begin(), kernels_.end(), kernel);
  holds_code_ = place != kernels_.end() && *place == kernel;
  if (!holds_code_) kernels_.insert(place, kernel);
  for (const Range& range : record.replaced) {
    if (range.bytes == 0) continue;
    ForEachStripe(range.address, range.bytes, [&](uint64_t index, Sectors sectors) {
      if (stripes_.Has(index)) stripes_[index].Drop(SectorsOf(LinesOf(sectors)));
    });
  }
}

}  // namespace ascsim::timing
