#include "timing/record/core_recorder.h"

#include <algorithm>

#include "ascsim/abi/scalar_work.h"
#include "machine/visibility/lines.h"
#include "timing/record/cube_work.h"
#include "timing/record/instructions.h"

namespace ascsim::timing {
namespace {

using Kind = Action::Kind;

// A library call that issues more instructions than this is taken to go round a loop.
constexpr uint8_t kLongestLibraryCode = 64;

}  // namespace

class CoreRecorder::TaskRecorder final : public TaskObserver {
 public:
  explicit TaskRecorder(CoreRecorder& recorder)
      : recorder_(recorder), first_step_(recorder.record_.steps.size()) {}

  void OnInstruction(const Instruction& instruction, const Footprint& footprint,
                     Work work) override {
    recorder_.OnInstruction(instruction, footprint, work);
  }
  void OnScalar(const ScalarEvent& event) override { recorder_.OnScalar(event); }
  void OnLook(const Look& look) override { recorder_.OnLook(look); }
  void OnSync(const SyncEvent& event) override { recorder_.OnSync(event); }
  void OnEnd(bool completed) override { recorder_.OnEnd(first_step_, completed); }

 private:
  CoreRecorder& recorder_;
  size_t first_step_;
};

std::unique_ptr<TaskObserver> CoreRecorder::Watch() {
  scalar_work = {};
  EmitEvent(Kind::kBeginBlock, Unit::kScalar, core_.launch().kernel.site, core_.task().block);
  turn_.reset();
  return std::make_unique<TaskRecorder>(*this);
}

void CoreRecorder::OnEnd(size_t first_step, bool completed) {
  const Site site = core_.launch().kernel.site;
  tallies_.Flush(site);
  record_.completed &= completed;
  const auto is_no_call = [&](const Step& step) {
    const Action& action = record_.actions[step.action];
    return action.kind == Kind::kDrainAll ||
           (action.kind == Kind::kScalar && action.job == ScalarJob::kArithmetic);
  };
  record_.idle &= std::all_of(record_.steps.begin() + static_cast<ptrdiff_t>(first_step),
                              record_.steps.end(), is_no_call);
  Drain(Pipe::kAll, site);
}

void CoreRecorder::EmitEvent(Kind kind, Unit unit, Site site, uint64_t value, Unit peer,
                             uint16_t flag, bool from_queue) {
  ActionKey key;
  key.Add(static_cast<uint64_t>(kind) << 40 | uint64_t{flag} << 24 | IndexOf(unit) << 16 |
          IndexOf(peer) << 8 | static_cast<int>(from_queue));
  const uint32_t index = record_.Find(key, site, [&](Action& action) {
    action.kind = kind;
    action.unit = unit;
    action.peer = peer;
    action.flag = flag;
    action.from_queue = from_queue;
    if (!action.Transfers()) return;
    action.bursts = 1;
    action.burst_bytes = kLineBytes;
    action.guess = Guess::kScalarGm;
  });
  record_.steps.push_back({index, 0, 0, value});
}

uint8_t CoreRecorder::NextOrdinal(const Instruction& instruction) {
  const Site site = instruction.caller != nullptr ? instruction.site : kNoSite;
  const Site last = std::exchange(library_site_, site);
  if (instruction.caller == nullptr) return 0;
  if (site.line != last.line || site.file != last.file) ordinal_ = 0;
  if (ordinal_ < kLongestLibraryCode) ++ordinal_;
  return ordinal_;
}

// ascsim's Matmul loads everything anew in each Iterate. On the chip, L1 keeps what fits.
bool CoreRecorder::IsStillInL1(const Step& load) {
  Step& latest = loads_of_matmul_[record_.actions[load.action].operands[0].begin];
  const Step earlier = std::exchange(latest, load);
  return tallies_.continues_product() && earlier.action == load.action &&
         earlier.value == load.value;
}

// ascsim's Matmul fills a tile of L0 strip by strip, which the chip can do in one instruction. One
// step for each strip would fill MTE1's queue, and keep the scalar unit from issuing loads early.
bool CoreRecorder::JoinsLastLoad(uint32_t action, Site site) {
  const uint32_t last = record_.steps.back().action;
  const Action& earlier = record_.actions[last];
  const Action& later = record_.actions[action];
  if (earlier.kind != Kind::kCompute || earlier.unit != Unit::kMte1 ||
      MemoryOf(earlier.operands[0].begin) != MemoryOf(later.operands[0].begin))
    return false;
  ActionKey key;
  key.Add(last, action);
  record_.steps.back().action = record_.Find(key, site, [&](Action& both) {
    both = earlier;
    both.cycles += later.cycles;
    for (int i = 0; i < kTrackedOperands; ++i) {
      both.operands[i].begin = std::min(earlier.operands[i].begin, later.operands[i].begin);
      both.operands[i].end = std::max(earlier.operands[i].end, later.operands[i].end);
    }
  });
  return true;
}

void CoreRecorder::OnInstruction(const Instruction& instruction, const Footprint& footprint,
                                 Work work) {
  const Unit unit = UnitOf(instruction.pipe);
  auto& steps_of_work = steps_of_work_[IndexOf(unit)];
  size_t& step_of_work = steps_of_work[work.sequence % AutoSync::kDepth];
  // Only the checker's runs have it and the barrier after it. A profile is the same without.
  if (instruction.op == Op::kLibraryCall) {
    step_of_work = steps_of_work[(work.sequence - 1) % AutoSync::kDepth];
    checkers_barrier_ = true;
    return;
  }
  tallies_.Flush(instruction.site);
  const Span global = GlobalSideOf(instruction, footprint);
  const uint8_t ordinal = NextOrdinal(instruction);
  const bool in_matmul = core_.task().kind == CoreKind::kCube && tallies_.in_matmul_step();
  ActionKey key;
  AddToKey(core_, instruction, footprint, global, key);
  key.Add(ordinal << 1 | static_cast<int>(in_matmul), AddressOf(instruction.caller));
  const uint32_t index = record_.Find(key, instruction.site, [&](Action& action) {
    Describe(core_, instruction, footprint, global, action);
    action.ordinal = ordinal;
    if (instruction.caller != nullptr)
      std::string_view(instruction.caller).copy(action.caller.data(), action.caller.size() - 1);
    action.in_matmul = in_matmul && unit == Unit::kCube;
    if (ordinal != 0 && unit == Unit::kVector) action.guess = Guess::kLibrary;
  });
  const auto place = global.bytes != 0 ? addresses_.Find(global.address) : std::nullopt;
  const Step step{index, 0, place ? place->allocation : uint16_t{0}, place ? place->address : 0};
  const bool is_spared =
      in_matmul && ((unit == Unit::kLoad && IsStillInL1(step)) ||
                    (unit == Unit::kMte1 && JoinsLastLoad(index, instruction.site)));
  // Norm asks for a base tile only once the one before has arrived.
  if (!is_spared && in_matmul && unit == Unit::kLoad && tallies_.TakeNormStep())
    EmitEvent(Kind::kDrain, unit, instruction.site);
  if (!is_spared) record_.steps.push_back(step);
  step_of_work = record_.steps.size() - 1;
  needs_barrier_[IndexOf(unit)] = unit != Unit::kCube || !OrdersItself(record_.actions[index]);
  if (unit == Unit::kCube) tallies_.EndMatmulStep();
}

void CoreRecorder::Follow(Unit unit, uint32_t sequence, Site site) {
  const size_t index = steps_of_work_[IndexOf(unit)][sequence % AutoSync::kDepth];
  // The step may have gone with a turn of a polling loop.
  if (index >= record_.steps.size()) return;
  Step& step = record_.steps[index];
  const Action& action = record_.actions[step.action];
  if (step.wakes != 0 || action.unit != unit || !action.IsInstruction()) return;
  step.wakes = 1U << IndexOf(Unit::kScalar);
  tallies_.Flush(site, ScalarJob::kElementArithmetic);
  EmitEvent(Kind::kFollow, Unit::kScalar, site, 0, unit);
}

// Whether the steps from here on can go, without leaving any other to wait for one of them.
bool CoreRecorder::StandsAlone(size_t first_step) const {
  std::map<uint16_t, int> raised;
  int followed = 0;
  for (size_t index = first_step; index < record_.steps.size(); ++index) {
    const Step& step = record_.steps[index];
    const Action& action = record_.actions[step.action];
    if (action.kind == Kind::kSignal || action.kind == Kind::kAwait) return false;
    if (action.kind == Kind::kSet) ++raised[action.flag];
    if (action.kind == Kind::kWait) --raised[action.flag];
    followed += static_cast<int>(action.kind == Kind::kFollow) - static_cast<int>(step.wakes != 0);
  }
  return followed == 0 && std::all_of(raised.begin(), raised.end(),
                                      [](const auto& flag) { return flag.second == 0; });
}

// The machine makes a loop turn a few times for a flag that has been sent already. The chip need
// not, so those turns take no time.
void CoreRecorder::OnLook(const Look& look) {
  if (turn_ && turn_->key == look.key) {
    tallies_.Flush(look.site);
    if (look.turns > 1 && StandsAlone(turn_->first_step)) record_.steps.resize(turn_->first_step);
    turn_.reset();
  }
  if (!look.withheld || (turn_ && look.turns > 1)) return;
  tallies_.Flush(look.site);
  turn_ = {look.key, record_.steps.size()};
}

void CoreRecorder::OnScalar(const ScalarEvent& event) {
  const ScalarAccess& access = event.access;
  // Without debug information a raw pointer has no line of its own.
  const Site site = access.site.line != 0 ? access.site : core_.runner.site();
  if (access.view.memory == Memory::kGm && (event.fetched || !access.cached)) {
    tallies_.Flush(site, ScalarJob::kElementArithmetic);
    const auto place = addresses_.Find(access.view.address);
    EmitEvent(!access.cached && Writes(access.use) ? Kind::kStore : Kind::kLoad, Unit::kScalar,
              site, place ? LineOf(place->address) : 0);
  }
  tallies_.CountAccess(site, Reads(access.use));
}

void CoreRecorder::Drain(Pipe pipe, Site site) {
  if (pipe == Pipe::kAll) return EmitEvent(Kind::kDrainAll, Unit::kScalar, site);
  if (std::exchange(checkers_barrier_, false)) return;
  if (std::exchange(needs_barrier_[IndexOf(UnitOf(pipe))], false))
    EmitEvent(Kind::kDrain, UnitOf(pipe), site);
}

uint64_t CoreRecorder::IndexOfChannel(Channel channel) {
  record_.channels.push_back(channel);
  return record_.channels.size() - 1;
}

void CoreRecorder::OnSync(const SyncEvent& event) {
  if (event.kind != SyncEvent::Kind::kAutoWait) tallies_.Flush(event.site);
  const Unit from = UnitOf(event.route.from);
  const Unit to = UnitOf(event.route.to);
  const auto flag = static_cast<uint16_t>(event.route.Index() * kMaxEventIds + event.id);
  // No queue leads to or from S. Those are the plain flags inside a sum of the first n elements.
  const bool from_queue = event.from_queue && from != Unit::kScalar && to != Unit::kScalar;
  switch (event.kind) {
    case SyncEvent::Kind::kSet:
      return EmitEvent(Kind::kSet, from, event.site, 0, to, flag, from_queue);
    case SyncEvent::Kind::kWait:
      return EmitEvent(Kind::kWait, to, event.site, 0, from, flag, from_queue);
    case SyncEvent::Kind::kDrain:
      return Drain(event.route.from, event.site);
    case SyncEvent::Kind::kAutoWait:
      return Follow(from, event.id, event.site);
    case SyncEvent::Kind::kSignal:
      return EmitEvent(Kind::kSignal, from, event.site, IndexOfChannel(event.channel));
    case SyncEvent::Kind::kAwait:
      return EmitEvent(Kind::kAwait, Unit::kScalar, event.site,
                       IndexOfChannel(event.channel) | static_cast<uint64_t>(event.id) << 32);
    case SyncEvent::Kind::kFlushCache:
      return tallies_.CountAccess(event.site, false);
    case SyncEvent::Kind::kHandOver:
      EmitEvent(Kind::kSet, from, event.site, 0, to, flag | Action::kUnitFlag);
      return EmitEvent(Kind::kWait, to, event.site, 0, from, flag | Action::kUnitFlag);
  }
}

}  // namespace ascsim::timing
