// Happens-before within one task: what its flags and barriers say about its pipes.
#pragma once

#include <array>
#include <vector>

#include "machine/visibility/clocks.h"

namespace ascsim {

class PipeOrder {
 public:
  // The sequence number of the next piece of work on the pipe. The hardware orders scalar work, so
  // all of it between two sets shares a number.
  uint32_t Issue(Pipe pipe) { return pipe == Pipe::kS ? issued_[pipe] + 1 : ++issued_[pipe]; }
  // What is complete before the pipe's next work starts.
  const PipeClock& Before(Pipe pipe) const { return known_[IndexOf(pipe)]; }
  // What is complete once the pipe has finished all that it was given.
  [[gnu::always_inline]] PipeClock After(Pipe pipe) {
    if (pipe == Pipe::kS || pipe == Pipe::kAll) ++issued_[Pipe::kS];
    return pipe == Pipe::kAll ? issued_ : Before(pipe).With(pipe, issued_[pipe]);
  }
  // Adds what S has done so far, for another core. S issues every flag and signal, and by then its
  // loads have returned and its flushes have reached GM.
  PipeClock WithScalarWork(PipeClock clock) {
    clock[Pipe::kS] = ++issued_[Pipe::kS];
    return clock;
  }

  // Waits take a flag's sets in order.
  [[gnu::always_inline]] void Set(Route route, int id) {
    const int key = KeyOf(route, id);
    if (raised_[key]) return SetAgain(key, route.from);
    raised_[key] = true;
    flags_[key] = After(route.from);
  }
  [[gnu::always_inline]] void Wait(Route route, int id) {
    const int key = KeyOf(route, id);
    Learn(route.to, flags_[key]);
    raised_[key] = !set_again_.empty() && TakeNextSet(key);
  }
  void Drain(Pipe pipe);
  // The pipe has waited for that work.
  [[gnu::always_inline]] void Learn(Pipe pipe, const PipeClock& clock) {
    known_[IndexOf(pipe)].Join(clock);
    if (pipe == Pipe::kS) HoldBackAll(clock);
  }

  // What the task knows of the others. It reaches every later instruction, as S issues them all.
  const RemoteClock& remote() const { return remote_; }
  // A barrier or a flag in GM also tells a task of its own work, on the way back.
  void Receive(const RemoteClock& clock, Task own);

 private:
  struct RaisedFlag {
    int key;
    PipeClock clock;
  };

  static constexpr int kFlagCount = kRouteCount * kMaxEventIds;

  static int KeyOf(Route route, int id) { return route.Index() * kMaxEventIds + id; }
  void SetAgain(int key, Pipe from);
  bool TakeNextSet(int key);
  void HoldBackAll(const PipeClock& awaited_by_scalar);

  RemoteClock remote_;
  PipeClock issued_{};
  std::array<PipeClock, kPipeCount> known_{};
  std::vector<RaisedFlag> set_again_;  // While they were still raised, which is a mistake.
  std::array<bool, kFlagCount> raised_{};
  PipeClock flags_[kFlagCount];  // Left unset, for speed, until they are raised.
};

}  // namespace ascsim
