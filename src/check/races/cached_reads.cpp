#include "check/races/cached_reads.h"

#include "machine/visibility/data_cache.h"

namespace ascsim {
namespace {

// More than one loop has, and few enough to search.
constexpr size_t kMaxOpenGroups = 32;

}  // namespace

void CachedReads::Add(const CacheLine& line, uint64_t bytes, const PipeAccess& work,
                      GlobalAccess::Kind kind, const Moment& moment) {
  auto group = std::find_if(open_.begin(), open_.end(), [&](const OpenGroup& each) {
    const GlobalAccess& like = each.like;
    return like.allocation == line.allocation && like.work.site.line == work.site.line &&
           like.work.site.file == work.site.file && like.work.role == work.role &&
           like.kind == kind && like.remote.IsSame(line.remote);
  });
  if (group == open_.end()) {
    if (open_.size() == kMaxOpenGroups) Close();
    open_.reserve(kMaxOpenGroups);
    group = open_.insert(
        open_.end(),
        {{{}, work, kind, false, line.allocation, moment, line.before, line.remote}, {}});
  }
  group->like.work.sequence = work.sequence;
  if (group->last == nullptr || group->last->first != line.address)
    group->last = &*group->lines.try_emplace(line.address).first;
  group->last->second |= bytes;
}

void CachedReads::Close() {
  for (OpenGroup& group : open_) {
    ReadGroup& closed = closed_.emplace_back(
        ReadGroup{std::move(group.like), {group.lines.begin(), group.lines.end()}});
    std::sort(closed.lines.begin(), closed.lines.end());
  }
  open_.clear();
}

std::vector<ReadGroup> CachedReads::Finish() {
  Close();
  return std::move(closed_);
}

}  // namespace ascsim
