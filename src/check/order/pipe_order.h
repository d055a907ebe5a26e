// Happens-before within one block: flags, barriers and the compiler's automatic synchronisation.
#pragma once

#include <array>
#include <vector>

#include "check/order/clocks.h"

namespace ascsim {

class PipeOrder {
 public:
  // The sequence number of the next piece of work on the pipe.
  uint32_t Issue(Pipe pipe);
  // What is complete before the pipe's next work starts.
  const PipeClock& Before(Pipe pipe) const { return known_[IndexOf(pipe)]; }
  // What is complete once the pipe has finished all that it was given.
  PipeClock After(Pipe pipe);

  void Set(Route route, int id);
  void Wait(Route route, int id);
  void Drain(Pipe pipe);
  // The pair that the compiler adds between a piece of work and a scalar access that depends on it.
  void ScalarAwaits(Pipe pipe, uint32_t sequence);
  bool ScalarKnowsAll() const { return scalar_knows_all_; }

  // What the block knows of the others. It reaches every later instruction, as S issues them all.
  const RemoteClock& remote() const { return remote_; }
  // A barrier or a flag in GM also tells a block of its own work, on the way back.
  void Receive(const RemoteClock& clock, int32_t own_block);

 private:
  static constexpr uint32_t kHistory = 32;

  struct RaisedFlag {
    int key;
    PipeClock clock;
  };

  void Learn(Pipe pipe, PipeClock clock);

  RemoteClock remote_;
  PipeClock issued_;
  std::array<PipeClock, kPipeCount> known_;
  std::vector<RaisedFlag> raised_;
  // What each pipe knew as it started its latest work, by sequence number.
  std::array<std::array<PipeClock, kHistory>, kPipeCount> history_;
  bool scalar_knows_all_ = true;
};

}  // namespace ascsim
