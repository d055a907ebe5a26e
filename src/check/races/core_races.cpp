#include "check/races/core_races.h"

#include <fmt/core.h>

#include <map>
#include <set>
#include <tuple>

#include "check/races/contested.h"

namespace ascsim {
namespace {

using Kind = GlobalAccess::Kind;
using Accesses = std::vector<const GlobalAccess*>;

// How far back a task's earlier access is looked for: every core, on two pipes.
constexpr size_t kReplaceWithin = 96;

struct Cell {
  const GlobalAccess* write = nullptr;
  Accesses reads;    // Since that write,
  Accesses atomics;  // likewise.
};

void Remember(Accesses& list, const GlobalAccess& access) {
  for (size_t back = 1; back <= std::min(kReplaceWithin, list.size()); ++back) {
    const GlobalAccess*& known = list[list.size() - back];
    if (known->moment.task == access.moment.task && known->work.pipe == access.work.pipe &&
        known->kind == access.kind && known->work.site.line == access.work.site.line) {
      known = &access;
      return;
    }
  }
  list.push_back(&access);
}

bool HappensBefore(const GlobalAccess& earlier, const GlobalAccess& later) {
  const Task task = earlier.moment.task;
  const PipeAccess& work = earlier.work;
  if (task == later.moment.task) return true;
  return work.role == Role::kFlag
             ? later.remote.KnowsFlag(task, LineOf(earlier.span.address), work.pipe, work.sequence)
             : later.remote.Knows(task, work.pipe, work.sequence);
}

// Stores of the same bytes to the same place, whatever has become of them since.
bool AreTwins(const GlobalAccess& a, const GlobalAccess& b) {
  const auto key = [](const GlobalAccess& store) {
    return std::tie(store.span.address, store.span.bytes, store.span.stride, store.span.count,
                    store.value.piece_bytes, store.value.sum);
  };
  return a.value.piece_bytes != 0 && key(a) == key(b);
}

// Races that working kernels have on purpose. The reference promises nothing about them.
enum class Idiom : uint8_t { kNone, kEqualStores, kCounter };

void Explain(Finding& finding, const GlobalAccess& earlier, const GlobalAccess& later,
             Idiom idiom) {
  if (idiom != Idiom::kNone) finding.severity = Severity::kWarning;
  if (idiom == Idiom::kEqualStores) {
    finding.message =
        "two cores write the same GM with nothing to order them, though the bytes are equal";
    finding.fix =
        "none is needed if they are equal for every input; otherwise give each core its own range";
  } else if (idiom == Idiom::kCounter) {
    finding.message = "a core reads a sum that it has added to, while others may still be adding";
    finding.fix =
        "none is needed if it only finds out which core came last; for the total, call SyncAll "
        "first";
  } else if (earlier.kind == Kind::kWriteBack || later.kind == Kind::kWriteBack) {
    finding.message =
        "a scalar store shares a 64-byte cache line with another core's write, and its write-back "
        "can undo that";
    finding.fix = "give each core whole 64-byte lines, or write the values with DataCopyPad";
  } else if (later.kind == Kind::kStaleRead) {
    finding.message =
        "a scalar read can be stale: its line was cached before another core wrote to it";
    finding.fix =
        "call DataCacheCleanAndInvalid on the line after the cores synchronise and before the read";
  } else if (Writes(earlier.work.use) && Writes(later.work.use)) {
    finding.message = "two cores write the same GM, and nothing orders them";
    finding.fix =
        "give each core its own range, with an exact tail; or add SyncAll between the two";
  } else {
    const GlobalAccess& write = Writes(earlier.work.use) ? earlier : later;
    finding.message = "a core reads GM that another writes, and nothing orders them";
    finding.fix =
        write.work.pipe == Pipe::kS
            ? "flush the store with DataCacheCleanAndInvalid, then call SyncAll before the read"
            : "add SyncAll between the two; a flag orders only the work that was complete when "
              "it was sent";
    const GlobalAccess& read = Writes(earlier.work.use) ? later : earlier;
    if (read.work.pipe == Pipe::kS && write.work.role == Role::kFlag)
      finding.fix += "; if this is a poll, call DataCacheCleanAndInvalid before each read";
  }
}

class Replay {
 public:
  Replay(const Launch& launch, const Polls& polls, std::vector<Finding>& findings)
      : launch_(launch), polls_(polls), findings_(findings) {}

  void Add(const GlobalAccess& access) {
    const Use use = access.work.use;
    if (use == Use::kAtomic && access.work.role == Role::kFlag)
      adders_.emplace(LineOf(access.span.address), access.moment.task.Key());
    access.span.ForEachRun([&](Address begin, Address end) {
      cells_.ForEach(begin, end, [&](Address first, Address last, const Cell& cell) {
        const auto check = [&](const Accesses& list) {
          for (const GlobalAccess* earlier : list) Check(*earlier, access, first, last);
        };
        if (cell.write != nullptr) Check(*cell.write, access, first, last);
        if (Writes(use)) check(cell.reads);
        if (use != Use::kAtomic) check(cell.atomics);
      });
      if (use == Use::kWrite) return cells_.Assign(begin, end, {&access, {}, {}});
      cells_.Update(begin, end, [&](Address, Address, Cell& cell) {
        Remember(use == Use::kAtomic ? cell.atomics : cell.reads, access);
      });
    });
  }

