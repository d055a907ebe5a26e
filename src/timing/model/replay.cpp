// Each core runs ahead on its own until all its pipes wait for memory or for other cores. Only
// those meetings go through the queue of events, which puts them in order of time.
#include "timing/model/replay.h"

#include <algorithm>

#include "timing/model/event_queue.h"
#include "timing/model/prices.h"
#include "timing/model/timed_core.h"

namespace ascsim::timing {
namespace {

using Kind = Action::Kind;

struct ChannelState {
  std::vector<Completion> signals;  // Sorted.
  std::vector<uint32_t> waiting_cores;
};

template <bool kAccounts>
class Replayer {
 public:
  Replayer(const RecordedLaunch& launch, const Parameters& parameters, L2Cache& l2,
           const ReplayOptions& options)
      : launch_(launch),
        parameters_(parameters),
        list_(launch, parameters, l2.holds_code()),
        timeline_(options.timeline),
        bypassed_(options.bypassed),
        start_(StartCycles(launch, parameters)),
        memory_(parameters, l2, options.aligned),
        cores_(launch.cores.size()),
        votes_(launch.actions.size()) {
    outcome_.cores.resize(cores_.size());
    outcome_.actions.resize(launch.actions.size());
    const auto works = [&](const Step& step) {
      return ActionOf(step).IsInstruction() || ActionOf(step).AccessesElements();
    };
    for (uint32_t i = 0; i < cores_.size(); ++i) {
      const std::vector<Step>& steps = launch.cores[i];
      TimedCore& core = cores_[i];
      core.index = i;
      core.begin = core.next = steps.data();
      core.share_per_step = 1 / static_cast<double>(std::max<size_t>(steps.size(), 1));
      core.end = core.next + steps.size();
      core.end_of_work =
          core.next + (steps.rend() - std::find_if(steps.rbegin(), steps.rend(), works));
      core.flags.resize(list_.flags);
      core.fetched.resize(list_.codes);
      outcome_.cores[i].kind = launch.KindOf(i);
    }
  }

  Outcome Run() && {
    for (TimedCore& core : cores_) Advance(core);
    while (!events_.empty() || !woken_.empty()) {
      if (!woken_.empty()) {
        for (const uint32_t core : std::exchange(woken_, {})) Advance(cores_[core]);
        continue;
      }
      const uint32_t pipe = events_.Pop();
      ContinueTransfer(cores_[pipe / kUnitCount], static_cast<Unit>(pipe % kUnitCount));
    }
    Time last;
    for (const TimedCore& core : cores_) {
      Time end;
      for (const PipeState& pipe : core.pipes) end = std::max({end, pipe.ready, pipe.done.time});
      outcome_.cores[core.index].end = end.at;
      outcome_.stuck |= core.next != core.end;
      last = std::max(last, end);
    }
    outcome_.cycles = last.at;
    outcome_.unmeasured_cycles = last.guessed;
    outcome_.traffic = memory_.traffic();
    return std::move(outcome_);
  }

 private:
  const Action& ActionOf(const Step& step) const { return launch_.actions[step.action]; }
  const Price& PriceOf(const Step& step) const { return list_.prices[step.action]; }

  Time After(const Time& time, double cycles, Guess guess) {
    if (guess != Guess::kNone) outcome_.guesses[static_cast<int>(guess)] += cycles;
    return time.After(cycles, guess);
  }

  // Accounts for the part of a slice that the pipe's earlier slices do not cover.
  [[gnu::always_inline]] void Account(TimedCore& core, Unit unit, Slice slice) {
    if constexpr (!kAccounts) return;
    double& covered = core[unit].covered;
    slice.begin = std::max(slice.begin, covered);
    if (slice.end <= slice.begin) return;
    if (slice.kind != Slice::Kind::kIssue || slice.begin > covered) ++outcome_.slices;
    covered = slice.end;
    const double cycles = slice.end - slice.begin;
    if (slice.kind == Slice::Kind::kWait) {
      outcome_.actions[slice.action].waiting += cycles;
    } else {
      outcome_.actions[slice.action].busy += cycles;
      if (unit == Unit::kScalar) outcome_.actions[slice.action].scalar_busy += cycles;
      outcome_.cores[core.index].busy[IndexOf(unit)] += cycles;
    }
    if (timeline_ != nullptr) timeline_->Add(core.index, unit, slice, core.Progress());
  }

