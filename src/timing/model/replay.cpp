// Each core runs ahead on its own until all its pipes wait for memory or for other cores. Only
// those meetings go through the queue of events, which puts them in order of time.
#include "timing/model/replay.h"

#include <algorithm>
#include <map>
#include <queue>

namespace ascsim::timing {
namespace {

using Kind = Action::Kind;

// How far the scalar unit can run ahead of a pipe. Assumed: no figure is published.
constexpr uint32_t kQueueDepth = 32;

// When something completed, and what.
struct Completion {
  double time = 0;
  uint32_t action = kNoAction;
};

class Flag {
 public:
  bool raised() const { return taken_ < sets_.size(); }
  void Raise(Completion set) { sets_.push_back(set); }
  Completion Lower() {
    const Completion set = sets_[taken_++];
    if (!raised()) Clear();
    return set;
  }
  void Clear() {
    sets_.clear();
    taken_ = 0;
  }

 private:
  std::vector<Completion> sets_;
  size_t taken_ = 0;
};

struct PipeState {
  struct Slot {
    const Step* step = nullptr;
    double time = 0;  // When the step was issued; once it has run, when the slot came free.
  };

  double ready = 0;    // When it can start its next step.
  Completion done;     // The end of all its work so far.
  double covered = 0;  // The end of its last slice.
  bool transferring = false;
  double transfer_start = 0;
  Transfer transfer;
  uint64_t head = 0;
  uint64_t tail = 0;
  Slot queue[kQueueDepth];
};

struct TimedCore {
  uint32_t index = 0;
  const Step* next = nullptr;
  const Step* end = nullptr;
  const Step* end_of_work = nullptr;
  bool has_queues = false;
  std::array<PipeState, kUnitCount> pipes;
  std::vector<Flag> flags;

  PipeState& operator[](Unit unit) { return pipes[IndexOf(unit)]; }
};

struct ChannelState {
  std::vector<double> signals;  // Sorted.
  std::vector<uint32_t> waiting_cores;
};

class Replayer {
 public:
  Replayer(const RecordedLaunch& launch, const Parameters& parameters, L2Cache& l2,
           const ReplayOptions& options)
      : launch_(launch),
        parameters_(parameters),
        timeline_(options.timeline),
        memory_(parameters, l2, options.aligned),
        cores_(launch.cores.size()) {
    outcome_.cores.resize(cores_.size());
    outcome_.actions.resize(launch.actions.size());
    std::map<uint16_t, uint32_t> slots;
    for (const Action& action : launch.actions)
      flag_slots_.push_back(kWakeSlots + slots.emplace(action.flag, slots.size()).first->second);
    for (uint32_t i = 0; i < cores_.size(); ++i) {
      cores_[i].index = i;
      outcome_.cores[i].kind = launch.KindOf(i);
      cores_[i].next = launch.cores[i].data();
      cores_[i].end = cores_[i].next + launch.cores[i].size();
      const auto works = [&](const Step& step) {
        return ActionOf(step).kind == Kind::kCompute || ActionOf(step).Transfers();
      };
      cores_[i].end_of_work =
          launch.cores[i].data() +
          (launch.cores[i].rend() -
           std::find_if(launch.cores[i].rbegin(), launch.cores[i].rend(), works));
      cores_[i].flags.resize(kWakeSlots + slots.size());
    }
  }

  Outcome Run() && {
    for (TimedCore& core : cores_) Advance(core);
    while (!events_.empty() || !woken_.empty()) {
      for (const uint32_t core : std::exchange(woken_, {})) Advance(cores_[core]);
      if (!woken_.empty() || events_.empty()) continue;
      const uint32_t pipe = events_.top().second;
      events_.pop();
      ContinueTransfer(cores_[pipe / kUnitCount], static_cast<Unit>(pipe % kUnitCount));
    }
    for (const TimedCore& core : cores_) {
      double& end = outcome_.cores[core.index].end;
      for (const PipeState& pipe : core.pipes) end = std::max({end, pipe.ready, pipe.done.time});
      outcome_.cycles = std::max(outcome_.cycles, end);
    }
    outcome_.traffic = memory_.traffic();
    return std::move(outcome_);
  }

 private:
  using Event = std::pair<double, uint32_t>;  // Time, and pipe among those of all cores.
  static constexpr uint32_t kWakeSlots = kUnitCount * kUnitCount;

  const Action& ActionOf(const Step& step) const { return launch_.actions[step.action]; }

  // Accounts for the part of a slice that the pipe's earlier slices do not cover.
  void Account(TimedCore& core, Unit unit, Slice slice) {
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
      outcome_.cores[core.index].busy[IndexOf(unit)] += cycles;
      if (launch_.actions[slice.action].unmeasured)
        outcome_.unmeasured_cycles += cycles / static_cast<double>(cores_.size());
    }
    if (timeline_ != nullptr) timeline_->Add(core.index, unit, slice);
  }

