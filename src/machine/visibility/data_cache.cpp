#include "machine/visibility/data_cache.h"

namespace ascsim {

template <typename Visit>
void DataCache::ForEachSince(uint64_t fills, Visit visit) const {
  const uint64_t evicted = fills_ - std::min(fills_, kTrackedLines);
  for (uint64_t fill = std::max({fills, evicted, fills_when_emptied_}); fill < fills_;) {
    if (CacheLine* line = LineOfFill(++fill)) visit(*line);
  }
}

inline void DataCache::Link(CacheLine& line) {
  line.next = std::exchange(buckets_[HashOfLine(line.address) & last_bucket_], &line);
}

void DataCache::AddSpareLine() {
  if (buckets_.size() < 2 * (slots_.size() + 1)) {
    buckets_ = std::vector<CacheLine*>(buckets_.size() * 8);
    last_bucket_ = buckets_.size() - 1;
    for (const auto& line : slots_) Link(*line);
  }
  spare_ = slots_.emplace_back(std::make_unique<CacheLine>()).get();
  spare_->slot = static_cast<uint16_t>(slots_.size() - 1);
}

// Several cores' lines outgrow the host's nearer caches.
[[gnu::always_inline]] inline void DataCache::PrefetchNextToEvict() const {
  const Address line = AddressOf(filled_[(fills_ + 3) % kTrackedLines]);
  for (size_t offset = 0; offset < sizeof(CacheLine); offset += 64)
    __builtin_prefetch(Pointer(line + offset), 1);
  const Address stores = AddressOf(filled_[(fills_ + 1) % kTrackedLines]->stores.get());
  for (size_t offset = 0; stores != 0 && offset < sizeof(CacheLine::Stores); offset += 64)
    __builtin_prefetch(Pointer(stores + offset), 1);
}

CacheLine& DataCache::Fill(Address address) {
  if (spare_ == nullptr) AddSpareLine();
  if (fills_ < kTrackedLines) filled_.emplace_back();
  CacheLine& line = *std::exchange(spare_, spare_->next);
  filled_[fills_ % kTrackedLines] = &line;
  line.address = address;
  line.fill = ++fills_;
  line.dirty = line.outdated = line.fetch = line.stale_reads = 0;
  Link(line);
  ++size_;
  if (fills_ > kTrackedLines) PrefetchNextToEvict();
  return line;
}

void DataCache::Drop(CacheLine& line) {
  if (line.stores) dirty_lines_.Release(line.stores->unflushed);
  if (line.fill <= sorted_fills_) sorted_.erase(line.address);
  CacheLine** link = &buckets_[HashOfLine(line.address) & last_bucket_];
  while (*link != &line) link = &(*link)->next;
  *link = line.next;
  line.next = std::exchange(spare_, &line);
  line.fill = 0;
  line.stale.reset();
  --size_;
}

void DataCache::DropAll() {
  ForEachSince(0, [&](CacheLine& line) { Drop(line); });
  fills_when_emptied_ = fills_;
}

std::vector<CacheLine*> DataCache::ListDirty() const {
  std::vector<CacheLine*> lines;
  ForEachSince(0, [&](CacheLine& line) {
    if (line.dirty != 0) lines.push_back(&line);
  });
  std::sort(lines.begin(), lines.end(),
            [](const CacheLine* a, const CacheLine* b) { return a->address < b->address; });
  return lines;
}

void DataCache::Sort() const {
  ForEachSince(sorted_fills_, [&](CacheLine& line) { sorted_.emplace(line.address, &line); });
  sorted_fills_ = fills_;
}

}  // namespace ascsim
