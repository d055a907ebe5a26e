// The short form of a log of GM. Most tasks only make a few sweeps: in each, one line of source
// copies tile after tile of an array. A sweep takes room when its rhythm changes, rather than for
// each copy, and can still give back every copy exactly.
#pragma once

#include <functional>
#include <vector>

#include "check/races/global_access.h"

namespace ascsim {

class Sweeps {
 public:
  static constexpr size_t kMaxSweeps = 8;

  // False, with nothing added, if the copy would begin one sweep too many.
  bool Add(const GlobalAccess& copy);
  // Whether some byte is written in one sweep and used in another, or used alike in two.
  bool Overlap() const;
  bool BeganAfter(uint64_t step) const {
    return sweeps_.empty() || sweeps_.front().whole.moment.step > step;
  }
  // One entry for each sweep, with the time of its first copy.
  std::vector<GlobalAccess> Wholes() const;
  // Visits the copies in the order in which they were added.
  void Replay(const std::function<void(GlobalAccess&&)>& visit) const;

 private:
  // What differs between the copies of a sweep, or a difference of two such.
  struct Stamp {
    PipeClock before;
    uint32_t sequence;
    uint32_t phase;
    uint64_t step;
    uint64_t number;  // Among the copies of all sweeps.
    uint64_t bytes;

    // Applies the operation to each pair of members.
    template <typename Operation>
    Stamp With(const Stamp& other, Operation operation) const;
    bool operator==(const Stamp& other) const;
  };
  // Copies whose stamps are evenly spaced.
  struct Stretch {
    Stamp pitch;  // From the copy before.
    uint64_t copies;
  };
  struct Sweep {
    GlobalAccess whole;
    Stamp last;
    std::vector<Stretch> stretches;
    std::vector<uint64_t> sums;  // Of each copy's value, if that is known.
  };

  std::vector<Sweep> sweeps_;
  uint64_t copies_ = 0;
};

}  // namespace ascsim