  void Complete(TimedCore& core, const Step& step, double begin, double end) {
    const Unit unit = ActionOf(step).unit;
    Completion& done = core[unit].done;
    Account(core, unit, {Slice::Kind::kWork, begin, end, step.action});
    done = {std::max(done.time, end), step.action};
    for (int follower = 0; step.wakes >> follower != 0; ++follower) {
      if ((step.wakes >> follower & 1) != 0)
        core.flags[IndexOf(unit) * kUnitCount + follower].Raise(done);
    }
  }

  void Work(TimedCore& core, const Step& step, double cycles) {
    double& ready = core[ActionOf(step).unit].ready;
    Complete(core, step, ready, ready + cycles);
    ready += cycles;
  }

  void Stall(TimedCore& core, const Step& step, Completion until) {
    const Unit unit = ActionOf(step).unit;
    double& ready = core[unit].ready;
    if (ActionTimes& times = outcome_.actions[step.action];
        &step < core.end_of_work && until.time > ready) {
      times.holding_up += until.time - ready;
      times.cause = until.action;
    }
    Account(core, unit, {Slice::Kind::kWait, ready, until.time, step.action, until.action});
    ready = std::max(ready, until.time);
  }

  void ChargeIssue(TimedCore& core, const Step& step) {
    const Action& action = ActionOf(step);
    double cycles = action.from_queue ? parameters_.queue_call_cycles : parameters_.issue_cycles;
    if (action.from_queue && !std::exchange(core.has_queues, true))
      cycles += parameters_.queue_setup_cycles;
    double& ready = core[Unit::kScalar].ready;
    Account(core, Unit::kScalar, {Slice::Kind::kIssue, ready, ready + cycles, step.action});
    ready += cycles;
  }

  void BeginBlock(TimedCore& core, uint64_t block) {
    const double interval = parameters_.CyclesOfNs(parameters_.block_start_ns);
    const double dispatched =
        parameters_.CyclesOfNs(parameters_.launch_ns) + interval * static_cast<double>(block + 1);
    double& ready = core[Unit::kScalar].ready;
    if (ready == 0) outcome_.cores[core.index].begin = dispatched;
    ready = std::max(ready + interval, dispatched);
    core.has_queues = false;
    for (Flag& flag : core.flags) flag.Clear();
  }

  bool Wait(TimedCore& core, const Step& step, Flag& flag) {
    if (!flag.raised()) return false;
    Stall(core, step, flag.Lower());
    return true;
  }

  bool DrainAll(TimedCore& core, const Step& step) {
    Completion last;
    for (const PipeState& pipe : core.pipes) {
      if (pipe.head != pipe.tail) return false;
      if (pipe.done.time > last.time) last = pipe.done;
    }
    Stall(core, step, last);
    return true;
  }

  void Signal(uint32_t index, double time) {
    ChannelState& channel = channels_[index];
    channel.signals.insert(std::upper_bound(channel.signals.begin(), channel.signals.end(), time),
                           time);
    woken_.insert(woken_.end(), channel.waiting_cores.begin(), channel.waiting_cores.end());
    channel.waiting_cores.clear();
  }

  bool Await(TimedCore& core, const Step& step) {
    ChannelState& channel = channels_[static_cast<uint32_t>(step.value)];
    const uint64_t needed = step.value >> 32;
    std::vector<uint32_t>& waiting = channel.waiting_cores;
    if (channel.signals.size() < needed) {
      if (std::find(waiting.begin(), waiting.end(), core.index) == waiting.end())
        waiting.push_back(core.index);
      return false;
    }
    // News of another core is taken to travel as fast as data from L2.
    const double latency = parameters_.CyclesOfNs(parameters_.l2_latency_ns);
    if (needed != 0) Stall(core, step, {channel.signals[needed - 1] + latency});
    return true;
  }

  void BeginTransfer(TimedCore& core, const Step& step) {
    const Action& action = ActionOf(step);
    PipeState& pipe = core[action.unit];
    pipe.transferring = true;
    pipe.transfer_start = pipe.ready;
    pipe.transfer = {&action, step.value, 0, 0, pipe.ready};
    events_.emplace(pipe.ready, core.index * kUnitCount + IndexOf(action.unit));
  }