  // Ends the work that the step's pipe has begun.
  [[gnu::always_inline]] void Complete(TimedCore& core, const Step& step, const Time& end) {
    const Unit unit = PriceOf(step).unit;
    PipeState& pipe = core[unit];
    Account(core, unit, {Slice::Kind::kWork, pipe.begun.at, end.at, step.action});
    pipe.done = {std::max(pipe.done.time, end), step.action};
    for (uint32_t left = step.wakes; left != 0; left &= left - 1)
      core.flags[WakeFlag(unit, __builtin_ctz(left))].Raise(pipe.done);
    core.runnable |= step.wakes;
  }

  [[gnu::always_inline]] void Work(TimedCore& core, const Step& step, double cycles) {
    const Price& price = PriceOf(step);
    PipeState& pipe = core[price.unit];
    pipe.begun = pipe.ready;
    pipe.ready = After(pipe.ready, cycles, price.guess);
    Complete(core, step, pipe.ready.After(price.latency));
  }

  // Finds the cause of most of an action's waiting, if one has the majority.
  void Vote(uint32_t action, uint32_t cause, double cycles) {
    ActionTimes& times = outcome_.actions[action];
    double& lead = votes_[action];
    times.holding_up += cycles;
    lead += cause == times.cause ? cycles : -cycles;
    if (lead >= 0) return;
    times.cause = cause;
    lead = -lead;
  }

  [[gnu::always_inline]] void Stall(TimedCore& core, const Step& step, const Completion& until) {
    const Unit unit = PriceOf(step).unit;
    Time& ready = core[unit].ready;
    if (until.time.at <= ready.at) return;
    const double idle = until.time.at - std::max(ready.at, core[unit].covered);
    if (kAccounts && idle > 0 && &step < core.end_of_work) Vote(step.action, until.action, idle);
    Account(core, unit, {Slice::Kind::kWait, ready.at, until.time.at, step.action, until.action});
    ready = until.time;
  }

  // What it costs that the core has not run this code before.
  static double Fetch(TimedCore& core, const Price& price) {
    if (price.fetch == 0 || core.fetched[price.code]) return 0;
    core.fetched[price.code] = true;
    return price.fetch;
  }

  [[gnu::always_inline]] void ChargeIssue(TimedCore& core, const Step& step) {
    const Price& price = PriceOf(step);
    double cycles = price.issue + Fetch(core, price);
    if (!core.has_queues && ActionOf(step).from_queue) {
      core.has_queues = true;
      cycles += parameters_.queue_setup_cycles;
    }
    double& ready = core[Unit::kScalar].ready.at;
    Account(core, Unit::kScalar, {Slice::Kind::kIssue, ready, ready + cycles, step.action});
    ready += cycles;
  }

  void BeginBlock(TimedCore& core, uint64_t block) {
    const double interval = parameters_.CyclesOfNs(parameters_.block_start_ns);
    const double dispatched = start_ + interval * static_cast<double>(block + 1);
    Time& ready = core[Unit::kScalar].ready;
    if (ready.at == 0) {
      outcome_.cores[core.index].begin = ready.at = dispatched;
    } else {
      ready = After(ready, std::max(interval, dispatched - ready.at), Guess::kLaterBlock);
    }
    core.has_queues = false;
    for (Flag& flag : core.flags) flag.Clear();
  }

  [[gnu::always_inline]] void Set(TimedCore& core, const Step& step) {
    const Action& action = ActionOf(step);
    const PipeState& pipe = core[action.unit];
    Time time = std::max(pipe.ready, pipe.done.time);
    // Unit flags pass sums on as they come, and their room back as it is read.
    if ((action.flag & Action::kUnitFlag) != 0) {
      time = action.unit == Unit::kCube ? pipe.begun.After(parameters_.mmad_latency_cycles)
                                        : pipe.ready;
    }
    core.flags[PriceOf(step).flag].Raise({time, pipe.done.action});
    core.runnable |= 1U << IndexOf(action.peer);
  }

  void Drain(TimedCore& core, const Step& step) {
    const Price& price = PriceOf(step);
    PipeState& pipe = core[price.unit];
    Stall(core, step, pipe.done);
    // A pipe that has been idle for long has nothing left to drain.
    const Time end = std::max(pipe.ready, pipe.done.time.After(price.cycles));
    Account(core, price.unit, {Slice::Kind::kWork, pipe.ready.at, end.at, step.action});
    pipe.ready = end;
  }

