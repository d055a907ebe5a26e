// Decides what a call adds to the ledger, and which debts must be paid for it. It runs nothing.
#pragma once

#include <array>
#include <memory>

#include "exec/forward/chain/chain_runner.h"
#include "exec/forward/plan/borrower.h"
#include "exec/vector/lanewise.h"

namespace ascsim {

// A chain, and where its addresses and scalars are to be found.
struct ChainJob {
  struct Binding {
    uint32_t step;
    Location place;
  };

  ReadyChain ready;
  std::vector<Binding> bindings;
  bool in_background;
};

struct CallPlan {
  std::array<uint32_t, 3> extents{};  // Of an element-wise operation's operands.
  uint32_t slot = Location::kSpare;   // For the call's address in GM, or its scalar.
  bool does_call = false;             // Otherwise the call has to run after the plan.
  bool ends_background = false;       // That comes before the jobs.
  bool recomputes = false;            // What a store has left owed is needed after all.
  bool owes_stored = false;           // UB is then owed a copy of the GM that it stores to.
  bool sums = false;                  // It meets a Need::kSum with sums.
  bool redirects = false;
  std::array<Location, 3> operands{};  // Then the call is to find its operands here.
  // An element-wise operation that is not owed follows the jobs. It lacks its addresses and scalar,
  // and has `staged` in place of the other two if it cannot go straight to its kernel.
  uint32_t ticks = 1;
  const LaneKernel* kernel = nullptr;
  LaneArguments arguments{};
  std::unique_ptr<LaneRows> staged;
  std::vector<ChainJob> jobs;
  SlotPairs joins_if_equal;  // If there are any, and they are, a CallKey::Kind::kJoin follows.
};

// As kFewestOwedBytes, for an element-wise operation.
inline constexpr uint64_t kFewestOwedLanes = 256;

// Brings the ledger up to date as well.
CallPlan MakePlan(const CallKey& call, Ledger& ledger);

}  // namespace ascsim
