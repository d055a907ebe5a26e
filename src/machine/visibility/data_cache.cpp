#include "machine/visibility/data_cache.h"

namespace ascsim {
namespace {

constexpr size_t kHostLineBytes = 64;
constexpr uint64_t kLinesAhead = 8;

}  // namespace

template <typename Visit>
void DataCache::ForEachSince(uint64_t fills, Visit visit) const {
  const uint64_t evicted = fills_ - std::min(fills_, kTrackedLines);
  for (uint64_t fill = std::max({fills, evicted, fills_when_emptied_}); fill < fills_;) {
    if (CacheLine* line = LineOfFill(++fill)) visit(*line);
  }
}

inline void DataCache::Link(CacheLine& line) {
  line.link = &buckets_[HashOfLine(line.address) & last_bucket_];
  line.next = std::exchange(*line.link, &line);
  if (line.next != nullptr) line.next->link = &line.next;
}

void DataCache::AddSpareLine() {
  if (buckets_.size() < 2 * (slots_.size() + 1)) {
    buckets_ = std::vector<CacheLine*>(buckets_.size() * 8);
    last_bucket_ = buckets_.size() - 1;
    ForEachSince(0, [&](CacheLine& line) { Link(line); });
  }
  spare_ = &slots_.Add();
  spare_->slot = static_cast<uint16_t>(slots_.size() - 1);
}

// Several cores' lines outgrow the host's nearer caches. This is what a walk's next fills need.
[[gnu::always_inline]] inline void DataCache::PrefetchAfter(Address address) const {
  const auto fetch = [](const void* object, size_t bytes) __attribute__((always_inline)) {
    for (size_t offset = 0; offset < bytes; offset += kHostLineBytes)
      __builtin_prefetch(Pointer(AddressOf(object) + offset));
  };
  const Address ahead = address + kLinesAhead * kLineBytes;
  fetch(Pointer(ahead), 1);
  fetch(&buckets_[HashOfLine(ahead) & last_bucket_], 1);
  fetch(&dirty_lines_.BucketOf(ahead), 1);
  fetch(filled_[(fills_ + kLinesAhead) % kTrackedLines], sizeof(CacheLine));
  const CacheLine& sooner = *filled_[(fills_ + kLinesAhead / 2) % kTrackedLines];
  if (sooner.dirty == 0 || sooner.stores == nullptr) return;
  fetch(sooner.stores, sizeof(CacheLine::Stores));
  fetch(sooner.dirty_bucket, 1);
}

CacheLine& DataCache::Fill(Address address) {
  if (spare_ == nullptr) AddSpareLine();
  if (fills_ < kTrackedLines) filled_.emplace_back();
  CacheLine& line = *std::exchange(spare_, spare_->next);
  filled_[fills_ % kTrackedLines] = &line;
  line.address = address;
  line.dirty_bucket = &dirty_lines_.BucketOf(address);
  line.fill = ++fills_;
  line.dirty = line.outdated = line.fetch = line.stale_reads = 0;
  Link(line);
  ++size_;
  if (fills_ > kTrackedLines) PrefetchAfter(address);
  return line;
}

void DataCache::Drop(CacheLine& line) {
  if (line.stores != nullptr) dirty_lines_.Release(line.stores->unflushed);
  if (line.fill <= sorted_fills_) sorted_.erase(line.address);
  *line.link = line.next;
  if (line.next != nullptr) line.next->link = line.link;
  line.next = std::exchange(spare_, &line);
  line.address = line.fill = 0;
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
