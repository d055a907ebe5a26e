#include "timing/record/core_recorder.h"

#include <algorithm>

#include "machine/visibility/lines.h"
#include "timing/record/cube_work.h"
#include "timing/record/vector_work.h"

namespace ascsim::timing {
namespace {

using Kind = Action::Kind;

constexpr uint64_t kAllocationAlignment = 512;
constexpr uint16_t kUnitFlag = kRouteCount * kMaxEventIds;  // Above the flags that kernels set.

Unit UnitOf(Pipe pipe) {
  switch (pipe) {
    case Pipe::kS:
    case Pipe::kAll:
      return Unit::kScalar;
    case Pipe::kV:
      return Unit::kVector;
    case Pipe::kMte2:
      return Unit::kLoad;
    case Pipe::kMte3:
      return Unit::kStore;
    case Pipe::kMte1:
      return Unit::kMte1;
    case Pipe::kM:
      return Unit::kCube;
    case Pipe::kFix:
      return Unit::kFixpipe;
  }
  __builtin_unreachable();
}

template <typename... Fields>
uint64_t PackBytes(Fields... fields) {
  uint64_t word = 0;
  ((word = word << 8 | static_cast<uint8_t>(fields)), ...);
  return word;
}

template <typename... Words>
void Extend(std::vector<uint64_t>& key, Words... words) {
  (key.push_back(words), ...);
}

}  // namespace

void DeviceAddresses::Add(const Allocation& allocation) {
  placed_[allocation.begin] = {next_, allocation.usable_bytes};
  next_ += RoundUp(allocation.usable_bytes, kAllocationAlignment);
}

std::optional<uint64_t> DeviceAddresses::Find(Address address) const {
  const auto after = placed_.upper_bound(address);
  if (after == placed_.begin()) return std::nullopt;
  const auto& [begin, range] = *std::prev(after);
  if (address - begin >= range.bytes) return std::nullopt;
  return range.address + (address - begin);
}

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
  void OnEnd(bool completed) override {
    CoreRecord& record = recorder_.record_;
    recorder_.EmitTallies();
    record.completed &= completed;
    record.idle &= std::all_of(
        record.steps.begin() + static_cast<ptrdiff_t>(first_step_), record.steps.end(),
        [&](const Step& step) { return record.actions[step.action].kind == Kind::kDrainAll; });
    recorder_.Drain(Pipe::kAll, recorder_.core_.launch().kernel.site);
  }

 private:
  CoreRecorder& recorder_;
  size_t first_step_;
};

CoreRecorder::CoreRecorder(const Core& core, const DeviceAddresses& addresses)
    : core_(core), ub_begin_(core.memories.Begin(Memory::kUb)), addresses_(addresses) {}

std::unique_ptr<TaskObserver> CoreRecorder::Watch() {
  EmitEvent(Kind::kBeginBlock, Unit::kScalar, core_.launch().kernel.site, core_.task().block);
  turn_.reset();
  return std::make_unique<TaskRecorder>(*this);
}

size_t CoreRecorder::KeyHash::operator()(const Key& key) const {
  uint64_t hash = 0;
  for (const uint64_t word : key) hash = (hash ^ word ^ hash >> 32) * 0x9E37'79B9'7F4A'7C15;
  return hash;
}

// `key_` holds all that decides the action. `fill` describes it, the first time only.
template <typename Fill>
void CoreRecorder::Emit(Site site, uint64_t value, Fill fill) {
  Extend(key_, AddressOf(site.file), static_cast<uint64_t>(site.line));
  const auto [known, is_new] = known_.try_emplace(key_, record_.actions.size());
  if (is_new) {
    fill(record_.actions.emplace_back());
    record_.actions.back().core = core_.task().kind;
    record_.sites.push_back(site);
  }
  record_.steps.push_back({known->second, 0, value});
}

void CoreRecorder::EmitEvent(Kind kind, Unit unit, Site site, uint64_t value, Unit peer,
                             uint16_t flag, bool from_queue) {
  key_ = {PackBytes(kind, unit, peer, from_queue) << 16 | flag};
  Emit(site, value, [&](Action& action) {
    action.kind = kind;
    action.unit = unit;
    action.peer = peer;
    action.flag = flag;
    action.from_queue = from_queue;
    if (!action.Transfers()) return;
    action.bursts = 1;
    action.burst_bytes = kLineBytes;
  });
}

