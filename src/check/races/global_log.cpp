#include "check/races/global_log.h"

#include <iterator>
#include <map>
#include <numeric>
#include <tuple>

#include "check/races/contested.h"

namespace ascsim {
namespace {

// A loop interleaves the accesses of a few tensors.
constexpr size_t kLookBack = 8;
static_assert(Sweeps::kMaxSweeps <= kLookBack, "both forms of the log must join the same copies");

auto PlaceOf(const Span& span) {
  return std::tie(span.address, span.bytes, span.stride, span.count);
}

// Extends one of the last entries in [begin, end) instead of adding one, if `access` continues it.
template <typename Iterator, typename Same>
bool Extend(Iterator begin, Iterator end, const GlobalAccess& access, Same same) {
  for (size_t back = 0; back < kLookBack && end != begin; ++back) {
    GlobalAccess& entry = *--end;
    if (entry.IsContinuedBy(access) && same(entry)) {
      entry.Take(access);
      return true;
    }
  }
  return false;
}

}  // namespace

void GlobalLog::ListSweeps() {
  const Sweeps sweeps = *std::exchange(sweeps_, std::nullopt);
  accesses_.reserve(kFirstRoom);
  sweeps.Replay([&](GlobalAccess&& copy) { List(std::move(copy)); });
}

void GlobalLog::List(GlobalAccess&& access) {
  if (sweeps_) ListSweeps();
  // The turns of a polling loop are one long read.
  const bool looks = access.work.role == Role::kLook;
  for (size_t back = 1; looks && back <= std::min(kLookBack, accesses_.size()); ++back) {
    GlobalAccess& entry = accesses_[accesses_.size() - back];
    if (Writes(entry.work.use)) break;
    if (PlaceOf(entry.span) == PlaceOf(access.span) && entry.Identity() == access.Identity()) {
      entry.work.sequence = access.work.sequence;
      return;
    }
  }
  const auto same_time = [&](const GlobalAccess& entry) {
    return entry.work.sequence == access.work.sequence && entry.before.done == access.before.done;
  };
  if (access.work.pipe == Pipe::kS &&
      Extend(accesses_.data() + checked_, accesses_.data() + accesses_.size(), access, same_time))
    return;
  accesses_.push_back(std::move(access));
  if (accesses_.size() == limit_) DropRepeats();
}

// The latest of like accesses stands for all: whatever is ordered after it is after the others too.
void GlobalLog::DropRepeats() {
  std::vector<uint32_t> order(accesses_.size());
  std::iota(order.begin(), order.end(), 0);
  const auto key = [&](uint32_t index) {
    return std::pair(PlaceOf(accesses_[index].span), accesses_[index].Identity());
  };
  std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) {
    const Address first = accesses_[a].span.address;
    const Address second = accesses_[b].span.address;
    return first != second ? first < second : key(a) < key(b);
  });
  std::vector<uint32_t> repeats;
  for (size_t i = 1; i < order.size(); ++i) {
    if (key(order[i - 1]) == key(order[i])) repeats.push_back(order[i - 1]);
  }
  // A task that walks through new data has few, and looks for them ever more rarely.
  if (repeats.size() < accesses_.size() / 2) {
    limit_ *= 4;
    return;
  }
  CheckPipes();
  for (const uint32_t index : repeats) accesses_[index].span.count = 0;
  accesses_.erase(std::remove_if(accesses_.begin(), accesses_.end(),
                                 [](const GlobalAccess& access) { return access.span.count == 0; }),
                  accesses_.end());
  checked_ = accesses_.size();
}

void GlobalLog::CheckPipes() {
  const auto matters = [&](const GlobalAccess& access) {
    return access.work.pipe != Pipe::kS || access.work.raw || !core_.auto_sync();
  };
  // Most allocations are only read, or walked through once, and need no shadow.
  struct Usage {
    Address reached = 0;
    bool written = false;
    bool revisited = false;
  };
  std::map<uint32_t, Usage> usages;
  for (const GlobalAccess& access : accesses_) {
    if (!matters(access)) continue;
    Usage& usage = usages[access.allocation];
    usage.written = usage.written || Writes(access.work.use);
    usage.revisited = usage.revisited || access.span.address < usage.reached;
    usage.reached = access.span.address + access.span.Extent();
  }
  std::vector<const GlobalAccess*> suspects;
  for (const GlobalAccess& access : accesses_) {
    if (!matters(access)) continue;
    const Usage& usage = usages[access.allocation];
    if (usage.written && usage.revisited) suspects.push_back(&access);
  }
  const std::set<uint32_t> contested = ContestedAllocations(suspects);
  if (contested.empty()) return;
  PipeShadow shadow(core_, Memory::kGm);
  shadow.undecided = std::move(undecided);
  for (size_t index = 0; index < accesses_.size(); ++index) {
    const GlobalAccess& access = accesses_[index];
    if (!matters(access) || contested.count(access.allocation) == 0) continue;
    access.span.ForEachRun([&](Address begin, Address end) {
      if (index >= checked_) shadow.Check(begin, end, access.work, access.before, access.moment);
      shadow.Record(begin, end, access.work);
    });
  }
  undecided = std::move(shadow.undecided);
}

std::vector<GlobalAccess> GlobalLog::Finish() {
  if (sweeps_ && !sweeps_->Overlap() && sweeps_->BeganAfter(told_step_)) return sweeps_->Wholes();
  if (sweeps_) ListSweeps();
  CheckPipes();
  // Other tasks can learn of work only up to the task's last flag or signal, so when the rest was
  // done is of no interest.
  const auto untold = [&](const GlobalAccess& entry) { return entry.moment.step > told_step_; };
  auto end = accesses_.begin();
  for (auto access = end; access != accesses_.end(); ++access) {
    if (Extend(accesses_.begin(), end, *access, untold)) continue;
    if (end != access) *end = std::move(*access);
    ++end;
  }
  accesses_.erase(end, accesses_.end());
  // The launch keeps this until it ends, and may have many tasks.
  if (accesses_.size() < accesses_.capacity() / 2) accesses_.shrink_to_fit();
  return std::move(accesses_);
}

}  // namespace ascsim
