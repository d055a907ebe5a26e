#include "exec/forward/forwarder.h"

namespace ascsim {
namespace {

// Other operations may leave some of their destination as it was.
bool Overwrites(const Instruction& instruction) {
  const Operand& dst = instruction.operands[0];
  return InfoOf(instruction.op).shape == Shape::kCopy && dst.use == Use::kWrite &&
         static_cast<Filler>(instruction.mode) == Filler::kNone &&
         (dst.bursts == 1 || dst.stride == dst.burst_bytes);
}

Forwarder::Operand NeedOf(const Instruction& instruction, int index, const Span& outline) {
  const Operand& operand = instruction.operands[index];
  const bool has_rows = outline.count > 1;
  Span span{outline.address, has_rows ? outline.bytes : outline.Extent(),
            has_rows ? outline.stride : 0, has_rows ? outline.count : 1, 0};
  if (Writes(operand.use))
    return {span, index == 0 && Overwrites(instruction) ? Need::kOverwrite : Need::kWrite};
  const Shape shape = InfoOf(instruction.op).shape;
  if (operand.walk != Walk::kLanes || (shape != Shape::kReduction && shape != Shape::kLanewise))
    return {span, Need::kRead};
  // Vector kernels may load whole blocks, and reductions whole repeats where those lie end to end.
  span.bytes =
      RoundUp(span.bytes, shape == Shape::kReduction && !has_rows ? kRepeatBytes : kBlockBytes);
  return {span, Need::kReadAligned};
}

}  // namespace

void Forwarder::BeginTask() {
  if (const auto& playbook = Playbook::OfThisThread(); playbook != playbook_) playbook_ = playbook;
  last_ = &playbook_->start();
  earned_at_ = core_.moment().step;
  raw_pointers_ = core_.launch().kernel.raw_pointers;
  forwards_ = offers_at_once_ = true;
  disabled_ = has_waited_ = awaits_copy_ = false;
  eager_stores_ = 0;
  loaded_from_ = 0;
}

void Forwarder::EndTask() {
  background_.Finish();
  last_ = &playbook_->start();
  Publish();
}

void Forwarder::Publish() {
  const bool is_rare = Runner::StepWouldPause();  // The core has only used up its calls.
  const int eager_stores = eager_stores_;
  MakeAllReal();
  if (is_rare) eager_stores_ = eager_stores;
  FinishStreaming();
  playbook_->Earn(core_.moment().step - std::exchange(earned_at_, core_.moment().step));
  // The scheduler's pauses fall on each call of a loop in turn. Starting anew at every one of those
  // would take as many plans as the square of their number, so it waits for the next copy.
  awaits_copy_ = !disabled_ && (awaits_copy_ || is_rare);
  forwards_ = !disabled_ && !awaits_copy_;
  offers_at_once_ = !disabled_ && is_rare;
  has_waited_ = false;
  core_state.EndAtOnce();
}

void Forwarder::NoteWait() {
  if (raw_pointers_) return Publish();
  has_waited_ = true;
  core_state.direct = false;
}

void Forwarder::Disable() {
  disabled_ = true;
  Publish();
}

// Another core of this thread may clear the playbook, so an idle one keeps no other move.
void Forwarder::MakeAllReal() {
  if (!IsIdle()) {
    const CallKey settle = CallKey::Of(CallKey::Kind::kSettle);
    Move* const known = playbook_->Find(*last_, settle);
    RunJobs((known != nullptr ? *known : playbook_->Add(*last_, settle)).plan);
  }
  last_ = &playbook_->start();
  loaded_from_ = 0;
}

Playbook::Move& Forwarder::FindMove(const CallKey& call) {
  Move* move = last_->other->call.Equals(call) ? last_->other : playbook_->Find(*last_, call);
  if (move == nullptr && playbook_->HasCredit() && !playbook_->IsFull())
    move = &playbook_->Add(*last_, call);
  if (move != nullptr) {
    last_->other = std::exchange(last_->next, move);
    return *move;
  }
  MakeAllReal();
  if (playbook_->IsFull()) playbook_->Clear();
  forwards_ = playbook_->HasCredit();
  return playbook_->start();
}

[[gnu::noinline]] void Forwarder::RunJobs(CallPlan& plan) {
  if (plan.ends_background) background_.Finish();
  if (plan.recomputes) eager_stores_ = kEagerStores;
  for (ChainJob& job : plan.jobs) {
    ChainValues own;
    ChainValues& values = job.in_background ? background_.values() : own;
    for (const ChainJob::Binding& binding : job.bindings)
      values.of[binding.step] = Resolve(binding.place);
    job.ready.CountRun();
    job.in_background ? background_.Begin(job.ready) : background_.RunBeside(job.ready, values);
  }
}

void Forwarder::Work(Move& move) {
  CallPlan& plan = move.plan;
  if (move.prepares) RunJobs(plan);
  if (plan.kernel != nullptr) {
    LaneArguments& arguments = plan.arguments;
    arguments.dst = Pointer(Resolve(plan.operands[0]));
    arguments.src[0] = Pointer(Resolve(plan.operands[1]));
    arguments.src[1] = Pointer(Resolve(plan.operands[2]));
    arguments.scalar = slots_[plan.slot];
    (*plan.kernel)(arguments);
  } else if (plan.staged != nullptr) {
    for (int i = 0; i < 3; ++i) plan.staged->first.operands[i] = Resolve(plan.operands[i]);
    plan.staged->first.scalar = slots_[plan.slot];
    RunStagedRows(core_.registers, *plan.staged);
  }
  background_.Advance(plan.ticks);
  const auto are_equal = [&](auto pair) { return slots_[pair.first] == slots_[pair.second]; };
  const SlotPairs& pairs = plan.joins_if_equal;
  if (!pairs.empty() && std::all_of(pairs.begin(), pairs.end(), are_equal))
    Play<2>(CallKey::Of(CallKey::Kind::kJoin), 0);
}

void Forwarder::PlayLoad(Address to, const View& src, uint64_t bytes) {
  NoteCopy();
  lookahead.NoteLoad(src.address, bytes);
  background_.FinishBefore({src.address, src.address + bytes});
  if (bytes >= kFewestOwedBytes && forwards_) {
    loaded_from_ |= BitOf(src);
    const uint64_t flags = src.address % kBlockBytes == 0 ? CallKey::kBlockAligned : 0;
    if (Play<2>(CallKey::Of(CallKey::Kind::kLoad, flags, bytes, OffsetOf(to)), src.address)
            .does_call)
      return;
  } else {
    Operand none{};
    Prepare(Operand::Run(to, bytes, Need::kOverwrite), none, none);
  }
  CopyBytes({}, to, src.address, bytes);
}

void Forwarder::PlayStore(const View& dst, Address from, uint64_t bytes) {
  NoteCopy();
  const bool streams = ShouldStream(dst, bytes);
  if (!IsIdle() || (streams && bytes >= kFewestOwedBytes && forwards_)) {
    BeforeGlobalWrite(dst, {dst.address, dst.address + bytes});
    const uint64_t low_bits = dst.address | kStreamedLineBytes;
    uint64_t flags = streams ? CallKey::kStreams : 0;
    if (eager_stores_ != 0) {
      --eager_stores_;
      flags |= CallKey::kEager;
    }
    const CallPlan& plan = Play<3>(
        CallKey::Of(CallKey::Kind::kStore, flags, bytes, OffsetOf(from), low_bits & -low_bits),
        dst.address);
    if (plan.owes_stored) loaded_from_ |= BitOf(dst);
    if (plan.does_call) return;
    if (plan.redirects) from = Resolve(plan.operands[1]);
  }
  CopyBytes(dst, dst.address, from, bytes);
}

bool Forwarder::IsPlainCopy(const Instruction& instruction) {
  const ascsim::Operand& dst = instruction.operands[0];
  const auto joins = [&](Memory from, Memory to) {
    return dst.view.memory == to && instruction.operands[1].view.memory == from;
  };
  return InfoOf(instruction.op).shape == Shape::kCopy && dst.bursts == 1 &&
         dst.use == Use::kWrite && static_cast<Filler>(instruction.mode) == Filler::kNone &&
         (joins(Memory::kGm, Memory::kUb) || joins(Memory::kUb, Memory::kGm));
}

bool Forwarder::Take(const Instruction& instruction) {
  const ascsim::Operand* operands = instruction.operands;
  if (InfoOf(instruction.op).shape == Shape::kCopy && instruction.pipe != Pipe::kV) NoteCopy();
  if (!IsPlainCopy(instruction)) {
    if (!IsDenseLanewise(instruction) || operands[0].view.memory != Memory::kUb) return false;
    RunLanes(DenseLanesOf(instruction));
  } else if (operands[0].view.memory == Memory::kUb) {
    Load(operands[0].view.address, operands[1].view, operands[0].burst_bytes);
  } else {
    Store(operands[0].view, operands[1].view.address, operands[0].burst_bytes);
  }
  return true;
}

void Forwarder::SpoilLoads(const ByteRange& range) {
  for (size_t i = 0; i < last_->after->second.size();) {
    const Ledger::Load load = last_->after->second[i++];
    if (!range.Overlaps({slots_[load.slot], slots_[load.slot] + load.bytes})) continue;
    Play<2>(CallKey::Of(CallKey::Kind::kSpoil, 0, load.slot), 0);
    i = 0;
  }
}

void Forwarder::BeforeUse(const View& view, const ByteRange& range, Use use) {
  if (view.memory == Memory::kUb) {
    Operand none{};
    Prepare(Operand::Run(range.begin, range.bytes(), Writes(use) ? Need::kWrite : Need::kRead),
            none, none);
  } else if (view.memory == Memory::kGm) {
    Writes(use) ? BeforeGlobalWrite(view, range) : background_.FinishBefore(range);
  }
}

void Forwarder::PrepareOperands(Instruction& instruction, const Outlines& outlines) {
  std::array<Operand, 3> in_ub{};
  for (int i = 0; i < instruction.operand_count; ++i) {
    const ascsim::Operand& operand = instruction.operands[i];
    if (i >= 3 || operand.view.memory != Memory::kUb) {
      BeforeUse(operand.view, {outlines[i].address, outlines[i].address + outlines[i].Extent()},
                operand.use);
    } else {
      in_ub[i] = NeedOf(instruction, i, outlines[i]);
    }
  }
  Prepare(in_ub[0], in_ub[1], in_ub[2]);
  for (int i = 1; i < 3; ++i) {
    if (in_ub[i].need == Need::kReadAligned && in_ub[i].span.bytes != 0)
      instruction.operands[i].view.address = in_ub[i].span.address;
  }
}

// A listed operand may leave its buffer.
void Forwarder::PrepareListed(const Instruction& instruction, const Footprint& footprint) {
  for (size_t i = 0; !IsIdle() && i < footprint.spans.size(); ++i) {
    const Span& span = footprint.spans[i];
    const ascsim::Operand& operand = instruction.operands[span.operand];
    if (!operand.view.Holds(span.address, span.Extent()))
      BeforeUse(operand.view, {span.address, span.address + span.Extent()}, operand.use);
  }
}

}  // namespace ascsim
