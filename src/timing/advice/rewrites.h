// Changes that a programmer could make, applied to a recording so that the model can price them.
#pragma once

#include <optional>
#include <vector>

#include "timing/model/replay.h"

namespace ascsim::timing {

struct Rewrite {
  RecordedLaunch launch;
  uint32_t line = 0;  // Where the change starts.
};

struct Doubling : Rewrite {
  std::vector<Memory> memories;  // Those that get more buffers.
};
// Gives a twin to each buffer that a stream of data goes back to at once, and makes every
// instruction wait for just what it needs. Nothing if there is no such buffer.
std::optional<Doubling> DoubleBuffer(const RecordedLaunch& launch);

// Issues each tile's loads before the calculation on the tile before.
RecordedLaunch Prefetch(RecordedLaunch launch);

struct Retiling : Rewrite {
  bool by_rows = false;  // Only the copies are joined, since each tile is reduced on its own.
};
// Deals the iterations of a vector kernel's main loop evenly to `cores` cores, with `factor` of
// them joined into one. Nothing if the recording shows no loop that allows it. Cores that
// meet others keep their own iterations, and only join those between two meetings.
std::optional<Retiling> Retile(const RecordedLaunch& launch, uint32_t cores, uint32_t factor);

// Puts vector instructions in the place of each loop over elements. Its misses of the data cache
// vanish.
RecordedLaunch Vectorise(const RecordedLaunch& launch);

struct ReadOnce {
  std::vector<bool> allocations;
  uint32_t line = 0;  // Which loads the largest.
};
// The allocations that are read only once, and so could bypass L2. Nothing if there is none.
std::optional<ReadOnce> FindReadOnce(const RecordedLaunch& launch);

// A buffer in UB, and where it would start after padding.
struct Move {
  uint32_t from;
  uint32_t to;
};
// The buffers in order, laid out so that their operands meet in the banks as little as was found.
std::vector<Move> FindBankLayout(const RecordedLaunch& launch, const Outcome& outcome);
RecordedLaunch MoveBuffers(const RecordedLaunch& launch, const std::vector<Move>& layout);

}  // namespace ascsim::timing
