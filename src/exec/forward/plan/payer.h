// Turns debts into a plan's jobs, and strikes them from the ledger.
#pragma once

#include "exec/forward/plan/planner.h"

namespace ascsim {

class Payer {
 public:
  using Debt = Ledger::Debt;
  using Node = Ledger::Node;

  Payer(Ledger& ledger, CallPlan& plan) : ledger_(ledger), plan_(plan) {}

  // Makes real, from the oldest on, each debt that passes the test.
  template <typename Test>
  void PayIf(Test test) {
    std::vector<Debt>& debts = ledger_.debts;
    for (auto debt = debts.begin(); debt != debts.end();) {
      if (test(*debt)) {
        Pay(*debt);
        debt = debts.begin();
      } else {
        ++debt;
      }
    }
  }
  void Pay(Debt debt);
  void PayResults();
  void PayAll();
  // Comes before anything but a chain uses real bytes.
  void BeforeAccess(const Region& region, bool writes);
  // The store in the background has ended, or will have.
  void ForgetBackground();

  // These write to the address in the plan's slot.
  void StoreResult(const Debt& debt, bool streams, bool eager);
  void SumResult(const Debt& debt);
  void StreamCopy(Location from, uint32_t bytes, bool in_words);

  bool Reads(const Debt& debt, const Region& in_ub) const;

 private:
  using Debts = uint32_t;  // A bit for each index.

  Debts BitOf(const Debt& debt) const;
  Ledger::Nodes NeedsOf(Debts debts) const;
  bool IsTiedToUb(const Debt& debt) const;
  bool IsWorthKeeping(const Debt& debt) const;
  Debts WithReaders(Debts debts) const;
  Debts WithByproducts(Debts debts, Ledger::Nodes computed = 0) const;
  void AwaitBackground(const ByteRange& range, bool writes);
  // One chain pays the debts, and stores the result of `stored`, if there is one.
  void AddChain(Debts debts, const Debt* stored, Step::Kind store);
  void AddCopy(Location to, Location from, const Region& region, DType type, Step::Kind write);
  void AddJob(Chain chain, const std::vector<Location>& places);

  Ledger& ledger_;
  CallPlan& plan_;
  bool pays_all_ = false;
};

}  // namespace ascsim
