#include "check/races/sweeps.h"

#include <algorithm>

namespace ascsim {
namespace {

// A loop's first few turns each have a rhythm of their own.
constexpr size_t kFirstStretches = 6;
constexpr size_t kFirstSums = 32;

}  // namespace

template <typename Operation>
inline Sweeps::Stamp Sweeps::Stamp::With(const Stamp& other, Operation operation) const {
  Stamp result{{},
               operation(sequence, other.sequence),
               operation(phase, other.phase),
               operation(step, other.step),
               operation(number, other.number),
               operation(bytes, other.bytes)};
  result.before = before.With(other.before, operation);
  return result;
}

inline bool Sweeps::Stamp::operator==(const Stamp& other) const {
  return sequence == other.sequence && phase == other.phase && step == other.step &&
         number == other.number && bytes == other.bytes && before == other.before;
}

bool Sweeps::Add(const GlobalAccess& copy) {
  auto sweep = sweeps_.rbegin();
  while (sweep != sweeps_.rend() && !sweep->whole.IsContinuedBy(copy)) ++sweep;
  if (sweep != sweeps_.rend()) {
    sweep->whole.Take(copy);
  } else {
    if (sweeps_.size() == kMaxSweeps) return false;
    sweeps_.reserve(kMaxSweeps);
    sweeps_.push_back({copy, {}, {}, {}});
    sweep = sweeps_.rbegin();
    sweep->stretches.reserve(kFirstStretches);
    if (copy.value.piece_bytes != 0) sweep->sums.reserve(kFirstSums);
  }
  const Stamp stamp{copy.before,      copy.work.sequence, copy.moment.phase,
                    copy.moment.step, ++copies_,          copy.span.bytes};
  const Stamp pitch = stamp.With(sweep->last, std::minus<>());
  sweep->last = stamp;
  if (!sweep->stretches.empty() && sweep->stretches.back().pitch == pitch) {
    ++sweep->stretches.back().copies;
  } else {
    sweep->stretches.push_back({pitch, 1});
  }
  if (copy.value.piece_bytes != 0) sweep->sums.push_back(copy.value.sum);
  return true;
}

bool Sweeps::Overlap() const {
  for (auto first = sweeps_.begin(); first != sweeps_.end(); ++first) {
    for (auto second = first + 1; second != sweeps_.end(); ++second) {
      const GlobalAccess& a = first->whole;
      const GlobalAccess& b = second->whole;
      if (a.span.address < b.span.address + b.span.Extent() &&
          b.span.address < a.span.address + a.span.Extent() &&
          (Writes(a.work.use) || Writes(b.work.use) || a.Identity() == b.Identity()))
        return true;
    }
  }
  return false;
}

std::vector<GlobalAccess> Sweeps::Wholes() const {
  std::vector<GlobalAccess> wholes;
  wholes.reserve(sweeps_.size());
  for (const Sweep& sweep : sweeps_) wholes.push_back(sweep.whole);
  return wholes;
}

void Sweeps::Replay(const std::function<void(GlobalAccess&&)>& visit) const {
  // Where a sweep's next copy is.
  struct Cursor {
    const Sweep* sweep;
    Address address;
    Stamp stamp;
    size_t copy = 0;
    size_t stretch = 0;
    uint64_t copy_of_stretch = 0;
  };
  std::vector<Cursor> cursors;
  cursors.reserve(sweeps_.size());
  for (const Sweep& sweep : sweeps_)
    cursors.push_back({&sweep, sweep.whole.span.address, sweep.stretches.front().pitch});
  for (uint64_t number = 1; number <= copies_; ++number) {
    Cursor& at = *std::find_if(cursors.begin(), cursors.end(),
                               [&](const Cursor& each) { return each.stamp.number == number; });
    GlobalAccess copy = at.sweep->whole;
    copy.span.address = at.address;
    copy.span.bytes = at.stamp.bytes;
    copy.work.sequence = at.stamp.sequence;
    copy.moment.phase = at.stamp.phase;
    copy.moment.step = at.stamp.step;
    copy.before = at.stamp.before;
    if (copy.value.piece_bytes != 0) copy.value.sum = at.sweep->sums[at.copy++];
    visit(std::move(copy));
    at.address += at.stamp.bytes;
    const std::vector<Stretch>& stretches = at.sweep->stretches;
    if (++at.copy_of_stretch == stretches[at.stretch].copies) {
      at.copy_of_stretch = 0;
      if (++at.stretch == stretches.size()) continue;
    }
    at.stamp = at.stamp.With(stretches[at.stretch].pitch, std::plus<>());
  }
}

}  // namespace ascsim
