// A core wired to the executor: each instruction is validated, shown to the observers, and run.
#pragma once

#include <array>

#include "exec/executor.h"
#include "exec/forward/forwarder.h"
#include "machine/core.h"
#include "machine/memory/validate.h"
#include "machine/visibility/visibility.h"

namespace ascsim {

class Engine final : public Core {
 public:
  using Core::Core;

  void Publish() override;
  void Expose(const View& buffer);

  void Issue(Instruction& instruction);
  // For a call that is meant for the other kind of core. Warns if the kernel has none.
  void Drop(Op op, Site site) const;

  // These are in short_calls.cpp. If one is false, nothing has happened.
  bool TryDense(LaneForm form, const View& dst, const View& first, const View& second,
                uint64_t count, uint64_t scalar, Site site);
  bool TryRun(RunForm form, const View& dst, const View& src, uint64_t bytes, Site site);

  // These are in scalar.cpp.
  template <Use kUse, uint32_t kBytes>
  Address TryWordOfGm(const ScalarAccess& access);  // If it gives 0, AnnounceScalar must follow.
  Address AnnounceScalar(const ScalarAccess& access);
  Address AnnounceWatchedReference(const ScalarAccess& access);
  void AccessUncached(const ScalarAccess& access, void* value);
  void FlushDataCache(Address address, bool entire, Site site);

  // These are in raw_access.cpp.
  bool WasAnnounced(Address address, uint64_t bytes);
  bool FindRawView(Address address, View& found);
  void AccessRaw(const View& view, uint64_t bytes, Use use, Site site);

 private:
  // The last call of GetValue or SetValue.
  struct Announced {
    Address address;
    uint64_t bytes;
    uint64_t bytes_left;
    uint64_t step;
  };

  void EndTask() override;

  // The count form goes through counter mode, and leaves the default mask behind.
  void BeginCountForm() {
    registers.mask[0] = registers.mask[1] = ~uint64_t{0};
    registers.counter_mode = false;
    registers.has_default_mask = true;
  }
  bool PrepareLanes(Instruction& instruction);
  bool HasPartsFor(const Instruction& instruction) const;
  GlobalUse NoteGlobalUse(const View& view, uint64_t bytes, bool store, Site site);
  void IssueTransfer(Instruction& instruction, Operand& global);
  void Execute(Instruction& instruction, const GlobalUse& use, bool may_forward);
  void ShowOlderBytes(const Instruction& load);
  // Step for a scalar access to local memory or through the data cache, which lets streaks go on.
  void StepInLoop(Site site) {
    if (observed()) visibility().SettleLastAccess();
    Runner::StepWouldPause() ? Step(site) : runner.StepWithoutPause(site);
  }
  void ValidateScalar(const ScalarAccess& access);
  void AdmitLocalScalar(const ScalarAccess& access);

  const HandlerTable& handlers_ = Handlers();
  Forwarder forwarder_{*this};
  Footprint footprint_;
  Announced announced_{};
  ScalarAccess reference_{};  // The last one from code with hooks.
  // The allocations that raw pointers have led to, latest first. A loop has a few.
  std::array<View, 4> raw_views_{};
};

// A poll may load one line for each core.
inline constexpr uint64_t kMaxLookBytes = 4096;

// Sorts an access that goes past the data cache by its size alone. The core may pause here.
[[gnu::always_inline]] inline GlobalUse Engine::NoteGlobalUse(const View& view, uint64_t bytes,
                                                              bool store, Site site) {
  const uint64_t key = LoopDetector::KeyOf(view, site);
  if (store || bytes > kMaxLookBytes) {
    runner.NoteWork(key);
    return {store && bytes <= kLineBytes && !runner.alone() ? Role::kFlag : Role::kData};
  }
  const uint32_t turns = runner.NoteLook(key, site);
  return {runner.alone() ? Role::kData : Role::kLook, key, turns};
}

}  // namespace ascsim