  void ContinueTransfer(TimedCore& core, Unit unit) {
    PipeState& pipe = core[unit];
    Transfer& transfer = pipe.transfer;
    memory_.Serve(transfer, core.index);
    if (!transfer.Done())
      return events_.emplace(transfer.next, core.index * kUnitCount + IndexOf(unit));
    const bool scalar = unit == Unit::kScalar;
    const Step& step = scalar ? *core.next : *pipe.queue[pipe.head % kQueueDepth].step;
    // A copy pipe starts its next copy while this one is still in flight.
    pipe.ready = scalar ? transfer.arrival
                        : std::max(transfer.next, pipe.transfer_start + parameters_.startup_cycles);
    pipe.transferring = false;
    Complete(core, step, pipe.transfer_start, std::max(transfer.arrival, pipe.ready));
    outcome_.actions[step.action].straddled_bytes += transfer.straddled_bytes;
    outcome_.cores[core.index].bytes[IndexOf(unit)] += transfer.action->Bytes();
    Retire(core, step);
    Advance(core);
  }

  // False if the step cannot end yet.
  bool Execute(TimedCore& core, const Step& step) {
    const Action& action = ActionOf(step);
    PipeState& pipe = core[action.unit];
    const Completion so_far{std::max(pipe.ready, pipe.done.time), pipe.done.action};
    switch (action.kind) {
      case Kind::kBeginBlock:
        BeginBlock(core, step.value);
        break;
      case Kind::kCompute:
        Work(core, step,
             (action.reduces ? parameters_.reduction_startup_cycles : parameters_.startup_cycles) +
                 static_cast<double>(action.cycles + action.conflict_cycles) +
                 action.collisions * parameters_.bank_collision_cycles);
        break;
      case Kind::kLoad:
      case Kind::kStore:
        BeginTransfer(core, step);
        return false;
      case Kind::kScalar:
        Work(core, step, static_cast<double>(step.value) * parameters_.scalar_access_cycles);
        break;
      case Kind::kSet:
        core.flags[flag_slots_[step.action]].Raise(so_far);
        break;
      case Kind::kWait:
        return Wait(core, step, core.flags[flag_slots_[step.action]]);
      case Kind::kFollow:
        return Wait(core, step,
                    core.flags[IndexOf(action.peer) * kUnitCount + IndexOf(action.unit)]);
      case Kind::kDrain:
        Stall(core, step, pipe.done);
        break;
      case Kind::kDrainAll:
        return DrainAll(core, step);
      case Kind::kSignal:
        Signal(static_cast<uint32_t>(step.value), so_far.time);
        break;
      case Kind::kAwait:
        return Await(core, step);
      case Kind::kIdle:
        break;
    }
    return true;
  }

  void Retire(TimedCore& core, const Step& step) {
    const Action& action = ActionOf(step);
    outcome_.actions[step.action].calls += action.kind == Kind::kScalar ? step.value : 1;
    PipeState& pipe = core[action.unit];
    if (action.unit != Unit::kScalar) {
      pipe.queue[pipe.head++ % kQueueDepth].time = pipe.ready;
      return;
    }
    if (action.kind != Kind::kScalar && !action.Transfers()) ChargeIssue(core, step);
    ++core.next;
  }

  // The scalar unit runs its own steps, and hands the others to their pipes.
  void RunScalar(TimedCore& core) {
    PipeState& scalar = core[Unit::kScalar];
    while (core.next != core.end && !scalar.transferring) {
      const Step& step = *core.next;
      PipeState& pipe = core[ActionOf(step).unit];
      if (&pipe == &scalar) {
        if (!Execute(core, step)) return;
        Retire(core, step);
        continue;
      }
      if (pipe.tail - pipe.head == kQueueDepth) return;
      PipeState::Slot& slot = pipe.queue[pipe.tail++ % kQueueDepth];
      scalar.ready = std::max(scalar.ready, slot.time);
      ChargeIssue(core, step);
      slot = {core.next++, scalar.ready};
    }
  }

  // True if any step ran.
  bool RunPipe(TimedCore& core, PipeState& pipe) {
    const uint64_t first = pipe.head;
    while (pipe.head != pipe.tail && !pipe.transferring) {
      const PipeState::Slot& slot = pipe.queue[pipe.head % kQueueDepth];
      pipe.ready = std::max(pipe.ready, slot.time);
      if (!Execute(core, *slot.step)) break;
      Retire(core, *slot.step);
    }
    return pipe.head != first;
  }

  void Advance(TimedCore& core) {
    for (bool moved = true; moved;) {
      RunScalar(core);
      moved = false;
      for (const Unit unit : UnitsOf(launch_.KindOf(core.index)))
        moved = RunPipe(core, core[unit]) || moved;
    }
  }

  const RecordedLaunch& launch_;
  const Parameters& parameters_;
  Timeline* timeline_;
  MemorySystem memory_;
  std::vector<TimedCore> cores_;
  std::vector<uint32_t> flag_slots_;  // For each action.
  std::map<uint32_t, ChannelState> channels_;
  std::vector<uint32_t> woken_;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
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

Outcome Replay(const RecordedLaunch& launch, const Parameters& parameters, L2Cache& l2,
               const ReplayOptions& options) {
  return Replayer(launch, parameters, l2, options).Run();
}

}  // namespace ascsim::timing
