#include "check/block_checker.h"

#include <cstring>

#include "check/overlap.h"

namespace ascsim {
namespace {

bool WorksLaneByLane(const Instruction& instruction) {
  return InfoOf(instruction.op).shape != Shape::kReduction &&
         std::all_of(instruction.operands, instruction.operands + instruction.operand_count,
                     [](const Operand& operand) { return operand.walk == Walk::kLanes; });
}

bool StoresIntegerZeros(const Instruction& instruction) {
  const Operand& src = instruction.operands[1];
  const uint64_t begin = src.view.address * 8;
  return instruction.pipe == Pipe::kMte3 && instruction.operands[0].use == Use::kWrite &&
         src.type == DType::kInt32 && src.walk == Walk::kBursts && src.bursts == 1 &&
         IsFilledWith(begin, begin + src.burst_bytes * 8, 0);
}

uint64_t ValueAt(const ScalarAccess& access) {
  uint64_t value = 0;
  std::memcpy(&value, Pointer(access.view.address), std::min<size_t>(access.bytes, sizeof(value)));
  return value;
}

}  // namespace

void BlockChecker::CheckScalar(const ScalarAccess& access, const Moment& moment) {
  const Address begin = access.view.address;
  const PipeAccess work{access.site, order_.Issue(Pipe::kS), Pipe::kS, access.use};
  ub_.Check(begin, begin + access.bytes, work, order_.Before(Pipe::kS), moment);
  ub_.Record(begin, begin + access.bytes, work);
}

inline void BlockChecker::SettleReference() {
  global_.SettleReference();
  if (!reference_) return;
  ScalarAccess& access = reference_->access;
  access.use = ValueAt(access) == reference_->value ? Use::kRead : Use::kWrite;
  CheckScalar(access, reference_->moment);
  reference_.reset();
}

void BlockChecker::OnInstruction(const Instruction& instruction, const Footprint& footprint) {
  SettleReference();
  if (WorksLaneByLane(instruction)) CheckOverlap(core_, instruction);
  const Pipe pipe = instruction.pipe;
  const uint32_t sequence = order_.Issue(pipe);
  const auto for_each_ub_run = [&](auto visit) {
    for (const Span& span : footprint.spans) {
      const Operand& operand = instruction.operands[span.operand];
      if (operand.view.memory != Memory::kUb) continue;
      span.ForEachRun([&](Address begin, Address end) {
        visit(begin, end, PipeAccess{instruction.site, sequence, pipe, operand.use});
      });
    }
  };
  // All checks come first, since an instruction does not race with itself.
  for_each_ub_run([&](Address begin, Address end, const PipeAccess& access) {
    ub_.Check(begin, end, access, order_.Before(pipe), core_.moment());
  });
  for_each_ub_run([&](Address begin, Address end, const PipeAccess& access) {
    ub_.Record(begin, end, access);
  });
  for (const Span& span : footprint.spans) {
    const Operand& operand = instruction.operands[span.operand];
    if (operand.view.memory != Memory::kGm) continue;
    global_.Bypass(span, operand.view, {instruction.site, sequence, pipe, operand.use},
                   footprint.ordered, StoresIntegerZeros(instruction));
  }
  taint_.OnInstruction(instruction, footprint);
}

void BlockChecker::OnScalar(const ScalarAccess& access) {
  SettleReference();
  const Address begin = access.view.address;
  const Address end = begin + access.bytes;
  if (access.view.memory == Memory::kGm) {
    access.cached ? global_.OnCached(access) : global_.OnUncached(access);
  } else if (core_.launch().kernel.auto_sync || access.view.memory == Memory::kRegister) {
    if (!order_.ScalarKnowsAll()) ub_.AwaitDependencies(begin, end, access.use, order_);
  } else if (access.use == Use::kReadWrite) {
    reference_ = {access, core_.moment(), ValueAt(access)};
  } else {
    CheckScalar(access, core_.moment());
  }
  taint_.OnScalar(access);
}

void BlockChecker::OnSync(const SyncEvent& event) {
  SettleReference();
  switch (event.kind) {
    case SyncEvent::Kind::kSet:
      return order_.Set(event.route, event.id);
    case SyncEvent::Kind::kWait:
      return order_.Wait(event.route, event.id);
    case SyncEvent::Kind::kDrain:
      return order_.Drain(event.route.from);
    case SyncEvent::Kind::kSignal:
      return global_.Signal(event.channel, event.route.from);
    case SyncEvent::Kind::kAwait:
      return global_.Await(event.channel);
    case SyncEvent::Kind::kFlushCache:
      return global_.Flush(event.channel.scope);
  }
}

void BlockChecker::OnEnd(bool completed) {
  SettleReference();
  global_.End(completed);
}

}  // namespace ascsim