  bool DrainAll(TimedCore& core, const Step& step) {
    const Completion* last = &core.pipes.front().done;
    double latest = 0;
    for (const PipeState& pipe : core.pipes) {
      if (pipe.head != pipe.tail) return false;
      if (pipe.done.time.at <= latest) continue;
      latest = pipe.done.time.at;
      last = &pipe.done;
    }
    Stall(core, step, *last);
    return true;
  }

  ChannelState& ChannelOf(const Step& step) {
    const auto index = static_cast<uint32_t>(step.value);
    if (index >= channels_.size()) channels_.resize(index + 1);
    return channels_[index];
  }

  void Signal(const PipeState& pipe, ChannelState& channel) {
    const Completion sent{std::max(pipe.ready, pipe.done.time), pipe.done.action};
    channel.signals.insert(std::upper_bound(channel.signals.begin(), channel.signals.end(), sent),
                           sent);
    woken_.insert(woken_.end(), channel.waiting_cores.begin(), channel.waiting_cores.end());
    channel.waiting_cores.clear();
  }

  bool Await(TimedCore& core, const Step& step) {
    ChannelState& channel = ChannelOf(step);
    const uint64_t needed = step.value >> 32;
    std::vector<uint32_t>& waiting = channel.waiting_cores;
    if (channel.signals.size() < needed) {
      if (std::find(waiting.begin(), waiting.end(), core.index) == waiting.end())
        waiting.push_back(core.index);
      return false;
    }
    if (needed == 0) return true;
    // News of another core is taken to travel as fast as data from L2.
    const Completion& sent = channel.signals[needed - 1];
    Stall(core, step,
          {After(sent.time, parameters_.CyclesOfNs(parameters_.l2_latency_ns), Guess::kCrossCore),
           sent.action});
    return true;
  }

  void BeginTransfer(TimedCore& core, const Step& step) {
    const Price& price = PriceOf(step);
    PipeState& pipe = core[price.unit];
    pipe.transferring = true;
    pipe.begun = pipe.ready;
    const Action& action = ActionOf(step);
    const bool bypasses =
        action.bypasses_l2 ||
        (bypassed_ != nullptr && price.unit == Unit::kLoad && (*bypassed_)[step.allocation]);
    pipe.transfer = {&action, &price.port, bypasses, step.value, pipe.ready.at};
    events_.Push(pipe.ready.at, core.index * kUnitCount + IndexOf(price.unit));
  }

  void ContinueTransfer(TimedCore& core, Unit unit) {
    PipeState& pipe = core[unit];
    Transfer& transfer = pipe.transfer;
    memory_.Serve(transfer, core.index);
    if (!transfer.Done())
      return events_.Push(transfer.next, core.index * kUnitCount + IndexOf(unit));
    const bool scalar = unit == Unit::kScalar;
    const Step& step = scalar ? *core.next : *pipe.queue[pipe.head % kQueueDepth].step;
    const Price& price = PriceOf(step);
    const Time arrival = After(pipe.begun, transfer.arrival - pipe.begun.at, price.guess);
    // A copy pipe starts its next copy while this one is still in flight.
    pipe.ready = scalar ? arrival
                        : pipe.begun.After(std::max(transfer.next - pipe.begun.at, price.cycles),
                                           price.guess);
    pipe.transferring = false;
    Complete(core, step, std::max(arrival, pipe.ready));
    outcome_.actions[step.action].straddled_bytes += transfer.straddled_bytes;
    outcome_.cores[core.index].bytes[IndexOf(unit)] += transfer.action->Bytes();
    Retire(core, step);
    core.runnable |= 1U << IndexOf(unit);
    Advance(core);
  }

  // False if the step cannot end yet.
  [[gnu::always_inline]] bool Execute(TimedCore& core, const Step& step) {
    const Price& price = PriceOf(step);
    switch (price.kind) {
      case Kind::kBeginBlock:
        BeginBlock(core, step.value);
        break;
      case Kind::kCompute:
        Work(core, step, price.cycles);
        break;
      case Kind::kLoad:
      case Kind::kStore:
        BeginTransfer(core, step);
        return false;
      case Kind::kScalar:
        Work(core, step, static_cast<double>(step.value) * price.cycles + Fetch(core, price));
        break;
      case Kind::kSet:
        Set(core, step);
        break;
      case Kind::kWait:
      case Kind::kFollow:
        if (!core.flags[price.flag].raised()) return false;
        Stall(core, step, core.flags[price.flag].Lower());
        break;
      case Kind::kDrain:
        Drain(core, step);
        break;
      case Kind::kDrainAll:
        return DrainAll(core, step);
      case Kind::kSignal:
        Signal(core[price.unit], ChannelOf(step));
        break;
      case Kind::kAwait:
        return Await(core, step);
      case Kind::kIdle:
        break;
    }
    return true;
  }

