#include "engine/engine.h"

#include <cstring>

#include "exec/copy/copy.h"
#include "exec/simd/lookahead.h"
#include "exec/simd/stream.h"
#include "exec/vector/lanewise.h"

namespace ascsim {
namespace {

constexpr uint64_t kCacheLineBytes = 64;
// Prime, so that the samples of a loop over several tensors do not all hit the same one.
constexpr int32_t kPollBudget = 1021;
constexpr uint32_t kSuspiciousLaps = 64;
constexpr uint32_t kMaxOddFlags = 256;
constexpr uint32_t kCopiesPerPoll = 64;
constexpr uint32_t kWatchedScalars = 16;
constexpr uint32_t kEndlessSpins = uint32_t{1} << 24;
constexpr uint64_t kHashedBytes = 2048;
constexpr TypeSet kFlagTypes = sets::kI32 | sets::kU32 | sets::kI64 | sets::kU64;

}  // namespace

void Engine::BeginBlock() {
  last_global_[0] = last_global_[1] = 0;
  loads_ = {};
  copies_since_look_ = watched_scalars_ = odd_flags_ = 0;
  ub_exposed_ = false;
}

void Engine::Publish() {
  forwarder_.MakeAllReal();
  FinishStreaming();
}

void Engine::EndBlock() {
  forwarder_.Reset();
  FinishStreaming();
}

void Engine::ExposeLocalMemory() {
  forwarder_.Disable();
  ub_exposed_ = true;
}

// The count form goes through counter mode, and leaves the default mask behind.
inline void Engine::ResetMask() {
  registers.mask[0] = registers.mask[1] = ~uint64_t{0};
  registers.counter_mode = false;
}

// False if no lane is active.
inline bool Engine::PrepareLanes(Instruction& instruction) {
  Lanes& lanes = instruction.lanes;
  if (lanes.form == Lanes::Form::kCount) {
    ResetMask();
  } else {
    ResolveMaskedLanes(*this, instruction);
  }
  return lanes.form != Lanes::Form::kCount || lanes.count != 0;
}

// Copies are how cores send each other flags: a few integers, at most one block for each core.
inline bool Engine::MayBeFlag(const Operand& global, bool store) const {
  return Contains(kFlagTypes, global.type) && launch().Cores() > 1 &&
         global.bursts * global.burst_bytes <= kCacheLineBytes * (store ? 1 : launch().Cores());
}

inline void Engine::NoteNewTile(const Operand& global, bool store) {
  if (!store && global.bursts == 1) lookahead.NoteLoad(global.view.address, global.burst_bytes);
  if (store) loads_.Break();
  NoteProgress();
}

inline bool Engine::MayCarryMessage(Instruction& copy) {
  const bool store = copy.pipe == Pipe::kMte3;
  Operand& global = copy.operands[store ? 0 : 1];
  if (store && registers.atomic_mode != AtomicMode::kNone) {
    global.use = Use::kAtomic;
    return true;
  }
  const uint64_t bytes = global.bursts * global.burst_bytes;
  if (MayBeFlag(global, store)) return true;
  const bool repeats =
      std::exchange(last_global_[store ? 1 : 0], global.view.address) == global.view.address;
  if (!store) loads_.Add(global.view.address);
  const bool circles = !store && loads_.laps() != 0;
  // Flags of other types are rare, and many small copies of such a type are data.
  if (bytes <= kCacheLineBytes && checking() && launch().Cores() > 1 && odd_flags_ < kMaxOddFlags) {
    odd_flags_ += repeats || circles ? 0 : 1;
    return true;
  }
  if (!store && loads_.laps() > kSuspiciousLaps) return true;
  if (!repeats) NoteNewTile(global, store);
  return false;
}

void Engine::Describe(const Instruction& instruction, const Handler& handler) {
  footprint_.spans.clear();
  footprint_.list_flows = handler.list_flows;
  footprint_.ordered = false;
  footprint_.leaves_arbitrary = InfoOf(instruction.op).shape == Shape::kCopy &&
                                !registers.has_pad_value &&
                                static_cast<Filler>(instruction.mode) == Filler::kRegister;
  if (observed()) footprint_.AddRegular(instruction);
  if (handler.list_spans == nullptr) return;
  forwarder_.MakeAllReal();
  handler.list_spans(*this, instruction, footprint_);
  ValidateListed(*this, instruction, footprint_);
}

void Engine::Observe(const Instruction& instruction) {
  for (int i = 0; checking() && i < instruction.operand_count; ++i) {
    const View& view = instruction.operands[i].view;
    if (view.memory == Memory::kUb) buffers.CheckLease(view, instruction.pipe, instruction.site);
  }
  Notify([&](BlockObserver& observer) { observer.OnInstruction(instruction, footprint_); });
}

void Engine::IssueOrdered(const Instruction& copy, const Handler& handler) {
  const Operand& global = copy.operands[copy.pipe == Pipe::kMte3 ? 0 : 1];
  Describe(copy, handler);
  footprint_.ordered = true;
  // A loop can only be polling if it looks at something.
  if (++copies_since_look_ > kCopiesPerPoll && !ub_exposed_) NoteProgress();
  InOrder([&] {
    Observe(copy);
    handler.run(*this, copy);
    for (const OlderByte& older : older_bytes) {
      if (InfoOf(copy.op).shape != Shape::kCopy) break;
      const uint64_t offset = older.address - global.view.address;
      const uint64_t burst = global.bursts > 1 ? offset / global.stride : 0;
      const Operand& dst = copy.operands[0];
      *Pointer(dst.view.address + burst * dst.stride + copy.argument + offset -
               burst * global.stride) = older.value;
    }
    older_bytes.clear();
    const uint64_t extent = global.walk == Walk::kListed ? 0 : ExtentOf(copy.lanes, global);
    NotePoll(global.view.address, std::min(extent, kHashedBytes), PollWeight::kLoad, copy.site);
  });
}

inline bool Engine::IssuePlainCopy(Instruction& copy) {
  const Operand& dst = copy.operands[0];
  const Operand& src = copy.operands[1];
  const bool store = copy.pipe == Pipe::kMte3;
  const Operand& global = store ? dst : src;
  Address& last = last_global_[store ? 1 : 0];
  const uint64_t bytes = dst.burst_bytes;
  if (!IsPlainCopy(copy) || bytes == 0 || !IsSound(dst, bytes) || !IsSound(src, bytes) ||
      registers.atomic_mode != AtomicMode::kNone || MayBeFlag(global, store) ||
      global.view.address == last || loads_.laps() >= kSuspiciousLaps) {
    return false;
  }
  CountStep();
  last = global.view.address;
  if (!store) loads_.Add(last);
  NoteNewTile(global, store);
  if (!forwarder_.Take(copy)) CopyBytes(dst.view, dst.view.address, src.view.address, bytes);
  return true;
}

inline bool Engine::IssueDenseLanes(Instruction& instruction) {
  const Lanes& lanes = instruction.lanes;
  if (InfoOf(instruction.op).shape != Shape::kLanewise || lanes.form != Lanes::Form::kCount ||
      lanes.count == 0)
    return false;
  Address addresses[kMaxOperands];
  for (int i = 0; i < instruction.operand_count; ++i) {
    const Operand& operand = instruction.operands[i];
    if (!IsDense(lanes, operand) || !IsSound(operand, LaneBytes(operand, lanes.count)))
      return false;
    addresses[i] = operand.view.address;
  }
  CountStep();
  ResetMask();
  if (!forwarder_.Take(instruction))
    KernelOf(instruction)(ArgumentsOf(*this, instruction, addresses, lanes.count));
  return true;
}

[[gnu::noinline]] void Engine::Issue(Instruction& instruction) {
  CountStep();
  if (instruction.lanes.form != Lanes::Form::kNone) {
    if (!PrepareLanes(instruction)) return;
  } else if (const Operand& dst = instruction.operands[0];
             dst.walk == Walk::kBursts && (dst.bursts == 0 || dst.burst_bytes == 0)) {
    return;
  }
  const bool ordered = instruction.pipe != Pipe::kV && MayCarryMessage(instruction);
  Validate(*this, instruction);
  const Handler& handler = handlers_[instruction.op];
  if (ordered) return IssueOrdered(instruction, handler);
  if (observed() || handler.list_spans != nullptr) {
    Describe(instruction, handler);
    Observe(instruction);
  } else if (forwarder_.Take(instruction)) {
    return;
  }
  handler.run(*this, instruction);
}

inline void Engine::ValidateScalar(const ScalarAccess& access) {
  CountStep();
  const View& view = access.view;
  if (!view.Holds(view.address, access.bytes)) {
    RejectBounds(*this, {view, view.address, access.bytes, access.use, Pipe::kS, access.site,
                         "a scalar access"});
  }
}

// Every earlier instruction has run, so nothing else can change the value.
inline void Engine::RejectEndlessSpin(const ScalarAccess& read) {
  spins_ = read.view.address == spun_on_ && moment().step == spun_at_ + 1 ? spins_ + 1 : 0;
  spun_on_ = read.view.address;
  spun_at_ = moment().step;
  if (spins_ < kEndlessSpins) return;
  throw Fault{{Rule::kDeadlock,
               "a polling loop never ends",
               "copy the flag from GM again in every turn of the loop",
               {Here(read.site, Pipe::kS, "polls UB, which no other core can change")}}};
}

void Engine::ShowOlderBytes(Address source, void* loaded) {
  for (const OlderByte& older : older_bytes)
    static_cast<uint8_t*>(loaded)[older.address - source] = older.value;
  older_bytes.clear();
}

Address Engine::AnnounceScalar(const ScalarAccess& access) {
  ValidateScalar(access);
  if (access.view.memory != Memory::kGm) {
    copies_since_look_ = 0;
    if (checking()) buffers.CheckLease(access.view, Pipe::kS, access.site);
    if (access.use == Use::kRead) RejectEndlessSpin(access);
  } else if (core_state.read_budget < 0) {
    core_state.read_budget = kPollBudget;
    if (NotePoll(access.view.address, access.bytes, PollWeight::kCachedLoads, access.site)) {
      InOrder([] {});
      watched_scalars_ = kWatchedScalars;
    }
  }
  if (watched_scalars_ != 0) {
    --watched_scalars_;
    if (Writes(access.use)) NoteStore(access.view.address);
  }
  if (!observed()) core_state.direct = forwarder_.PrepareScalar(access) && watched_scalars_ == 0;
  Notify([&](BlockObserver& observer) { observer.OnScalar(access); });
  if (older_bytes.empty() || access.bytes > sizeof(loaded_value_)) {
    older_bytes.clear();
    return access.view.address;
  }
  std::memcpy(&loaded_value_, Pointer(access.view.address), access.bytes);
  ShowOlderBytes(access.view.address, &loaded_value_);
  return AddressOf(&loaded_value_);
}

void Engine::AccessUncached(const ScalarAccess& access, void* value) {
  ValidateScalar(access);
  void* memory = Pointer(access.view.address);
  if (Reads(access.use)) copies_since_look_ = 0;
  InOrder([&] {
    Notify([&](BlockObserver& observer) { observer.OnScalar(access); });
    std::memcpy(Writes(access.use) ? memory : value, Writes(access.use) ? value : memory,
                access.bytes);
    ShowOlderBytes(access.view.address, value);
    NotePoll(access.view.address, access.bytes, PollWeight::kLoad, access.site);
  });
}

void Engine::FlushDataCache(Address address, bool entire, Site site) {
  CountStep();
  const bool readable = !entire && launch().memory.ViewAt(address).Holds(address, 1);
  if (!entire && !readable) return;
  copies_since_look_ = 0;
  watched_scalars_ = kWatchedScalars;
  InOrder([&] {
    NotifySync(
        {SyncEvent::Kind::kFlushCache, {Pipe::kS, Pipe::kS}, 0, site, {entire ? 0 : address, 0}});
    NotePoll(address / kCacheLineBytes * kCacheLineBytes, readable ? kCacheLineBytes : 0,
             PollWeight::kFlush, site);
  });
}

void Issue(Instruction& instruction) {
  OnCore([&](Engine& engine) {
    const bool done =
        !engine.observed() && (instruction.pipe == Pipe::kV ? engine.IssueDenseLanes(instruction)
                                                            : engine.IssuePlainCopy(instruction));
    if (!done) engine.Issue(instruction);
  });
}

Address AnnounceScalar(const ScalarAccess& access) {
  return OnCore([&](Engine& engine) { return engine.AnnounceScalar(access); });
}

}  // namespace ascsim
