#include "machine/schedule/shared_state.h"

namespace ascsim {

void SharedState::BeginLaunch(const Launch& launch) {
  signals.clear();
  core_flags.Clear();
  visibility.BeginLaunch(!launch.observers.empty());
  stopping.store(false, std::memory_order_relaxed);
  const uint32_t count = launch.placement.Cores();
  if (cores.size() < count) cores = std::vector<CoreStatus>(count);
  for (uint32_t index = 0; index < count; ++index) {
    cores[index].state.store(CoreStatus::State::kNotStarted, std::memory_order_relaxed);
    cores[index].task_key.store(launch.placement.FirstTaskOf(index).Key(),
                                std::memory_order_relaxed);
  }
}

}  // namespace ascsim
