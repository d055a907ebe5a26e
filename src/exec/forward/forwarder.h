// Fast mode's way to the memory limit: a load or an element-wise operation only notes what its part
// of UB is owed. The steps run as one chain when a store needs their result, straight from GM to
// GM, or when anything else touches those bytes and so has to make them real. A store to a large
// allocation then goes on in the background.
//
// What to note and when to pay is decided in plan/, once for each call of a loop. This class
// follows those plans. It holds what they leave open: the scalars, and the addresses in GM.
#pragma once

#include <cstdint>

#include "exec/copy/copy.h"
#include "exec/forward/background_store.h"
#include "exec/forward/plan/playbook.h"
#include "exec/vector/crosslane/reduce.h"
#include "exec/vector/lanewise.h"
#include "machine/core.h"
#include "machine/memory/validate.h"

namespace ascsim {

class Forwarder {
 public:
  // Bytes of UB that a call is about to use.
  struct Operand {
    static Operand Run(Address address, uint64_t bytes, Need need) {
      return {{address, bytes, 0, 1, 0}, need};
    }

    Span span{0, 0, 0, 1, 0};
    Need need = Need::kRead;
  };

  explicit Forwarder(const Core& core) : core_(core) {
    slots_[Location::kUb] = core.memories.Begin(Memory::kUb);
  }

  // One contiguous run of bytes between GM and UB, as they are.
  static bool IsPlainCopy(const Instruction& instruction);

  void BeginTask();
  void EndTask();

  // These do the work, now or later.
  [[gnu::always_inline]] void Load(Address to, const View& src, uint64_t bytes) {
    if (bytes >= kFewestOwedBytes || !IsIdle()) return PlayLoad(to, src, bytes);
    // A poll looks at what it has loaded. That ends this again, and then its loads are counted.
    if (std::exchange(offers_at_once_, false) && core_.runner.loops.IsQuiet() &&
        core_.registers.atomic_mode == AtomicMode::kNone) {
      core_state.direct = false;
      core_state.at_once_above = core_.runner.plain_above();
    }
    std::memmove(Pointer(to), Pointer(src.address), bytes);
  }
  [[gnu::always_inline]] void Store(const View& dst, Address from, uint64_t bytes) {
    if (!IsIdle() || ShouldStream(dst, bytes) || bytes >= kFewestOwedBytes)
      return PlayStore(dst, from, bytes);
    std::memmove(Pointer(dst.address), Pointer(from), bytes);
  }
  [[gnu::always_inline]] void RunLanes(const DenseLanes& lanes) {
    if (!IsWorthAPlan(lanes.count) ||
        !TryLanes<5>(KeyOf(lanes.form, lanes.count, lanes.operands), lanes.scalar))
      RunDense(core_.registers, lanes);
  }
  [[gnu::always_inline]] void RunLanes(const LaneRows& rows, const LaneStrides& strides) {
    const DenseLanes& lanes = rows.first;
    if (!IsWorthAPlan(lanes.count * rows.count) ||
        !TryLanes<6>(KeyOf(lanes.form, lanes.count, lanes.operands, rows.count, strides),
                     lanes.scalar))
      RunRows(core_.registers, rows);
  }
  void RunReduction(Core& core, DenseReduction reduction);
  // True if the instruction is one of those.
  bool Take(const Instruction& instruction);

  // A call that is the expected one has been validated, but for the bounds of its tensors. So an
  // entry point can make its key, ask Expects, and then call RunExpected.
  bool IsWorthAPlan(uint64_t lanes) const {
    return !IsIdle() || (lanes >= kFewestOwedLanes && forwards_);
  }
  CallKey KeyOf(LaneForm form, uint64_t lanes, const Address (&operands)[3]) const;
  CallKey KeyOf(LaneForm form, uint64_t lanes, const Address (&operands)[3], uint32_t rows,
                const LaneStrides& strides) const;
  template <int kWords>
  bool Expects(const CallKey& call, const View& dst, const View& first, const View* second) const;
  [[gnu::always_inline]] void RunExpected(uint64_t scalar) { Follow(*last_->next, scalar); }