void CoreRecorder::EmitTallies() {
  for (const Tally& tally : tallies_)
    EmitEvent(Kind::kScalar, Unit::kScalar, tally.site, tally.count);
  tallies_.clear();
}

void CoreRecorder::DescribeOperands(const Instruction& instruction, const Footprint& footprint,
                                    Action& action) {
  for (int i = 0; i < std::min<int>(instruction.operand_count, kTrackedOperands); ++i) {
    const Operand& operand = instruction.operands[i];
    if (operand.view.memory != Memory::kUb) continue;
    action.ub[i] = static_cast<uint32_t>(operand.view.address - ub_begin_);
    action.ub_reads |= static_cast<int>(Reads(operand.use)) << i;
    action.ub_writes |= static_cast<int>(Writes(operand.use)) << i;
  }
  for (const Span& span : footprint.spans) {
    if (instruction.operands[span.operand].view.memory != Memory::kUb) continue;
    action.ub_end = std::max<uint32_t>(action.ub_end, span.address + span.Extent() - ub_begin_);
  }
}

void CoreRecorder::OnInstruction(const Instruction& instruction, const Footprint& footprint,
                                 Work work) {
  const Unit unit = UnitOf(instruction.pipe);
  EmitTallies();
  const Lanes& lanes = instruction.lanes;
  key_ = {uint64_t{1} << 63 |
          PackBytes(instruction.pipe, lanes.form, instruction.operand_count) << 16 |
          static_cast<uint16_t>(instruction.op)};
  if (lanes.form == Lanes::Form::kCount) {
    Extend(key_, lanes.per_repeat, lanes.count);
  } else if (lanes.form != Lanes::Form::kNone) {
    Extend(key_, lanes.per_repeat, lanes.repeats, lanes.mask[0], lanes.mask[1]);
  }
  int global = -1;
  for (int i = 0; i < instruction.operand_count; ++i) {
    const Operand& operand = instruction.operands[i];
    const View& view = operand.view;
    if (view.memory == Memory::kGm) global = i;
    Extend(key_, view.memory == Memory::kUb ? view.address : 0, operand.stride,
           uint64_t{operand.block_stride} << 32 |
               PackBytes(operand.type, operand.use, view.bypass_l2_read, view.bypass_l2_write));
  }
  // The GM side as evenly spaced bursts, which is exact unless the operation lists its spans.
  Span moved{};
  uint64_t moved_bytes = 0;
  uint64_t all_bytes = 0;
  for (const Span& span : footprint.spans) {
    all_bytes += span.bytes * span.count;
    if (span.operand != global) continue;
    if (moved_bytes == 0) moved = span;
    moved_bytes += span.bytes * span.count;
  }
  if (moved_bytes != moved.bytes * moved.count) {
    const Operand& operand = instruction.operands[global];
    moved = {moved.address, std::min(moved_bytes, operand.view.end - moved.address), 0, 1, 0};
  }
  const bool hf32 = core_.cube.registers.hf32;
  Extend(key_, all_bytes, moved.bytes, moved.count, hf32, footprint.spans.size());

  const bool copies = moved_bytes != 0;
  const bool stores = copies && Writes(instruction.operands[global].use);
  const uint64_t address = copies ? addresses_.Find(moved.address).value_or(0) : 0;
  Emit(instruction.site, address, [&](Action& action) {
    action.op = instruction.op;
    action.unit = unit;
    action.kind = !copies ? Kind::kCompute : stores ? Kind::kStore : Kind::kLoad;
    DescribeOperands(instruction, footprint, action);
    if (unit == Unit::kVector) return MeasureVectorWork(instruction, footprint, ub_begin_, action);
    if (!copies) return MeasureCubeWork(instruction, footprint, hf32, action);
    const View& view = instruction.operands[global].view;
    action.bypasses_l2 = stores ? view.bypass_l2_write : view.bypass_l2_read;
    action.bursts = moved.count;
    action.burst_bytes = moved.bytes;
    action.stride = moved.stride;
  });
  steps_of_work_[IndexOf(unit)][work.sequence % AutoSync::kDepth] = record_.steps.size() - 1;
}

