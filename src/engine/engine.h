// A core wired to the executor and the observers: the path that every instruction takes.
#pragma once

#include "exec/executor.h"
#include "exec/forward/forwarder.h"
#include "machine/core.h"
#include "machine/load_cycle.h"
#include "machine/memory/validate.h"

namespace ascsim {

class Engine final : public Core {
 public:
  using Core::Core;

  // The two commonest instructions have a short way, if nothing watches and nothing is amiss.
  bool IssuePlainCopy(Instruction& copy);
  bool IssueDenseLanes(Instruction& instruction);
  void Issue(Instruction& instruction);
  Address AnnounceScalar(const ScalarAccess& access);
  void AccessUncached(const ScalarAccess& access, void* value);
  void FlushDataCache(Address address, bool entire, Site site);
  // The scalar pipe has waited, so the kernel may now use raw pointers on what it waited for.
  void CatchUp() { forwarder_.MakeAllReal(); }
  void ExposeLocalMemory();

 private:
  void BeginBlock() override;
  void Publish() override;
  void EndBlock() override;

  void ResetMask();
  bool PrepareLanes(Instruction& instruction);
  bool MayBeFlag(const Operand& global, bool store) const;
  void NoteNewTile(const Operand& global, bool store);
  bool MayCarryMessage(Instruction& copy);
  void IssueOrdered(const Instruction& copy, const Handler& handler);
  void Describe(const Instruction& instruction, const Handler& handler);
  void Observe(const Instruction& instruction);
  void ValidateScalar(const ScalarAccess& access);
  void RejectEndlessSpin(const ScalarAccess& read);
  void ShowOlderBytes(Address source, void* loaded);

  const HandlerTable& handlers_ = Handlers();
  Forwarder forwarder_{*this};
  Footprint footprint_;
  // For telling polling loops from work.
  Address last_global_[2] = {};  // Of the last load and the last store.
  LoadCycle loads_;
  uint32_t copies_since_look_ = 0;
  uint32_t watched_scalars_ = 0;  // Accesses still to be searched for stores.
  Address spun_on_ = 0;           // The last scalar read of UB,
  uint64_t spun_at_ = 0;          // its step,
  uint32_t spins_ = 0;            // and how often it has been all that the core did.
  uint32_t odd_flags_ = 0;
  uint64_t loaded_value_ = 0;
};

[[noreturn, gnu::cold]] void FailOffCore();

[[gnu::cold]] void RecordFault(Fault& fault) noexcept;

// Runs a kernel's call on the current core. A fault becomes a finding, and ends the core.
template <typename Call>
[[gnu::always_inline]] inline decltype(auto) OnCore(const Call& call) {
  auto* engine = static_cast<Engine*>(Core::Current());
  if (engine == nullptr) FailOffCore();
  try {
    return call(*engine);
  } catch (Fault& fault) {
    RecordFault(fault);
  }
  Core::Current()->Abandon();
}

}  // namespace ascsim
