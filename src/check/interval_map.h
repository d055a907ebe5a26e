#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace ascsim {

// Values over disjoint ranges [begin, end). Work is proportional to the ranges met, not their size.
template <typename Value>
class IntervalMap {
 public:
  bool empty() const { return pieces_.empty(); }
  void Clear() { pieces_.clear(); }

  bool Overlaps(uint64_t begin, uint64_t end) const {
    const auto piece = pieces_.upper_bound(begin);
    return piece != pieces_.end() && piece->second.begin < end;
  }

  // The widest range around the position that has no value. Empty if the position has one.
  std::pair<uint64_t, uint64_t> GapAround(uint64_t position) const {
    const auto next = pieces_.upper_bound(position);
    const uint64_t end = next == pieces_.end() ? UINT64_MAX : next->second.begin;
    if (end <= position) return {};
    return {next == pieces_.begin() ? 0 : std::prev(next)->first, end};
  }

  // Calls visit(begin, end, value) for the parts of the range that have a value.
  template <typename Visit>
  void ForEach(uint64_t begin, uint64_t end, Visit visit) const {
    for (auto piece = pieces_.upper_bound(begin);
         piece != pieces_.end() && piece->second.begin < end; ++piece) {
      visit(std::max(begin, piece->second.begin), std::min(end, piece->first), piece->second.value);
    }
  }

  // Calls change(begin, end, value) over the whole range, with default values in the gaps.
  template <typename Change>
  void Update(uint64_t begin, uint64_t end, Change change) {
    for (auto piece = pieces_.upper_bound(begin); begin < end; begin = piece->first, ++piece) {
      if (piece == pieces_.end() || piece->second.begin > begin) {
        const uint64_t gap_end = piece == pieces_.end() ? end : std::min(end, piece->second.begin);
        piece = pieces_.emplace_hint(piece, gap_end, Piece{begin, Value{}});
      }
      if (piece->second.begin < begin) SplitOff(piece, begin);
      if (piece->first > end) piece = SplitOff(piece, end);
      change(begin, piece->first, piece->second.value);
    }
  }

  void Erase(uint64_t begin, uint64_t end) {
    if (begin < end) EraseFrom(pieces_.upper_bound(begin), begin, end);
  }

  void Assign(uint64_t begin, uint64_t end, const Value& value) {
    if (begin >= end) return;
    const auto piece = pieces_.upper_bound(begin);
    if (piece != pieces_.end() && piece->second.begin == begin && piece->first == end) {
      piece->second.value = value;
    } else {
      pieces_.emplace_hint(EraseFrom(piece, begin, end), end, Piece{begin, value});
    }
  }

  // Like Assign, and joins the range to neighbours of equal value.
  void AssignJoined(uint64_t begin, uint64_t end, const Value& value) {
    if (begin >= end) return;
    auto next = EraseFrom(pieces_.upper_bound(begin), begin, end);
    if (next != pieces_.begin()) {
      const auto previous = std::prev(next);
      if (previous->first == begin && previous->second.value == value) {
        begin = previous->second.begin;
        pieces_.erase(previous);
      }
    }
    if (next != pieces_.end() && next->second.begin == end && next->second.value == value) {
      next->second.begin = begin;
    } else {
      pieces_.emplace_hint(next, end, Piece{begin, value});
    }
  }

 private:
  struct Piece {
    uint64_t begin;
    Value value;
  };
  using Iterator = typename std::map<uint64_t, Piece>::iterator;

  // Makes the part before `at` a piece of its own, and returns that.
  Iterator SplitOff(Iterator piece, uint64_t at) {
    const auto front = pieces_.emplace_hint(piece, at, piece->second);
    piece->second.begin = at;
    return front;
  }

  // Returns the first piece after the range.
  Iterator EraseFrom(Iterator piece, uint64_t begin, uint64_t end) {
    if (piece != pieces_.end() && piece->second.begin < begin) SplitOff(piece, begin);
    while (piece != pieces_.end() && piece->first <= end) piece = pieces_.erase(piece);
    if (piece != pieces_.end()) piece->second.begin = std::max(piece->second.begin, end);
    return piece;
  }

  // Keyed by end, so that working through a range from its front changes no key.
  std::map<uint64_t, Piece> pieces_;
};

}  // namespace ascsim
