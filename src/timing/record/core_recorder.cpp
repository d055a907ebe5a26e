#include "timing/record/core_recorder.h"

#include <algorithm>

#include "timing/record/vector_work.h"

namespace ascsim::timing {
namespace {

using Kind = Action::Kind;

constexpr uint64_t kAllocationAlignment = 512;
constexpr uint64_t kDataCacheLineBytes = 64;
constexpr size_t kDataCacheLines = 512;
// Older work of a pipe is taken to be complete.
constexpr size_t kPendingPerPipe = 32;

// The cube's pipes have nothing to do on a vector core, so their flags act at once.
Unit UnitOf(Pipe pipe) {
  if (pipe == Pipe::kV) return Unit::kVector;
  if (pipe == Pipe::kMte2) return Unit::kLoad;
  return pipe == Pipe::kMte3 ? Unit::kStore : Unit::kScalar;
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

class CoreRecorder::Block final : public BlockObserver {
 public:
  explicit Block(CoreRecorder& recorder) : recorder_(recorder) {}

  void OnInstruction(const Instruction& instruction, const Footprint& footprint) override {
    recorder_.OnInstruction(instruction, footprint);
  }
  void OnScalar(const ScalarAccess& access) override { recorder_.OnScalar(access); }
  void OnSync(const SyncEvent& event) override { recorder_.OnSync(event); }
  void OnEnd(bool completed) override {
    recorder_.EmitTallies();
    recorder_.Drain(Pipe::kAll, recorder_.core_.launch().kernel.site);
    recorder_.record_.completed &= completed;
  }

 private:
  CoreRecorder& recorder_;
};

CoreRecorder::CoreRecorder(const Core& core, const DeviceAddresses& addresses)
    : core_(core),
      ub_begin_(core.ub_begin()),
      auto_sync_(core.launch().kernel.auto_sync),
      addresses_(addresses) {}

std::unique_ptr<BlockObserver> CoreRecorder::Watch() {
  EmitEvent(Kind::kBeginBlock, Unit::kScalar, core_.launch().kernel.site, core_.block());
  return std::make_unique<Block>(*this);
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
    action.burst_bytes = kDataCacheLineBytes;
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

void CoreRecorder::OnInstruction(const Instruction& instruction, const Footprint& footprint) {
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
  Extend(key_, all_bytes, moved.bytes, moved.count);

  const bool copies = moved_bytes != 0;
  const bool stores = copies && Writes(instruction.operands[global].use);
  const Unit unit = !copies ? Unit::kVector : stores ? Unit::kStore : Unit::kLoad;
  const uint64_t address = copies ? addresses_.Find(moved.address).value_or(0) : 0;
  Emit(instruction.site, address, [&](Action& action) {
    action.op = instruction.op;
    action.unit = unit;
    action.kind = !copies ? Kind::kCompute : stores ? Kind::kStore : Kind::kLoad;
    DescribeOperands(instruction, footprint, action);
    if (!copies) return MeasureVectorWork(instruction, footprint, ub_begin_, action);
    const View& view = instruction.operands[global].view;
    action.bypasses_l2 = stores ? view.bypass_l2_write : view.bypass_l2_read;
    action.bursts = moved.count;
    action.burst_bytes = moved.bytes;
    action.stride = moved.stride;
  });
  if (auto_sync_) NotePending(instruction, footprint, unit);
}

void CoreRecorder::NotePending(const Instruction& instruction, const Footprint& footprint,
                               Unit unit) {
  std::deque<Pending>& pending = pending_[IndexOf(unit)];
  pending_count_ -= pending.size();
  int last_operand = -1;
  for (const Span& span : footprint.spans) {
    const Address end = span.address + span.Extent();
    if (std::exchange(last_operand, span.operand) == span.operand) {
      pending.back().begin = std::min(pending.back().begin, span.address);
      pending.back().end = std::max(pending.back().end, end);
      continue;
    }
    if (pending.size() == kPendingPerPipe) pending.pop_front();
    pending.push_back({span.address, end, record_.steps.size() - 1,
                       Writes(instruction.operands[span.operand].use)});
  }
  pending_count_ += pending.size();
}

// What the device compiler's auto-sync does: the access waits for work that it conflicts with.
void CoreRecorder::FollowPending(const ScalarAccess& access) {
  const Address address = access.view.address;
  for (int unit = 0; unit < kUnitCount; ++unit) {
    std::deque<Pending>& pending = pending_[unit];
    const auto latest = std::find_if(pending.rbegin(), pending.rend(), [&](const Pending& work) {
      return address < work.end && address + access.bytes > work.begin &&
             (work.written || Writes(access.use));
    });
    if (latest == pending.rend()) continue;
    const size_t step = latest->step;
    for (; !pending.empty() && pending.front().step <= step; --pending_count_) pending.pop_front();
    record_.steps[step].wakes |= 1U << IndexOf(Unit::kScalar);
    EmitTallies();
    EmitEvent(Kind::kFollow, Unit::kScalar, access.site, 0, static_cast<Unit>(unit));
  }
}

void CoreRecorder::AccessGlobal(const ScalarAccess& access) {
  const uint64_t line = addresses_.Find(access.view.address).value_or(0) / kDataCacheLineBytes;
  data_cache_.resize(kDataCacheLines);
  if (access.cached && std::exchange(data_cache_[line % kDataCacheLines], line + 1) == line + 1)
    return;
  EmitTallies();
  EmitEvent(!access.cached && Writes(access.use) ? Kind::kStore : Kind::kLoad, Unit::kScalar,
            access.site, line * kDataCacheLineBytes);
}

void CoreRecorder::OnScalar(const ScalarAccess& access) {
  if (pending_count_ != 0) FollowPending(access);
  if (access.view.memory == Memory::kGm) AccessGlobal(access);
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
  for (auto& pending : pending_) pending.clear();
  pending_count_ = 0;
}

uint64_t CoreRecorder::IndexOfChannel(Channel channel) {
  record_.channels.push_back(channel);
  return record_.channels.size() - 1;
}

void CoreRecorder::OnSync(const SyncEvent& event) {
  EmitTallies();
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
    case SyncEvent::Kind::kSignal:
      return EmitEvent(Kind::kSignal, from, event.site, IndexOfChannel(event.channel));
    case SyncEvent::Kind::kAwait:
      return EmitEvent(Kind::kAwait, Unit::kScalar, event.site,
                       IndexOfChannel(event.channel) | static_cast<uint64_t>(event.id) << 32);
    case SyncEvent::Kind::kFlushCache:
      if (const auto address = addresses_.Find(event.channel.scope); !address) {
        data_cache_.clear();
      } else if (!data_cache_.empty()) {
        data_cache_[*address / kDataCacheLineBytes % kDataCacheLines] = 0;
      }
      return EmitEvent(Kind::kScalar, Unit::kScalar, event.site, 1);
  }
}

}  // namespace ascsim::timing
