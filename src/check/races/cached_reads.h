// One task's scalar reads of GM, kept as the bytes that were read rather than as the reads.
#pragma once

#include <vector>

#include "check/races/global_access.h"
#include "machine/visibility/lines.h"

namespace ascsim {

// A set of bytes of one allocation. Whole lines that adjoin take the room of one.
class LineSet {
 public:
  void Add(Address line, uint64_t bytes) {
    const Piece piece{line, line + kLineBytes, bytes};
    if (pieces_.empty() || !pieces_.back().Take(piece)) Append(piece);
  }
  // Sorts and joins what has been added.
  void Tidy();
  // Calls visit(span) for each run of bytes, in rising order. The set must be tidy, and not empty.
  template <typename Visit>
  void ForEachRun(Visit visit) const {
    Span run{0, 0, 0, 1, 0};
    const auto add = [&](Address begin, uint64_t count) {
      if (run.address + run.bytes != begin) {
        if (run.bytes != 0) visit(run);
        run = {begin, 0, 0, 1, 0};
      }
      run.bytes += count;
    };
    for (const Piece& piece : pieces_) {
      piece.bytes == kWholeLine ? add(piece.begin, piece.end - piece.begin)
                                : ForEachRunOf(piece.begin, piece.bytes, add);
    }
    visit(run);
  }

 private:
  // Some bytes of one line, or any number of whole lines.
  struct Piece {
    Address begin;
    Address end;
    uint64_t bytes;

    bool Take(const Piece& next) {
      const bool adjoins = next.begin == end && (bytes & next.bytes) == kWholeLine;
      if (!adjoins && (next.begin < begin || next.begin >= end)) return false;
      end = std::max(end, next.end);
      bytes |= next.bytes;
      return true;
    }
  };

  void Append(const Piece& piece);

  std::vector<Piece> pieces_;
  size_t tidy_ = 0;  // So many come first that are sorted.
};

// Reads that no other task could tell apart, except by their addresses.
struct ReadGroup {
  GlobalAccess like;  // Its span is not used.
  LineSet bytes;
};

class CachedReads {
 public:
  // The bytes of the group that such a read belongs to, which stay where they are until Close.
  // Null if that would be one group too many. The caller must add to them.
  LineSet* Join(const CacheLine& line, const PipeAccess& work, GlobalAccess::Kind kind,
                const Moment& moment);
  // Later reads go into new groups. Call it when other tasks may learn of the earlier ones.
  void Close();
  std::vector<ReadGroup> Finish();

 private:
  std::vector<ReadGroup> open_;  // With room for all, so that they never move.
  std::vector<ReadGroup> closed_;
};

}  // namespace ascsim
