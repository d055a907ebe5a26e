#include "check/checker.h"

#include "check/races/core_races.h"
#include "check/races/host_guard.h"
#include "check/races/host_races.h"
#include "check/task_checker.h"
#include "check/unwritten/host_work.h"

namespace ascsim {
namespace {

// The host seldom changes only what lies between this many scattered reads.
constexpr size_t kMaxRunsForHost = 64;

// Adds the scalar reads of what the launch has written to its accesses. Of the others only the host
// needs to know, so for those this gives an outline.
std::vector<GlobalAccess> AddScalarReads(LaunchTraffic& traffic) {
  std::vector<GlobalAccess> outlines;
  if (traffic.reads.empty()) return outlines;
  const std::set<uint32_t> written = WrittenAllocations(traffic);
  std::vector<GlobalAccess>& exact_reads = traffic.logs.emplace_back();
  std::stable_sort(traffic.reads.begin(), traffic.reads.end(),
                   [](const ReadGroup& a, const ReadGroup& b) {
                     return a.like.moment.task < b.like.moment.task;
                   });
  for (const ReadGroup& group : traffic.reads) {
    const bool exact = written.count(group.like.allocation) != 0;
    std::vector<GlobalAccess>& list = exact ? exact_reads : outlines;
    size_t runs = 0;
    group.bytes.ForEachRun([&](const Span& run) {
      if (exact || ++runs <= kMaxRunsForHost) {
        list.emplace_back(group.like).span = run;
      } else {
        list.back().span.bytes = run.address + run.bytes - list.back().span.address;
      }
    });
  }
  return outlines;
}

// By phase, then by task, then as they were logged. The tasks themselves end in any order.
std::vector<const GlobalAccess*> InReplayOrder(const LaunchTraffic& traffic) {
  // A part of a log in which neither changes.
  struct Part {
    std::pair<uint32_t, Task> when;
    const GlobalAccess* begin;
    const GlobalAccess* end;
  };
  std::vector<Part> parts;
  size_t count = 0;
  for (const std::vector<GlobalAccess>& log : traffic.logs) {
    for (const GlobalAccess& access : log) {
      const std::pair when(access.moment.phase, access.moment.task);
      if (&access == &log.front() || when != parts.back().when)
        parts.push_back({when, &access, &access});
      ++parts.back().end;
    }
    count += log.size();
  }
  std::stable_sort(parts.begin(), parts.end(),
                   [](const Part& a, const Part& b) { return a.when < b.when; });
  std::vector<const GlobalAccess*> accesses;
  accesses.reserve(count);
  for (const Part& part : parts) {
    for (const GlobalAccess* access = part.begin; access != part.end; ++access)
      accesses.push_back(access);
  }
  return accesses;
}

class Checker final : public Observer {
 public:
  Checker(const GlobalMemory& memory, std::function<void(Finding)> report)
      : memory_(memory), guard_(memory, std::move(report)) {}

  void OnHost(const HostEvent& event, std::vector<Finding>& findings) override {
    switch (event.kind) {
      case HostEvent::Kind::kAllocate:
        if (event.allocation->on_device) taint_.Allocate(*event.allocation);
        return;
      case HostEvent::Kind::kFree:
        if (event.stream == kNoStream) host_.CheckFree(*event.allocation, event.site, findings);
        if (event.allocation->adopted()) TakeBack(*event.allocation, event.site, findings);
        host_.Forget(*event.allocation);
        guard_.Forget(*event.allocation);
        return taint_.Free(*event.allocation);
      case HostEvent::Kind::kWork:
        return OnWork(event, findings);
      case HostEvent::Kind::kCopy:
      case HostEvent::Kind::kSet:
        return OnTransfer(event, findings);
      default:
        host_.Synchronize(event);
        return guard_.LiftCompleted(host_);
    }
  }

  void AfterHost(const HostEvent& event) override {
    if (event.dst != 0) guard_.Restore(event.dst, event.dst + event.bytes);
    if (event.src != 0) guard_.Restore(event.src, event.src + event.bytes);
  }

