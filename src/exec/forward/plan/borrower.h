// Enters element-wise operations in the ledger.
//
// Kernels that have many short rows go through them a few columns at a time, with a repeat for each
// row. So an operation may read or overwrite some columns of a debt, and neighbouring debts that
// are computed alike become one.
#pragma once

#include <optional>
#include <utility>

#include "exec/forward/plan/ledger.h"

namespace ascsim {

struct LaneOperation {
  struct Source {
    Region region;
    bool repeats_block;  // Each row is one block, which all its lanes go round.
  };

  Step step;  // Without its sources.
  uint32_t scalar_slot;
  uint32_t lanes;  // Of each row.
  Region result;
  std::array<std::optional<Source>, Step::kSourceCount> sources;
};

// False, with the ledger unchanged, if some debt would have to be paid first.
bool TryOwe(Ledger& ledger, const LaneOperation& operation);

// The last debt may join the one on its left, if each pair of slots holds equal scalars. Empty if
// it cannot.
using SlotPairs = std::vector<std::pair<uint32_t, uint32_t>>;
std::optional<SlotPairs> TryJoinLast(Ledger& ledger);

}  // namespace ascsim
