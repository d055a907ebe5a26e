// What UB is owed at one point of a kernel. Like a CallKey, it holds no value that differs from
// turn to turn, so a loop comes back to a ledger that it has had before.
#pragma once

#include <bitset>
#include <vector>

#include "exec/forward/chain/chain.h"
#include "exec/forward/plan/call_key.h"

namespace ascsim {

// Ledgers are compared as bytes, so their parts have no gaps.
struct Ledger {
  using Nodes = uint64_t;  // A bit for each index.
  static constexpr size_t kMostNodes = 64;
  static constexpr size_t kMostDebts = 16;
  // Rows have a multiple of this, so that they are whole vectors, and so that a repeated block
  // keeps its place among the lanes.
  static constexpr uint32_t kLanesOfColumn = 16;

  // A step whose sources are earlier nodes. One that reads UB means what is really there now.
  struct Node {
    Nodes needs;  // It, its sources, and theirs.
    Step step;
    uint32_t slot;    // Of what it reads, or of its scalar. Location::kUb also stands for none.
    Region region;    // That it reads.
    uint64_t stored;  // 1 if a store has computed it without writing it to UB.

    bool Reads() const { return step.kind == Step::Kind::kRead; }
    bool ReadsUb() const { return Reads() && slot == Location::kUb; }
  };

  // A region of UB is owed a node's result, or else a copy of GM.
  struct Debt {
    Region region;
    uint32_t lanes;   // Of each row. 0 for a copy.
    uint32_t origin;  // Where in UB a copy's load began.
    uint16_t source;  // The node, or the slot of a copy.
    uint8_t aligned;  // 1 for a copy of GM that starts on a block.
    uint8_t stored;   // 1 for a copy of what these very bytes were stored as.

    bool IsCopy() const { return lanes == 0; }
  };

  // A range that the store in the background may still be using.
  struct Pending {
    ByteRange range;
    uint64_t written;
  };

  // GM that debts depend on.
  struct Load {
    uint32_t slot;
    uint32_t bytes;
  };

  bool IsIdle() const { return debts.empty() && !stores; }
  Nodes NeedsOf(const Debt& debt) const { return debt.IsCopy() ? 0 : nodes[debt.source].needs; }
  // Calls test(node) for the nodes that a debt needs, until one passes.
  template <typename Test>
  bool AnyNode(Nodes among, Test test) const {
    for (; among != 0; among &= among - 1) {
      if (test(nodes[__builtin_ctzll(among)])) return true;
    }
    return false;
  }
  const Debt* FindOverlap(const Region& region) const;
  // Debts that read each other's bytes are paid by one chain. So if a node reads bytes that are
  // owed a result, it must read that very region, in as many lanes.
  bool CanBePaid() const;
  std::bitset<Location::kSlots> UsedSlots() const;
  std::vector<Load> Loads() const;
  // Drops the nodes that no debt needs.
  void Compact();

  bool operator==(const Ledger& other) const;
  struct Hash {
    size_t operator()(const Ledger& ledger) const;
  };

  std::vector<Node> nodes;
  std::vector<Debt> debts;  // Disjoint, and the oldest first.
  std::vector<Pending> pending;
  // Where the last load went. It tells a loop's turns apart while they owe nothing, so that each
  // expects the right call next.
  uint64_t last_loaded = 0;
  bool stores = false;      // A store may be going on in the background.
  bool overflowed = false;  // Since the last load, a debt has had to make room for others.
  bool worked = false;      // Since the last store, something has read what was loaded.
};

}  // namespace ascsim