void CoreRecorder::Follow(Pipe pipe, uint32_t sequence, Site site) {
  const Unit unit = UnitOf(pipe);
  const size_t index = steps_of_work_[IndexOf(unit)][sequence % AutoSync::kDepth];
  // The step may have gone with a turn of a polling loop.
  if (index >= record_.steps.size()) return;
  Step& step = record_.steps[index];
  const Action& action = record_.actions[step.action];
  if (step.wakes != 0 || action.unit != unit || (action.kind != Kind::kCompute && !action.Copies()))
    return;
  step.wakes = 1U << IndexOf(Unit::kScalar);
  EmitTallies();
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
    EmitTallies();
    if (look.turns > 1 && StandsAlone(turn_->first_step)) record_.steps.resize(turn_->first_step);
    turn_.reset();
  }
  if (!look.withheld || (turn_ && look.turns > 1)) return;
  EmitTallies();
  turn_ = {look.key, record_.steps.size()};
}

void CoreRecorder::OnScalar(const ScalarEvent& event) {
  if (event.origin != Origin::kCall) return;  // The model has no cost for plain C++.
  const ScalarAccess& access = event.access;
  if (access.view.memory == Memory::kGm && (event.fetched || !access.cached)) {
    EmitTallies();
    EmitEvent(
        !access.cached && Writes(access.use) ? Kind::kStore : Kind::kLoad, Unit::kScalar,
        access.site,
        addresses_.Find(access.view.address).value_or(0) / ascsim::kLineBytes * ascsim::kLineBytes);
  }
  for (Tally& tally : tallies_) {
    if (tally.site.line == access.site.line && tally.site.file == access.site.file) {
      ++tally.count;
      return;
    }
  }
  tallies_.push_back({access.site, 1});
}

void CoreRecorder::Drain(Pipe pipe, Site site) {
  if (pipe != Pipe::kAll) return EmitEvent(Kind::kDrain, UnitOf(pipe), site);
  EmitEvent(Kind::kDrainAll, Unit::kScalar, site);
}

uint64_t CoreRecorder::IndexOfChannel(Channel channel) {
  record_.channels.push_back(channel);
  return record_.channels.size() - 1;
}

void CoreRecorder::OnSync(const SyncEvent& event) {
  if (event.kind != SyncEvent::Kind::kAutoWait) EmitTallies();
  const Unit from = UnitOf(event.route.from);
  const Unit to = UnitOf(event.route.to);
  const auto flag = static_cast<uint16_t>(event.route.Index() * kMaxEventIds + event.id);
  switch (event.kind) {
    case SyncEvent::Kind::kSet:
      return EmitEvent(Kind::kSet, from, event.site, 0, to, flag, event.from_queue);
    case SyncEvent::Kind::kWait:
      return EmitEvent(Kind::kWait, to, event.site, 0, from, flag, event.from_queue);
    case SyncEvent::Kind::kDrain:
      return Drain(event.route.from, event.site);
    case SyncEvent::Kind::kAutoWait:
      return Follow(event.route.from, event.id, event.site);
    case SyncEvent::Kind::kSignal:
      return EmitEvent(Kind::kSignal, from, event.site, IndexOfChannel(event.channel));
    case SyncEvent::Kind::kAwait:
      return EmitEvent(Kind::kAwait, Unit::kScalar, event.site,
                       IndexOfChannel(event.channel) | static_cast<uint64_t>(event.id) << 32);
    case SyncEvent::Kind::kFlushCache:
      return EmitEvent(Kind::kScalar, Unit::kScalar, event.site, 1);
    case SyncEvent::Kind::kHandOver:
      EmitEvent(Kind::kSet, from, event.site, 0, to, flag | kUnitFlag);
      return EmitEvent(Kind::kWait, to, event.site, 0, from, flag | kUnitFlag);
  }
}

}  // namespace ascsim::timing
