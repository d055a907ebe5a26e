#include "check/races/host_races.h"

#include <fmt/core.h>

#include "check/races/pipe_races.h"

namespace ascsim {
namespace {

constexpr size_t kMaxListed = 4096;

std::string NameOf(const HostRaces::Work& work) {
  if (work.computes) return "an operator";
  return work.kernel != nullptr ? fmt::format("kernel {}", work.kernel) : "an asynchronous copy";
}

}  // namespace

void HostRaces::Usage::Index() {
  for (const Pending& pending : listed) {
    const Use use = pending.access.use;
    IntervalMap<Pending>& index = use == Use::kAtomic ? atomics : Writes(use) ? writes : reads;
    pending.access.span.ForEachRun(
        [&](Address begin, Address end) { index.Assign(begin, end, pending); });
  }
  listed.clear();
}

bool HostRaces::Knows(const Clock& clock, const Work& work) {
  const auto known = clock.find(work.stream);
  return known != clock.end() && known->second >= work.number;
}

void HostRaces::Join(Clock& into, const Clock& other) {
  for (const auto& [stream, number] : other) into[stream] = std::max(into[stream], number);
}

HostRaces::Work HostRaces::Issue(uint32_t stream, Site site, const char* kernel) {
  if (stream != kNoStream) streams_[stream].issued = ++issued_;
  return {stream, issued_, site, kernel};
}

HostRaces::Clock HostRaces::ClockAfter(uint32_t stream) {
  const auto found = streams_.find(stream);
  if (found == streams_.end()) return {};
  Clock clock = found->second.known;
  clock[stream] = found->second.issued;
  return clock;
}

void HostRaces::HostLearns(const Clock& clock) {
  Join(host_, clock);
  for (auto stream = streams_.begin(); stream != streams_.end();) {
    const Clock after = ClockAfter(stream->first);
    const bool idle = std::all_of(after.begin(), after.end(), [&](const auto& entry) {
      return host_[entry.first] >= entry.second;
    });
    stream = idle ? streams_.erase(stream) : std::next(stream);
  }
}

void HostRaces::Synchronize(const HostEvent& event) {
  using Kind = HostEvent::Kind;
  if (event.kind == Kind::kRecordEvent) events_[event.event] = ClockAfter(event.stream);
  if (event.kind == Kind::kStreamWaitEvent)
    Join(streams_[event.stream].known, events_[event.event]);
  if (event.kind == Kind::kSynchronizeEvent) HostLearns(events_[event.event]);
  if (event.kind != Kind::kSynchronize) return;
  Clock learned;
  for (const auto& entry : streams_) {
    if (event.stream == kAllStreams || event.stream == entry.first)
      Join(learned, ClockAfter(entry.first));
  }
  HostLearns(learned);
}

void HostRaces::Check(const Work& work, const Allocation& allocation, const Access& access,
                      const char* verb, std::vector<Finding>& findings) {
  const bool on_host = work.stream == kNoStream;
  bool reported = false;
  const auto check = [&](Address begin, Address end, const Pending& pending) {
    if (reported || IsComplete(pending.work) ||
        (!on_host && Knows(streams_.at(work.stream).known, pending.work)))
      return;
    reported = true;
    const Access& other = pending.access;
    Finding finding{
        Rule::kHostRace,
        fmt::format("{} {} memory that {}{} may still be {}", on_host ? "the host" : NameOf(work),
                    verb, NameOf(pending.work), on_host ? "" : " on another stream",
                    Writes(other.use) ? "writing" : "reading"),
        on_host ? "call aclrtSynchronizeStream first: aclrtMemcpy and aclrtFree wait for no stream"
                : "order the two streams with aclrtRecordEvent and aclrtStreamWaitEvent",
        {Place(access.site, access.task, access.pipe,
               fmt::format("{} {}", verb, allocation.Describe(begin, end - begin))),
         Place(other.site, other.task, other.pipe, fmt::format("{} them", VerbOf(other.use)))}};
    if (pending.work.kernel != nullptr) {
      finding.places.push_back(
          Place::OnHost(pending.work.issued, "launches it, and has not waited"));
      finding.kernel = pending.work.kernel;
    }
    findings.push_back(std::move(finding));
  };
  for (auto& [id, stream] : streams_) {
    const auto found = stream.usages.find(allocation.id);
    if (id == work.stream || found == stream.usages.end()) continue;
    Usage& usage = found->second;
    usage.Index();
    access.span.ForEachRun([&](Address begin, Address end) {
      usage.writes.ForEach(begin, end, check);
      if (access.use != Use::kAtomic) usage.atomics.ForEach(begin, end, check);
      if (Writes(access.use)) usage.reads.ForEach(begin, end, check);
    });
  }
}

void HostRaces::Touch(const Work& work, const Allocation& allocation, const Access& access,
                      std::vector<Finding>& findings) {
  Check(work, allocation, access, VerbOf(access.use), findings);
  if (work.stream == kNoStream) return;
  Usage& usage = streams_.at(work.stream).usages[allocation.id];
  // Many launches without a wait must not pile up; one large launch need not be indexed.
  if (usage.listed.size() >= kMaxListed && usage.listed.back().work.number != work.number)
    usage.Index();
  usage.listed.push_back({work, access});
  usage.listed.back().access.site = Lasting(access.site);
}

void HostRaces::CheckFree(const Allocation& allocation, Site site, std::vector<Finding>& findings) {
  const Access access{
      {allocation.begin, allocation.usable_bytes, 0, 1, 0}, Use::kWrite, site, kHost, Pipe::kS};
  Check(Issue(kNoStream, site, nullptr), allocation, access, "frees", findings);
}

void HostRaces::Forget(const Allocation& allocation) {
  for (auto& entry : streams_) entry.second.usages.erase(allocation.id);
}

}  // namespace ascsim
