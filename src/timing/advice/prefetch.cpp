#include "timing/advice/rewrites.h"

namespace ascsim::timing {

// MTE2's steps come in groups, with vector instructions between them. Each group moves up to the
// end of the one before. Every pipe keeps its own order, so each flag still meets its wait.
RecordedLaunch Prefetch(RecordedLaunch launch) {
  for (size_t core = 0; core < launch.vector_cores; ++core) {
    std::vector<Step> steps;
    std::vector<Step> held;  // What has followed the last group.
    bool has_loads = false;  // The block has had a group,
    bool computed = false;   // and an instruction after the last one.
    bool hoisting = false;
    const auto release = [&] {
      steps.insert(steps.end(), held.begin(), held.end());
      held.clear();
      hoisting = computed = false;
    };
    for (const Step& step : launch.cores[core]) {
      const Action& action = launch.actions[step.action];
      if (action.unit == Unit::kLoad) {
        hoisting = computed;
        has_loads |= action.Copies();
        (computed ? steps : held).push_back(step);
        continue;
      }
      const bool computes = action.kind == Action::Kind::kCompute;
      if (computes && (hoisting || !computed)) release();
      computed |= computes && has_loads;
      held.push_back(step);
      // No load can pass these.
      if (action.kind == Action::Kind::kDrainAll || action.kind == Action::Kind::kAwait) {
        release();
        has_loads = false;
      }
    }
    release();
    launch.cores[core] = std::move(steps);
  }
  return launch;
}

}  // namespace ascsim::timing
