#include "check/order/pipe_order.h"

namespace ascsim {
namespace {

int KeyOf(Route route, int id) { return route.Index() * kMaxEventIds + id; }

}  // namespace

uint32_t PipeOrder::Issue(Pipe pipe) {
  // The hardware orders scalar work, so all of it between two sets shares a number.
  if (pipe == Pipe::kS) return issued_[pipe] + 1;
  scalar_knows_all_ = false;
  const uint32_t sequence = ++issued_[pipe];
  history_[IndexOf(pipe)][sequence % kHistory] = Before(pipe);
  return sequence;
}

PipeClock PipeOrder::After(Pipe pipe) {
  if (pipe == Pipe::kS || pipe == Pipe::kAll) ++issued_[Pipe::kS];
  if (pipe == Pipe::kAll) return issued_;
  PipeClock clock = Before(pipe);
  clock[pipe] = issued_[pipe];
  return clock;
}

void PipeOrder::Learn(Pipe pipe, PipeClock clock) {
  known_[IndexOf(pipe)].Join(clock);
  if (pipe != Pipe::kS) return;
  // S issues nothing while it waits. Its own loads and stores still need a flag to reach others.
  clock[Pipe::kS] = 0;
  for (PipeClock& known : known_) known.Join(clock);
  clock = Before(Pipe::kS);
  clock[Pipe::kS] = issued_[Pipe::kS];
  scalar_knows_all_ = clock.Covers(issued_);
}

void PipeOrder::Set(Route route, int id) {
  raised_.push_back({KeyOf(route, id), After(route.from)});
}

void PipeOrder::Wait(Route route, int id) {
  const auto flag = std::find_if(raised_.begin(), raised_.end(), [&](const RaisedFlag& each) {
    return each.key == KeyOf(route, id);
  });
  Learn(route.to, flag->clock);
  raised_.erase(flag);
}

void PipeOrder::Drain(Pipe pipe) {
  const PipeClock clock = After(pipe);
  if (pipe != Pipe::kAll) return Learn(pipe, clock);
  known_.fill(clock);
  scalar_knows_all_ = true;
}

void PipeOrder::Receive(const RemoteClock& clock, int32_t own_block) {
  remote_ = remote_.Joined(clock);
  const PipeClock& own = clock.Of(own_block);
  for (PipeClock& known : known_) known.Join(own);
  Learn(Pipe::kS, own);
}

// Where the compiler puts the set is unknown, so this assumes the earliest place.
void PipeOrder::ScalarAwaits(Pipe pipe, uint32_t sequence) {
  PipeClock clock;
  if (issued_[pipe] - sequence < kHistory) clock = history_[IndexOf(pipe)][sequence % kHistory];
  clock[pipe] = sequence;
  Learn(Pipe::kS, clock);
}

}  // namespace ascsim