  // These let any other call run: its operands are real, or have been pointed at GM that holds the
  // same. The first operand is never moved.
  const CallPlan& Prepare(const Operand& dst, Operand& first, Operand& second, Address sums = 0);
  void Prepare(Instruction& instruction, const Outlines& outlines) {
    if (!IsIdle()) PrepareOperands(instruction, outlines);
  }
  // Follows that, for an instruction that lists some of its spans.
  void PrepareListed(const Instruction& instruction, const Footprint& footprint);
  // True if everything is real, so that scalar accesses need not ask again.
  bool PrepareScalar(const ScalarAccess& access);

  // Makes everything real, and visible to other threads.
  void Publish();
  // The scalar unit has waited for a pipe, and may now tell other cores that its work is done.
  void NoteWait();
  // For the rest of the task: a raw pointer could look at UB at any time.
  void Disable();

 private:
  using Move = Playbook::Move;

  static constexpr int kScalarsPerTile = 8;  // More than this is a scalar loop.
  static constexpr int kEagerStores = 16;

  static uint64_t BitOf(const View& gm) { return uint64_t{1} << gm.lease % 64; }
  bool IsIdle() const { return last_->idle; }
  uint64_t OffsetOf(Address in_ub) const { return in_ub - slots_[Location::kUb]; }
  uint64_t Resolve(Location place) const { return slots_[place.slot] + place.offset; }

  // Runs the call's plan. The call has `kWords`, and `value` is for its slot.
  template <int kWords>
  const CallPlan& Play(const CallKey& call, uint64_t value);
  // The same for a call whose plan may not outlast it. False if there is none.
  template <int kWords>
  [[gnu::always_inline]] bool TryLanes(const CallKey& call, uint64_t scalar) {
    Move& move = MoveFor<kWords>(call);
    return move.plan.does_call && (Follow(move, scalar), true);
  }
  template <int kWords>
  [[gnu::always_inline]] Move& MoveFor(const CallKey& call) {
    return last_->next->call.Equals<kWords>(call) ? *last_->next : FindMove(CallKey(call));
  }
  void Follow(Move& move, uint64_t value);
  Move& FindMove(const CallKey& call);
  void Work(Move& move);
  void RunJobs(CallPlan& plan);
  void MakeAllReal();

  void NoteCopy() { forwards_ |= std::exchange(awaits_copy_, false); }
  void PlayLoad(Address to, const View& src, uint64_t bytes);
  void PlayStore(const View& dst, Address from, uint64_t bytes);
  void PrepareOperands(Instruction& instruction, const Outlines& outlines);
  void BeforeUse(const View& view, const ByteRange& range, Use use);
  void BeforeGlobalWrite(const View& view, const ByteRange& range) {
    background_.Finish();
    if ((loaded_from_ & BitOf(view)) != 0) SpoilLoads(range);
  }
  void SpoilLoads(const ByteRange& range);

