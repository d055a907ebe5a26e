#include "exec/vector/crosslane/unit_set.h"

#include <algorithm>

#include "exec/simd/picks.h"

namespace ascsim {

template <typename Visit>
void UnitSet::ForEachWord(Address first, uint64_t bytes, Visit visit) const {
  for (uint64_t at = IndexOf(first), end = IndexOf(first + bytes); at < end;) {
    const uint64_t some = std::min(end - at, 64 - at % 64);
    visit(at / 64, ~uint64_t{0} >> (64 - some) << at % 64);
    at += some;
  }
}

void UnitSet::Clear(Address begin, Address end, uint32_t unit) {
  begin_ = begin;
  shift_ = __builtin_ctz(unit);
  words_.assign((IndexOf(end) + 63) / 64 + 1, 0);
}

void UnitSet::Insert(Address first, uint64_t bytes) {
  ForEachWord(first, bytes, [&](size_t word, uint64_t bits) { words_[word] |= bits; });
}

// Setting a bit has to wait for the last change to its word. Storing a byte waits for nothing.
void UnitSet::InsertEach(Address base, const uint32_t* offsets, size_t count) {
  const size_t words = words_.size() - 1;
  uint8_t* const flags = flags_.For(words * 64);
  std::fill_n(flags, words * 64, 0);
  RaiseFlags(flags, offsets, count, static_cast<uint32_t>(begin_ - base), shift_);
  AddFlagsToWords(words_.data(), flags, words);
}

bool UnitSet::Intersects(Address first, uint64_t bytes) const {
  const Address from = std::max(first, begin_);
  const Address to = std::min(first + bytes, begin_ + (words_.size() * 64 << shift_));
  bool found = false;
  if (from >= to) return false;
  ForEachWord(from, to - from,
              [&](size_t word, uint64_t bits) { found = found || (words_[word] & bits) != 0; });
  return found;
}

uint64_t UnitSet::Bytes() const {
  uint64_t units = 0;
  for (const uint64_t word : words_) units += __builtin_popcountll(word);
  return units << shift_;
}

void UnitSet::AddTo(Footprint& footprint, int operand) const {
  std::vector<Span>& spans = footprint.spans;
  uint64_t start = 0;
  bool inside = false;
  for (size_t word = 0; word < words_.size(); ++word) {
    const uint64_t bits = words_[word];
    const size_t spans_before = spans.size();
    uint32_t runs = 0;
    for (uint64_t edges = bits ^ (bits << 1 | (inside ? 1 : 0)); edges != 0; edges &= edges - 1) {
      const uint64_t at = word * 64 + __builtin_ctzll(edges);
      if (inside) {
        footprint.Add(operand, begin_ + (start << shift_), (at - start) << shift_);
        ++runs;
      }
      start = at;
      inside = !inside;
    }
    // If the word has only lengthened a pattern, such as every second unit, so do more like it.
    if (runs == 0 || word == 0 || words_[word - 1] != bits || spans.size() != spans_before ||
        runs * spans.back().stride != uint64_t{64} << shift_)
      continue;
    for (; words_[word + 1] == bits; ++word, start += 64) spans.back().count += runs;
  }
}

}  // namespace ascsim
