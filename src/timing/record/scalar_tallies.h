// Adds up a core's scalar work between two calls that reach other pipes, so that a loop over
// elements takes a few steps however long it is.
#pragma once

#include <utility>

#include "timing/record/core_record.h"

namespace ascsim::timing {

class ScalarTallies {
 public:
  explicit ScalarTallies(CoreRecord& record) : record_(record) {}

  void CountAccess(Site site, bool loads);
  // Turns the tallies into steps, with the work that has been counted since. `site` is where the
  // kernel is now, and `arithmetic` says what that work leads up to.
  void Flush(Site site, ScalarJob arithmetic = ScalarJob::kArithmetic);
  // From Matmul's scalar work for a base tile until its product.
  bool in_matmul_step() const { return in_matmul_step_; }
  bool continues_product() const { return continues_product_; }
  // True once in each step of Norm.
  bool TakeNormStep() { return std::exchange(in_norm_step_, false); }
  void EndMatmulStep() { in_matmul_step_ = false; }

 private:
  struct Tally {
    Site site;
    ScalarJob job;
    bool constant_tiling;
    uint64_t count;
  };

  void Add(Site site, ScalarJob job, uint64_t count, bool constant_tiling = false);
  void TakeArithmetic(Site site, ScalarJob job);
  void TakeMatmulWork(Site site);

  CoreRecord& record_;
  std::vector<Tally> tallies_;
  bool loading_ = false;  // The last thing was a load, so that another can overlap it.
  bool in_matmul_step_ = false;
  bool in_norm_step_ = false;
  bool continues_product_ = false;
};

}  // namespace ascsim::timing
