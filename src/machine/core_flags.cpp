#include "machine/core_flags.h"

#include <fmt/core.h>

#include "machine/core.h"

namespace ascsim {
namespace {

constexpr size_t kMaxCount = 15;
constexpr int kModes = 3;

// Consecutive tasks of one kind.
struct Tasks {
  CoreKind kind;
  uint32_t first;
  uint32_t count;
};

struct Parties {
  Tasks senders;
  Tasks receivers;
};

Parties PartiesOf(const Placement& placement, Task sender, CoreFlagMode mode) {
  const auto in_block = [&](CoreKind kind) {
    const uint32_t block = sender.block / placement.PerBlock(sender.kind);
    return Tasks{kind, block * placement.PerBlock(kind), placement.PerBlock(kind)};
  };
  const Tasks all{sender.kind, 0, placement.Tasks(sender.kind)};
  const CoreKind other = sender.kind == CoreKind::kCube ? CoreKind::kVector : CoreKind::kCube;
  switch (mode) {
    case CoreFlagMode::kAllOfOneKind:
      return {all, all};
    case CoreFlagMode::kVectorsOfBlock:
      return {in_block(sender.kind), in_block(sender.kind)};
    case CoreFlagMode::kCubeAndVectors:
      return {in_block(sender.kind), in_block(other)};
  }
  __builtin_unreachable();
}

}  // namespace

class CoreFlags::Counted final : public Condition {
 public:
  Counted(const CoreFlags& flags, CounterId counter) : flags_(flags), counter_(counter) {}

  bool Holds() const override {
    const auto found = flags_.counters_.find(counter_);
    return found != flags_.counters_.end() && !found->second.empty();
  }
  const char* Call() const override { return "CrossCoreWaitFlag"; }
  std::string Describe() const override {
    return fmt::format("waits for flag {}, which counts only once all of its senders have set it",
                       counter_.second);
  }

 private:
  const CoreFlags& flags_;
  CounterId counter_;
};

void CoreFlags::Set(Core& core, int id, CoreFlagMode mode, Pipe pipe, Site site) {
  core.Step(site);
  const Task task = core.task();
  const Parties parties = PartiesOf(core.launch().placement, task, mode);
  const Task first{static_cast<int32_t>(parties.senders.first), task.kind};
  const uint64_t subject =
      (static_cast<uint64_t>(first.Key()) * kModes + static_cast<int>(mode)) * kCounters + id;
  const uint32_t number = core.rounds.Next(ChannelOf(0, Topic::kCoreFlag, subject));
  const Round round{
      ChannelOf(0, Topic::kCoreFlag, subject, number), parties.senders.count, id, site, task, pipe};
  core.runner.InOrder([&] {
    const Tasks& receivers = parties.receivers;
    if (SignalInOrder(core, round.channel, pipe, site) + 1 < round.senders) {
      incomplete_.insert_or_assign(round.channel, round);
      return;
    }
    incomplete_.erase(round.channel);
    for (uint32_t i = 0; i < receivers.count; ++i)
      Count(core, {static_cast<int32_t>(receivers.first + i), receivers.kind}, round);
  });
}

void CoreFlags::Count(Core& sender, Task receiver, const Round& round) {
  std::deque<Round>& counter = counters_[{receiver, round.id}];
  counter.push_back(round);
  if (counter.size() <= kMaxCount || !sender.checking()) return;
  sender.Report(Rule::kEventMismatch, round.site, kNoSite, [&](Finding& finding) {
    finding.message = fmt::format("the counter of flag {} on {} {} passes its limit of {}",
                                  round.id, BlockWord(receiver.kind), receiver.block, kMaxCount);
    finding.fix = "have the sender wait for a flag from the receiver before it runs that far ahead";
    finding.places = {sender.Here(round.site, round.pipe, "sets it once more")};
  });
}

void CoreFlags::Wait(Core& core, int id, Site site) {
  core.Step(site);
  const CounterId counter{core.task(), id};
  const Counted counted(*this, counter);
  core.runner.WaitUntil(counted);
  std::deque<Round>& rounds = counters_.at(counter);
  const Round round = rounds.front();
  rounds.pop_front();
  Await(core, round.channel, round.senders, counted.Call(), site);
}

void CoreFlags::ReportLeftSet(std::vector<Finding>& findings) const {
  const auto report = [&](const Round& round, const char* fix) {
    Finding& finding = findings.emplace_back(Finding{
        Rule::kEventMismatch,
        fmt::format("flag {} between cores is still set when the kernel ends, and would disturb "
                    "the next one",
                    round.id),
        fix,
        {Place(round.site, round.task, round.pipe, "sets it")}});
    finding.moment.phase = UINT32_MAX;
  };
  for (const auto& [id, rounds] : counters_) {
    if (!rounds.empty())
      report(rounds.back(), "give every set a CrossCoreWaitFlag on each receiver");
  }
  for (const auto& [channel, round] : incomplete_)
    report(round, "every core that the mode names must set the flag equally often");
}

void CoreFlags::Clear() {
  incomplete_.clear();
  counters_.clear();
}

}  // namespace ascsim