  [[gnu::always_inline]] void Retire(TimedCore& core, const Step& step) {
    const Price& price = PriceOf(step);
    if constexpr (kAccounts) {
      outcome_.actions[step.action].calls += price.kind != Kind::kScalar         ? 1
                                             : ActionOf(step).AccessesElements() ? step.value
                                                                                 : 0;
    }
    PipeState& pipe = core[price.unit];
    if (price.unit != Unit::kScalar) {
      pipe.queue[pipe.head++ % kQueueDepth].time = pipe.ready;
      return;
    }
    if (price.issue != 0) ChargeIssue(core, step);
    ++core.next;
  }

  // The scalar unit runs its own steps, and hands the others to their pipes.
  void RunScalar(TimedCore& core) {
    PipeState& scalar = core[Unit::kScalar];
    while (core.next != core.end && !scalar.transferring) {
      const Step& step = *core.next;
      const Unit unit = PriceOf(step).unit;
      if (unit == Unit::kScalar) {
        if (!Execute(core, step)) return;
        Retire(core, step);
        continue;
      }
      PipeState& pipe = core[unit];
      if (pipe.tail - pipe.head == kQueueDepth) return;
      if (pipe.tail == pipe.head) core.runnable |= 1U << IndexOf(unit);
      PipeState::Slot& slot = pipe.queue[pipe.tail++ % kQueueDepth];
      scalar.ready = std::max(scalar.ready, slot.time);
      ChargeIssue(core, step);
      slot = {core.next++, scalar.ready};
    }
  }

  void RunPipe(TimedCore& core, PipeState& pipe) {
    while (pipe.head != pipe.tail && !pipe.transferring) {
      const PipeState::Slot& slot = pipe.queue[pipe.head % kQueueDepth];
      pipe.ready = std::max(pipe.ready, slot.time);
      if (!Execute(core, *slot.step)) return;
      Retire(core, *slot.step);
    }
  }

  void Advance(TimedCore& core) {
    constexpr uint32_t kOtherPipes = ~(1U << IndexOf(Unit::kScalar));
    for (RunScalar(core); (core.runnable &= kOtherPipes) != 0; RunScalar(core)) {
      while ((core.runnable &= kOtherPipes) != 0) {
        const int unit = __builtin_ctz(core.runnable);
        core.runnable &= core.runnable - 1;
        RunPipe(core, core.pipes[unit]);
      }
    }
  }

  const RecordedLaunch& launch_;
  const Parameters& parameters_;
  PriceList list_;
  Timeline* timeline_;
  const std::vector<bool>* bypassed_;
  double start_;
  MemorySystem memory_;
  std::vector<TimedCore> cores_;
  std::vector<double> votes_;  // For each action, how far the cause of its waits is in the lead.
  std::vector<ChannelState> channels_;
  std::vector<uint32_t> woken_;
  EventQueue events_;  // Of pipes, numbered across all cores.
  Outcome outcome_;
};

}  // namespace

double Outcome::MeanBusy(Unit unit, std::optional<CoreKind> kind) const {
  double total = 0;
  double count = 0;
  for (const CoreTimes& core : cores) {
    if (!Has(core.kind, unit) || core.kind != kind.value_or(core.kind)) continue;
    total += core.busy[IndexOf(unit)];
    ++count;
  }
  return count == 0 ? 0 : total / count;
}

double StartCycles(const RecordedLaunch& launch, const Parameters& parameters) {
  const bool is_mixed = launch.vector_cores != 0 && launch.cube_cores != 0;
  return parameters.CyclesOfNs(parameters.launch_ns +
                               (is_mixed ? parameters.mixed_block_ns * launch.cube_cores : 0));
}

Outcome Replay(const RecordedLaunch& launch, const Parameters& parameters, L2Cache& l2,
               const ReplayOptions& options) {
  if (options.totals_only) return Replayer<false>(launch, parameters, l2, options).Run();
  return Replayer<true>(launch, parameters, l2, options).Run();
}

}  // namespace ascsim::timing