  void BeginLaunch(const Launch& /*launch*/) override {
    traffic_ = std::make_unique<LaunchTraffic>();
  }

  std::unique_ptr<TaskObserver> Watch(const Core& core) override {
    return std::make_unique<TaskChecker>(core, *traffic_, taint_);
  }

  void EndLaunch(const Launch& launch, std::vector<Finding>& findings) override {
    const std::vector<GlobalAccess> outlines = AddScalarReads(*traffic_);
    std::vector<const GlobalAccess*> accesses = InReplayOrder(*traffic_);
    for (RaceUnlessPolled& race : traffic_->undecided) {
      if (!traffic_->polls.Cover(race.look, race.address))
        findings.push_back(std::move(race.finding));
    }
    FindCoreRaces(launch, *traffic_, accesses, findings);
    const HostRaces::Work work = host_.Issue(launch.stream, launch.site, launch.kernel.name);
    for (const GlobalAccess& outline : outlines) accesses.push_back(&outline);
    for (const GlobalAccess* access : accesses) {
      host_.Touch(work, *memory_.Find(access->span.address),
                  {access->span, access->work.use, access->work.site, access->moment.task,
                   access->work.pipe},
                  findings);
    }
    traffic_.reset();
    DropConsequences(findings);
  }

 private:
  // Adopted memory is the host's again, with whatever the kernels have put there.
  void TakeBack(const Allocation& allocation, Site site, std::vector<Finding>& findings) {
    HostEvent copy{HostEvent::Kind::kCopy, site};
    copy.src = allocation.begin;
    copy.bytes = allocation.requested_bytes;
    taint_.OnHostWrite(copy, nullptr, &allocation, findings);
  }

  void OnWork(const HostEvent& event, std::vector<Finding>& findings) {
    HostRaces::Work work = host_.Issue(event.stream, event.site, nullptr);
    work.computes = true;
    for (const HostAccess& access : *event.accesses) {
      host_.Touch(work, *access.allocation, {access.span, access.use, event.site, kHost, Pipe::kS},
                  findings);
    }
    FollowHostWork(event, taint_);
  }

  void OnTransfer(const HostEvent& event, std::vector<Finding>& findings) {
    const HostRaces::Work work = host_.Issue(event.stream, event.site, nullptr);
    const auto use = [&](Address address, bool writes) {
      const Allocation* allocation = memory_.Find(address);
      if (allocation == nullptr) return allocation;
      host_.Touch(work, *allocation,
                  {{address, event.bytes, 0, 1, 0},
                   writes ? Use::kWrite : Use::kRead,
                   event.site,
                   kHost,
                   Pipe::kS},
                  findings);
      if (allocation->on_device) return allocation;
      guard_.Suspend(address, address + event.bytes);
      if (event.stream != kNoStream)
        guard_.Guard(*allocation, address, address + event.bytes, work, writes);
      return allocation;
    };
    const Allocation* src = use(event.src, false);
    const Allocation* dst = use(event.dst, true);
    taint_.OnHostWrite(event, dst, src, findings);
  }

  void DropConsequences(std::vector<Finding>& findings) {
    for (const Finding& finding : findings) {
      if (finding.rule == Rule::kCoreRace) taint_.Excuse(finding.allocation);
    }
    const auto follows_from_race = [&](const Finding& finding) {
      return finding.rule == Rule::kUninitializedRead && taint_.IsExcused(finding.allocation);
    };
    findings.erase(std::remove_if(findings.begin(), findings.end(), follows_from_race),
                   findings.end());
  }

  const GlobalMemory& memory_;
  GlobalTaint taint_;
  HostRaces host_;
  HostGuard guard_;
  std::unique_ptr<LaunchTraffic> traffic_;
};

}  // namespace

std::unique_ptr<Observer> MakeChecker(const GlobalMemory& memory,
                                      std::function<void(Finding)> report) {
  return std::make_unique<Checker>(memory, std::move(report));
}

}  // namespace ascsim
