#include "machine/visibility/pipe_order.h"

namespace ascsim {

// S issues nothing while it waits. Its own loads and stores still need a flag to reach others.
void PipeOrder::HoldBackAll(const PipeClock& awaited_by_scalar) {
  const PipeClock clock = awaited_by_scalar.With(Pipe::kS, 0);
  for (PipeClock& known : known_) known.Join(clock);
}

void PipeOrder::SetAgain(int key, Pipe from) { set_again_.push_back({key, After(from)}); }

bool PipeOrder::TakeNextSet(int key) {
  const auto next = std::find_if(set_again_.begin(), set_again_.end(),
                                 [&](const RaisedFlag& each) { return each.key == key; });
  if (next == set_again_.end()) return false;
  flags_[key] = next->clock;
  set_again_.erase(next);
  return true;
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