  Move* last_ = nullptr;
  bool forwards_ = true;  // False while the playbook has no credit, too.
  bool disabled_ = false;
  bool awaits_copy_ = false;
  bool offers_at_once_ = false;  // Only once, since a kernel that looks at UB will look again.
  bool has_waited_ = false;
  bool raw_pointers_ = false;  // The kernel may use some.
  int scalars_ = 0;            // Accesses with no other call between them,
  uint64_t last_scalar_ = 0;   // and the step of the last.
  // A store leaves UB owed, since its buffers are mostly overwritten next. If a result has had to
  // be computed again, this many stores write UB as well.
  int eager_stores_ = 0;
  uint64_t loaded_from_ = 0;  // A bit for each allocation, by its number.
  uint64_t earned_at_ = 0;    // The core's step.
  const Core& core_;
  std::shared_ptr<Playbook> playbook_;
  uint64_t slots_[Location::kSlots] = {};
  BackgroundStore background_;
};

[[gnu::always_inline]] inline void Forwarder::Follow(Move& move, uint64_t value) {
  last_ = &move;
  core_state.direct = false;
  core_state.EndAtOnce();
  slots_[move.plan.slot] = value;
  move.works ? Work(move) : background_.Advance(1);
}

template <int kWords>
[[gnu::always_inline]] inline const CallPlan& Forwarder::Play(const CallKey& call, uint64_t value) {
  Move& move = MoveFor<kWords>(call);
  Follow(move, value);
  return move.plan;
}

[[gnu::always_inline]] inline CallKey Forwarder::KeyOf(LaneForm form, uint64_t lanes,
                                                       const Address (&operands)[3]) const {
  const Registers& registers = core_.registers;
  CallKey call =
      CallKey::Of(CallKey::Kind::kLanes,
                  registers.saturate * CallKey::kSaturates +
                      registers.saturate_casts * CallKey::kSaturatesCasts,
                  lanes, OffsetOf(operands[0]), OffsetOf(operands[1]), OffsetOf(operands[2]));
  call.form = __builtin_bit_cast(uint64_t, form);
  return call;
}

[[gnu::always_inline]] inline CallKey Forwarder::KeyOf(LaneForm form, uint64_t lanes,
                                                       const Address (&operands)[3], uint32_t rows,
                                                       const LaneStrides& strides) const {
  CallKey call = KeyOf(form, lanes, operands);
  call.SetRows(rows, strides);
  return call;
}

template <int kWords>
[[gnu::always_inline]] inline bool Forwarder::Expects(const CallKey& call, const View& dst,
                                                      const View& first, const View* second) const {
  const Move& move = *last_->next;
  const auto& extents = move.plan.extents;
  // The key puts their addresses in UB, which lies within the bounds of no other memory's tensor.
  return move.call.Equals<kWords>(call) && IsSound(dst, extents[0], 1) &&
         IsSound(first, extents[1], 1) && (second == nullptr || IsSound(*second, extents[2], 1));
}

[[gnu::always_inline]] inline const CallPlan& Forwarder::Prepare(const Operand& dst, Operand& first,
                                                                 Operand& second, Address sums) {
  if (IsIdle()) return playbook_->start().plan;
  const auto word = [&](const Operand& operand) {
    return CallKey::Pack(operand.span, OffsetOf(operand.span.address), operand.need);
  };
  const CallPlan& plan =
      Play<4>(CallKey::Of(CallKey::Kind::kTouch, 0, 0, word(dst), word(first), word(second)), sums);
  if (plan.redirects) {
    first.span.address = Resolve(plan.operands[1]);
    second.span.address = Resolve(plan.operands[2]);
  }
  return plan;
}

[[gnu::always_inline]] inline bool Forwarder::PrepareScalar(const ScalarAccess& access) {
  const View& view = access.view;
  const uint64_t step = core_.moment().step;
  scalars_ = std::exchange(last_scalar_, step) + 1 == step ? scalars_ + 1 : 0;
  const bool may_tell = view.memory == Memory::kGm && has_waited_ && Writes(access.use);
  // The access may wait for copies, after which the kernel may use raw pointers on their GM.
  if (IsIdle() || may_tell || scalars_ >= kScalarsPerTile || raw_pointers_) {
    if (has_waited_ || !IsIdle()) Publish();
    return true;
  }
  const Address end = view.address + access.bytes;
  if (view.memory != Memory::kUb) return BeforeUse(view, {view.address, end}, access.use), false;
  // By the block, so that neighbouring accesses have one plan.
  const Address begin = view.address / kBlockBytes * kBlockBytes;
  Operand none{};
  Prepare(Operand::Run(begin, RoundUp(end, kBlockBytes) - begin,
                       Writes(access.use) ? Need::kWrite : Need::kRead),
          none, none);
  return false;
}

[[gnu::always_inline]] inline void Forwarder::RunReduction(Core& core, DenseReduction reduction) {
  constexpr uint64_t kPerRepeat = kRepeatBytes / sizeof(float);
  const Address sums = AddressOf(playbook_->sums.data());
  const bool takes_sums = reduction.op == Op::kReduceSum && reduction.type == DType::kFloat &&
                          reduction.count % kPerRepeat == 0 &&
                          reduction.count <= Playbook::kMostSummedLanes;
  const uint32_t element_bytes = BitsOf(reduction.type) / 8;
  // It may load whole repeats.
  Operand src = Operand::Run(reduction.src, RoundUp(reduction.count * element_bytes, kRepeatBytes),
                             takes_sums ? Need::kSum : Need::kReadAligned);
  Operand scratch = Operand::Run(reduction.scratch, reduction.scratch_bytes, Need::kOverwrite);
  reduction.of_fours =
      Prepare(Operand::Run(reduction.dst, element_bytes, Need::kWrite), src, scratch, sums).sums;
  reduction.src = reduction.of_fours ? sums : src.span.address;
  RunDenseReduction(core, reduction);
  background_.Advance(reduction.count / kLightLanesPerTick / (reduction.of_fours ? 4 : 1));
}

}  // namespace ascsim
