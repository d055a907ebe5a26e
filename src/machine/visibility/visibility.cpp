#include "machine/visibility/visibility.h"

#include <cstring>

#include "machine/core.h"
#include "machine/schedule/shared_state.h"

namespace ascsim {

uint64_t ValueAt(const ScalarAccess& access) {
  uint64_t value = 0;
  std::memcpy(&value, Pointer(access.view.address), std::min<size_t>(access.bytes, sizeof(value)));
  return value;
}

Visibility::Visibility(Core& core)
    : core_(core),
      shared_(core.shared().visibility),
      cache_(shared_.dirty_lines),
      reader_(shared_.board, core.task()) {
  last_lines_.fill(&no_line_);
}

void Visibility::Attach(std::unique_ptr<TaskObserver> observer) {
  flags_are_wanted_ = flags_are_wanted_ || observer->WantsFlagsBetweenPipes();
  observers_.push_back(std::move(observer));
}

void Visibility::AwaitUnfinished(const ScalarAccess& access) {
  // Reading a register of the vector unit waits for it, whatever the compiler was told.
  if (!core_.auto_sync() && access.view.memory != Memory::kRegister) return;
  const PipeClock awaited = auto_sync_.Await(access, order_);
  for (int index = 0; index < kPipeCount; ++index) {
    if (awaited.done[index] == 0) continue;
    const SyncEvent event{SyncEvent::Kind::kAutoWait,
                          {static_cast<Pipe>(index), Pipe::kS},
                          static_cast<int32_t>(awaited.done[index]),
                          access.site};
    Notify([&](TaskObserver& observer) { observer.OnSync(event); });
  }
}

void Visibility::BeginLook(Look& look, Pipe pipe, uint64_t due) {
  reader_.Decide(looked_at_, order_, pipe, due, look);
  Notify([&](TaskObserver& observer) { observer.OnLook(look); });
}

// A poll through a raw pointer shows only as a flush. What it has waited for is ordered on the
// chip, so the copy that follows must get it, though nothing here knows of that order.
uint64_t Visibility::DueAfterRawPoll() const {
  if (raw_serial_ == 0) return 0;
  const bool reads_flushed_line =
      std::any_of(looked_at_.begin(), looked_at_.end(), [&](const Span& span) {
        return LineOf(span.address) <= raw_line_ && raw_line_ < span.address + span.Extent();
      });
  return reads_flushed_line ? 0 : raw_serial_;
}

const std::vector<OlderByte>& Visibility::OlderBytesOfLook() {
  older_.clear();
  if (shared_.board.serial() == 0 && !shared_.dirty_lines.used()) return older_;
  for (const Span& span : looked_at_) {
    span.ForEachRun([&](Address begin, Address end) {
      shared_.dirty_lines.ListOlder(core_.task(), begin, end, older_);
    });
  }
  const size_t unflushed = older_.size();
  reader_.ListWithheld(older_);
  // The core is yet to see something new, so it is not going round in a circle.
  if (std::any_of(older_.begin() + static_cast<ptrdiff_t>(unflushed), older_.end(),
                  [](const OlderByte& byte) { return *Pointer(byte.address) != byte.value; })) {
    core_.runner.NoteProgress();
  }
  return older_;
}

void Visibility::WritePastCache(const Span& span, Site site, Pipe pipe) {
  cache_.ForEachIn(span, [&](CacheLine& line, uint64_t bytes) {
    if (line.stale) line.stale->mask &= ~bytes;
    if (line.dirty != 0) return;
    line.outdated |= bytes;
    line.outdated_at = site;
    line.outdated_by = pipe;
  });
}

void Visibility::Post(const Span& span, Pipe pipe, Work work, bool atomic) {
  // A copy may overtake the earlier ones on its pipe.
  PipeClock complete = order_.WithScalarWork(order_.Before(pipe));
  if (complete[pipe] + 1 == work.sequence) complete[pipe] = work.sequence;
  span.ForEachRun([&](Address begin, Address end) {
    for (Address line = LineOf(begin); line < end; line += kLineBytes) {
      OlderBytes older;
      older.Save(line, LineMask(line, begin, end));
      shared_.board.Post(line, {older, core_.task(), pipe, atomic, work.sequence,
                                LineOf(span.address), complete, order_.remote()});
    }
  });
}

void Visibility::IssueWithGlobalEffects(const Instruction& instruction, const Footprint& footprint,
                                        const GlobalUse& use) {
  const Pipe pipe = instruction.pipe;
  const Work work{order_.Issue(pipe), use.role};
  const auto for_each_global_span = [&](auto visit) {
    for (const Span& span : footprint.spans) {
      const Operand& operand = instruction.operands[span.operand];
      if (operand.view.memory == Memory::kGm) visit(span, operand.use);
    }
  };
  if (use.role == Role::kLook) {
    looked_at_.clear();
    for_each_global_span([&](const Span& span, Use) { looked_at_.push_back(span); });
    Look look{use.key, instruction.site, looked_at_.front().address, use.turns};
    BeginLook(look, pipe, DueAfterRawPoll());
  }
  Announce(instruction, footprint, work, pipe);
  if (use.role == Role::kLook) return reader_.Deliver(order_);
  for_each_global_span([&](const Span& span, Use access) {
    if (Writes(access)) WritePastCache(span, instruction.site, pipe);
    if (use.role == Role::kFlag) Post(span, pipe, work, access == Use::kAtomic);
  });
}

void Visibility::AccessUncached(const ScalarAccess& access, const GlobalUse& use,
                                const void* stored) {
  AwaitDependencies(access);
  const Span span{access.view.address, access.bytes, 0, 1, 0};
  const Work work{order_.Issue(Pipe::kS), use.role};
  if (use.role == Role::kLook) {
    looked_at_ = {span};
    Look look{use.key, access.site, span.address, use.turns};
    BeginLook(look, Pipe::kS, 0);
  }
  Notify([&](TaskObserver& observer) {
    observer.OnScalar({access, work, core_.moment(), Origin::kCall, stored});
  });
  if (use.role == Role::kLook) reader_.Deliver(order_);
  if (Writes(access.use)) WritePastCache(span, access.site, Pipe::kS);
  if (use.role == Role::kFlag) Post(span, Pipe::kS, work, false);
}

void Visibility::AccessLocal(const ScalarAccess& access, Origin origin) {
  if (origin != Origin::kPointer) AwaitDependencies(access);
  const ScalarEvent event{access, {order_.Issue(Pipe::kS)}, core_.moment(), origin};
  Notify([&](TaskObserver& observer) { observer.OnScalar(event); });
  if (access.use == Use::kReadWrite && !core_.auto_sync()) {
    deferred_ = {access, core_.moment(), nullptr, ValueAt(access)};
    unsettled_ = true;
  }
}

void Visibility::Synchronize(const SyncEvent& event) {
  Settle();
  Notify([&](TaskObserver& observer) { observer.OnSync(event); });
  switch (event.kind) {
    case SyncEvent::Kind::kSet:
      return order_.Set(event.route, event.id);
    case SyncEvent::Kind::kWait:
      return order_.Wait(event.route, event.id);
    case SyncEvent::Kind::kDrain:
      return order_.Drain(event.route.from);
    case SyncEvent::Kind::kHandOver:
      return order_.Learn(event.route.to, order_.After(event.route.from));
    case SyncEvent::Kind::kSignal: {
      const RemoteClock own({{core_.task(), RemoteClock::kAllWork,
                              order_.WithScalarWork(order_.After(event.route.from))}});
      RemoteClock& published = shared_.channels[event.channel];
      published = published.Joined(order_.remote()).Joined(own);
      return;
    }
    case SyncEvent::Kind::kAwait:
      if (const auto found = shared_.channels.find(event.channel); found != shared_.channels.end())
        order_.Receive(found->second, core_.task());
      return;
    case SyncEvent::Kind::kAutoWait:
    case SyncEvent::Kind::kFlushCache:
      return;
  }
}

void Visibility::EndTask() {
  Settle();
  Notify([&](TaskObserver& observer) { observer.OnEnd(core_.runner.ending() == Ending::kNone); });
}

}  // namespace ascsim
