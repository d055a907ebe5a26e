#include "check/races/cached_reads.h"

#include "machine/visibility/data_cache.h"

namespace ascsim {
namespace {

// More than one loop has, and few enough to search.
constexpr size_t kMaxOpenGroups = 32;
// A set is tidied whenever it has doubled, unless it is smaller than this.
constexpr size_t kFewPieces = 1024;

}  // namespace

void LineSet::Append(const Piece& piece) {
  if (pieces_.size() >= std::max(kFewPieces, 2 * tidy_)) Tidy();
  pieces_.push_back(piece);
}

void LineSet::Tidy() {
  if (pieces_.empty()) return;
  const auto precedes = [](const Piece& a, const Piece& b) { return a.begin < b.begin; };
  const auto added = pieces_.begin() + static_cast<ptrdiff_t>(tidy_);
  if (!std::is_sorted(added, pieces_.end(), precedes)) std::sort(added, pieces_.end(), precedes);
  std::inplace_merge(pieces_.begin(), added, pieces_.end(), precedes);
  auto last = pieces_.begin();
  for (const Piece& piece : pieces_) {
    if (!last->Take(piece)) {
      *++last = piece;
    } else if (last != pieces_.begin() && last[-1].Take(*last)) {
      --last;  // Its line has just become whole.
    }
  }
  pieces_.erase(last + 1, pieces_.end());
  tidy_ = pieces_.size();
}

LineSet* CachedReads::Join(const CacheLine& line, const PipeAccess& work, GlobalAccess::Kind kind,
                           const Moment& moment) {
  for (ReadGroup& group : open_) {
    GlobalAccess& like = group.like;
    if (like.allocation == line.allocation && like.work.site.line == work.site.line &&
        like.work.site.file == work.site.file && like.work.role == work.role && like.kind == kind &&
        like.remote.IsSame(line.remote)) {
      like.work.sequence = work.sequence;
      return &group.bytes;
    }
  }
  if (open_.size() == kMaxOpenGroups) return nullptr;
  open_.reserve(kMaxOpenGroups);
  open_.push_back({{{}, work, kind, false, line.allocation, moment, line.before, line.remote}, {}});
  return &open_.back().bytes;
}

void CachedReads::Close() {
  for (ReadGroup& group : open_) closed_.emplace_back(std::move(group)).bytes.Tidy();
  open_.clear();
}

std::vector<ReadGroup> CachedReads::Finish() {
  Close();
  return std::move(closed_);
}

}  // namespace ascsim
