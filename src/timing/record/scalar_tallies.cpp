#include "timing/record/scalar_tallies.h"

#include <utility>

#include "ascsim/abi/scalar_work.h"

namespace ascsim::timing {

inline void ScalarTallies::Add(Site site, ScalarJob job, uint64_t count, bool constant_tiling) {
  for (Tally& tally : tallies_) {
    if (tally.site.line == site.line && tally.job == job && tally.site.file == site.file) {
      tally.count += count;
      return;
    }
  }
  tallies_.push_back({site, job, constant_tiling, count});
}

inline void ScalarTallies::TakeArithmetic(Site site, ScalarJob job) {
  if (scalar_work.operations == 0) return;
  if (const char* file = std::exchange(scalar_work.loop_file, nullptr))
    site = {file, scalar_work.loop_line};
  Add(site, job, std::exchange(scalar_work.operations, 0));
  loading_ = false;
}

void ScalarTallies::TakeMatmulWork(Site site) {
  MatmulWork& work = scalar_work.matmul;
  if ((work.starts | work.server_starts | work.norm_steps | work.mdl_steps) == 0) return;
  const std::pair<ScalarJob, uint16_t> counts[] = {
      {ScalarJob::kMatmulStart, work.starts},
      {ScalarJob::kMatmulServerStart, work.server_starts},
      {ScalarJob::kMatmulNormStep, work.norm_steps},
      {ScalarJob::kMatmulMdlStep, work.mdl_steps}};
  for (const auto& [job, count] : counts) {
    if (count != 0) Add(site, job, count, work.constant_tiling);
  }
  in_matmul_step_ = (work.norm_steps | work.mdl_steps) != 0;
  in_norm_step_ = work.norm_steps != 0;
  continues_product_ = work.continues;
  work = {};
}

void ScalarTallies::CountAccess(Site site, bool loads) {
  if (core_state.on_core) TakeArithmetic(site, ScalarJob::kElementArithmetic);
  Add(site, !loads ? ScalarJob::kStore : loading_ ? ScalarJob::kLoad : ScalarJob::kLeadingLoad, 1);
  loading_ = loads;
}

void ScalarTallies::Flush(Site site, ScalarJob arithmetic) {
  // What the scheduler does for a core comes on its own thread, whose count is not this core's.
  if (core_state.on_core) {
    TakeArithmetic(site, arithmetic);
    TakeMatmulWork(site);
  }
  for (const Tally& tally : tallies_) {
    ActionKey key;
    key.Add(Action::Kind::kScalar, tally.job, tally.constant_tiling);
    const uint32_t action = record_.Find(key, tally.site, [&](Action& described) {
      described.kind = Action::Kind::kScalar;
      described.job = tally.job;
      described.constant_tiling = tally.constant_tiling;
      if (tally.job == ScalarJob::kArithmetic) described.guess = Guess::kArithmetic;
    });
    record_.steps.push_back({action, 0, 0, tally.count});
  }
  tallies_.clear();
  loading_ = false;
}

}  // namespace ascsim::timing