 private:
  struct Known {
    size_t index;
    const GlobalAccess* last_counted;
  };

  // A poll is meant to run while the flag is written.
  bool IsPollOf(const GlobalAccess& read, const GlobalAccess& write) const {
    return write.work.role == Role::kFlag && read.work.role == Role::kLook &&
           polls_.Cover(read.work.site, read.span.address);
  }

  bool IsIntact(const GlobalAccess& store) {
    const auto [entry, fresh] = intact_.try_emplace(&store);
    if (fresh) entry->second = store.value.IsStillIn(store.span);
    return entry->second;
  }

  Idiom IdiomOf(const GlobalAccess& a, const GlobalAccess& b) {
    if (a.work.use == Use::kWrite && b.work.use == Use::kWrite)
      return AreTwins(a, b) || (IsIntact(a) && IsIntact(b)) ? Idiom::kEqualStores : Idiom::kNone;
    const GlobalAccess& read = Writes(a.work.use) ? b : a;
    const GlobalAccess& write = Writes(a.work.use) ? a : b;
    // The write is another core's addition, or the last core's reset.
    const auto has_added = [&](const GlobalAccess& access) {
      return adders_.count({LineOf(write.span.address), access.moment.task.Key()}) != 0;
    };
    return read.work.role == Role::kLook && write.work.role == Role::kFlag && has_added(read) &&
                   has_added(write)
               ? Idiom::kCounter
               : Idiom::kNone;
  }

  void Check(const GlobalAccess& earlier, const GlobalAccess& later, Address begin, Address end) {
    if (HappensBefore(earlier, later) || IsPollOf(earlier, later) || IsPollOf(later, earlier))
      return;
    if (earlier.clears && later.clears) return;
    const Idiom idiom = IdiomOf(earlier, later);
    const auto key = std::tuple(idiom, earlier.work.site.file, earlier.work.site.line,
                                later.work.site.file, later.work.site.line);
    const auto [entry, fresh] = known_.try_emplace(key, Known{findings_.size(), &later});
    if (!fresh) {
      if (std::exchange(entry->second.last_counted, &later) != &later)
        ++findings_[entry->second.index].count;
      return;
    }
    const auto place = [&](const GlobalAccess& access, const std::string& bytes) {
      const char* verb = access.kind == Kind::kWriteBack ? "writes back" : VerbOf(access.work.use);
      return Place(access.work.site, access.moment.task, access.work.pipe,
                   fmt::format("{} {}", verb, bytes));
    };
    // The read is where a person looks first.
    const bool swap = !Writes(earlier.work.use);
    Finding finding{
        Rule::kCoreRace,
        "",
        "",
        {place(swap ? earlier : later, launch_.memory.Find(begin)->Describe(begin, end - begin)),
         place(swap ? later : earlier, "them")}};
    Explain(finding, earlier, later, idiom);
    finding.moment = later.moment < earlier.moment ? earlier.moment : later.moment;
    finding.allocation = later.allocation;
    findings_.push_back(std::move(finding));
  }

  const Launch& launch_;
  const Polls& polls_;
  std::vector<Finding>& findings_;
  IntervalMap<Cell> cells_;
  std::set<std::pair<Address, int32_t>> adders_;  // Each line, and each task that has added to it.
  std::map<const GlobalAccess*, bool> intact_;
  std::map<std::tuple<Idiom, const char*, int, const char*, int>, Known> known_;
};

}  // namespace

std::set<uint32_t> WrittenAllocations(const LaunchTraffic& traffic) {
  std::set<uint32_t> written;
  uint32_t last = 0;
  for (const std::vector<GlobalAccess>& log : traffic.logs) {
    for (const GlobalAccess& access : log) {
      if (Writes(access.work.use) && std::exchange(last, access.allocation) != access.allocation)
        written.insert(access.allocation);
    }
  }
  return written;
}

void FindCoreRaces(const Launch& launch, const LaunchTraffic& traffic, const Accesses& accesses,
                   std::vector<Finding>& findings) {
  if (launch.placement.Cores() == 1) return;
  const std::set<uint32_t> written = WrittenAllocations(traffic);
  Accesses suspects;
  for (const GlobalAccess* access : accesses) {
    if (written.count(access->allocation) != 0) suspects.push_back(access);
  }
  const std::set<uint32_t> contested = ContestedAllocations(suspects);
  Replay replay(launch, traffic.polls, findings);
  for (const GlobalAccess* access : suspects) {
    if (contested.count(access->allocation) != 0) replay.Add(*access);
  }
}

}  // namespace ascsim
