#include "machine/schedule/hang_prover.h"

#include <algorithm>

#include "machine/loaded_object.h"

// It exists if the program is built with AddressSanitizer.
extern "C" [[gnu::weak, gnu::visibility("default")]] void* __asan_get_current_fake_stack();

namespace ascsim {
namespace {

// A round adds 1 to the suspicion if some core did new work in GM, and this much if none did.
constexpr uint64_t kIdleRound = 64;
// The first probe. Each later one takes four times the suspicion, and lasts twice as long.
constexpr uint64_t kFirstSuspicion = 8 * kIdleRound;
constexpr uint64_t kFirstProbeRounds = 64;
constexpr uint32_t kMaxDoublings = 20;
// A probe gives up after it has seen this many different states of local memory, or of GM.
constexpr size_t kMaxStates = 8;

// AddressSanitizer can move local variables off the stack, where they would go unseen.
bool StacksAreWhole() {
  return __asan_get_current_fake_stack == nullptr || __asan_get_current_fake_stack() == nullptr;
}

}  // namespace

void HangProver::Reset() {
  probes_ = 0;
  suspicion_ = 0;
  probe_rounds_left_ = 0;
}

bool HangProver::AfterRound(const std::vector<Core*>& running, const Runner::Activity& activity) {
  if (activity.progressed) {
    Reset();
  } else if (probing()) {
    --probe_rounds_left_;
    return HasRepeated(running) && StacksAreWhole();
  } else if ((suspicion_ += activity.worked ? 1 : kIdleRound) >= kFirstSuspicion << 2 * probes_) {
    probe_rounds_left_ = kFirstProbeRounds << probes_;
    probes_ = std::min(probes_ + 1, kMaxDoublings);
    suspicion_ = repeated_stacks_ = 0;
    stacks_.clear();
    local_states_.clear();
    whole_states_.clear();
  }
  return false;
}

bool HangProver::HasRepeated(const std::vector<Core*>& running) {
  if (std::max(local_states_.size(), whole_states_.size()) == kMaxStates) return false;
  StateHash hash;
  for (const Core* core : running) {
    if (!core->runner.AddStackTo(hash)) return false;
  }
  if (repeated_stacks_ == 0 && !stacks_.insert(hash.value()).second)
    repeated_stacks_ = hash.value();
  if (hash.value() != repeated_stacks_) return false;

  for (const Core* core : running) core->AddTo(hash);
  if (local_states_.insert(hash.value()).second) return false;

  const Launch& launch = running.front()->launch();
  launch.memory.AddTo(hash);
  LoadedObject(launch.CodeAddress()).AddVariablesTo(hash);
  return !whole_states_.insert(hash.value()).second;
}

}  // namespace ascsim
