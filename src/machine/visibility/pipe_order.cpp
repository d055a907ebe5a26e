#include "machine/visibility/pipe_order.h"

namespace ascsim {
namespace {

int KeyOf(Route route, int id) { return route.Index() * kMaxEventIds + id; }

}  // namespace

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
}

void PipeOrder::Receive(const RemoteClock& clock, Task own) {
  remote_ = remote_.Joined(clock);
  const PipeClock& own_work = clock.Of(own);
  for (PipeClock& known : known_) known.Join(own_work);
}

}  // namespace ascsim
