// A core wired to the executor: each instruction is validated, shown to the observers, and run.
#pragma once

#include "engine/known_calls.h"
#include "exec/executor.h"
#include "exec/forward/forwarder.h"
#include "exec/simd/lookahead.h"
#include "machine/core.h"
#include "machine/memory/recent_views.h"
#include "machine/memory/sized_parts.h"
#include "machine/memory/validate.h"
#include "machine/visibility/visibility.h"

namespace ascsim {

class Engine final : public Core {
 public:
  using Core::Core;

  void Publish() override;
  void NoteWaitOfScalarUnit() { forwarder_.NoteWait(); }
  void Expose(const View& buffer);

  void Issue(Instruction& instruction);
  // For a call that is meant for the other kind of core. Warns if the kernel has none.
  void Drop(Op op, Site site) const;

  // The short ways, which are in the *_calls.cpp. All but the first take only sound operands.
  void IssueDense(const DenseCall& call);
  void IssueDense(Instruction& instruction, const DenseLanes& lanes);
  void IssueRun(RunForm form, Instruction& copy);
  KnownCalls& known_calls() { return known_calls_; }
  void IssueKnownLanes(KnownCalls::Call& call);
  template <bool kStores>
  void IssueKnownCopy(KnownCalls::Call& call);
  // The same for a PlainCore. These two do nothing unless the core goes on without a pause.
  bool TryLoad(Address to, const View& src, uint64_t bytes, Site site);
  bool TryStore(const View& dst, Address from, uint64_t bytes, Site site);
  void RunDense(const DenseLanes& lanes, Site site);
  void RunAtOnce(const DenseCall& call);  // See CoreState::at_once_above.
  // These two take any operands, and do nothing unless the forwarder expects the call.
  bool TryExpected(const DenseCall& call);
  bool TryExpected(LaneForm form, const View& dst, const View& first, const View& second,
                   const Lanes& lanes, const LaneStrides& strides, uint64_t scalar, Site site);
  ASCSIM_SHORT_WAY void PrepareScalar(const ScalarAccess& access) {
    runner.Step(access.site);
    core_state.EndAtOnce();
    core_state.direct = forwarder_.PrepareScalar(access);
  }
  void RunReduction(const DenseReduction& reduction, Site site);
  // These two are for calls that have a mask.
  void RunCounted(const DenseLanes& lanes, Site site) {
    runner.Step(site);
    forwarder_.RunLanes(lanes);
  }
  [[gnu::always_inline]] void RunRows(const LaneRows& rows, const LaneStrides& strides, Site site) {
    runner.Step(site);
    forwarder_.RunLanes(rows, strides);
  }
  // Step, on a core that is observed. Memory gets work meanwhile.
  [[gnu::always_inline]] void StepObserved(Site site) {
    visibility().Settle();
    runner.Step(site);
    lookahead.Burst(Lookahead::kTurnsOfInstruction);
  }

  // These are in scalar.cpp.
  template <Use kUse, uint32_t kBytes>
  Address TryWordOfGm(const ScalarAccess& access);  // If it gives 0, AnnounceScalar must follow.
  Address AnnounceScalar(const ScalarAccess& access);
  Address AnnounceWatchedReference(const ScalarAccess& access);
  void AccessUncached(const ScalarAccess& access, void* value);
  void FlushDataCache(Address address, bool entire, Site site);

  // These are in raw_access.cpp.
  template <Use kUse, uint32_t kBytes>
  bool TryRawWord(Address address, Site site);  // If it is false, nothing has been done.
  bool WasAnnounced(Address address, uint64_t bytes);
  bool FindRawView(Address address, View& found);
  void AccessRaw(const View& view, uint64_t bytes, Use use, Site site);

  RecentViews global_views;

 private:
  // The last call of GetValue or SetValue.
  struct Announced {
    Address address;
    uint64_t bytes;
    uint64_t bytes_left;
    uint64_t step;
  };

  void BeginTask() override;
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
  void ListFootprint(Instruction& instruction, const Handler& handler);
  // For tensors that have been freed, or were given a size.
  [[gnu::always_inline]] bool IsAmiss(const View& view) {
    return view.lease != 0 && !buffers.IsHeld(view.lease) && view.memory != Memory::kGm;
  }
  void CheckTensors(const Instruction& instruction, const Footprint& footprint);
  void CheckEachTensor(const Instruction& instruction, const Footprint& footprint);
  void Execute(Instruction& instruction, const GlobalUse& use);
  void ShowOlderBytes(const Instruction& load);
  // Step for a scalar access to local memory or through the data cache, which lets streaks go on.
  void StepInLoop(Site site) {
    if (observed()) visibility().SettleLastAccess();
    Runner::StepWouldPause() ? Step(site) : runner.StepWithoutPause(site);
  }
  void ValidateScalar(const ScalarAccess& access);
  void AdmitLocalScalar(const ScalarAccess& access);

  const HandlerTable& handlers_ = Handlers();
  const LaneKernelTable& lane_kernels_ = LaneKernels();
  LaneArguments at_once_{};  // Not on the stack, so that RunAtOnce can end with a jump.
  Forwarder forwarder_{*this};
  KnownCalls known_calls_;
  Outlines outlines_{};
  Footprint footprint_;
  Announced announced_{};
  ScalarAccess reference_{};  // The last one from code with hooks.
};

[[gnu::always_inline]] inline void Engine::CheckTensors(const Instruction& instruction,
                                                        const Footprint& footprint) {
  bool amiss = false;
  for (int i = 0; i < instruction.operand_count; ++i)
    amiss |= IsAmiss(instruction.operands[i].view);
  if (amiss) CheckEachTensor(instruction, footprint);
}

// A poll may load one line for each core.
inline constexpr uint64_t kMaxLookBytes = 4096;

// Sorts an access that goes past the data cache by its size alone. The core may pause here.
[[gnu::always_inline]] inline GlobalUse Engine::NoteGlobalUse(const View& view, uint64_t bytes,
                                                              bool store, Site site) {
  const uint64_t key = LoopDetector::KeyOf(view, site);
  if (store || bytes > kMaxLookBytes) {
    runner.NoteWork(key);
    return {store && bytes <= kMostFlagBytes && !runner.alone() ? Role::kFlag : Role::kData};
  }
  const uint32_t turns = runner.NoteLook(key, site);
  return {runner.alone() ? Role::kData : Role::kLook, key, turns};
}

}  // namespace ascsim
