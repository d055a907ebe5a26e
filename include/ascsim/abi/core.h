// The runtime's entry points for code that runs on a core. A fault does not return.
#pragma once

#include <cstdint>

#include "ascsim/abi/guard.h"
#include "ascsim/isa/core_state.h"
#include "ascsim/isa/instruction.h"

namespace ascsim {

// Ends a program whose kernels were compiled against other headers than this runtime's.
ASCSIM_EXPORT bool RequireInstructionSet(uint64_t id);
[[maybe_unused]] static const bool kInstructionSetMatches =
    RequireInstructionSet(std::integral_constant<uint64_t, InstructionSetId()>::value);

ASCSIM_EXPORT void Issue(Instruction& instruction);
ASCSIM_EXPORT Registers& CoreRegisters();
ASCSIM_EXPORT void EnterAtomicMode(AtomicMode mode, DType type, Site site);
// For inline code that can take no Site. It leads to a line only if there is debug information.
ASCSIM_EXPORT Site SiteOfCaller();
// The line of a call through a function pointer, or `own` if that is unknown or nothing observes.
ASCSIM_EXPORT Site SiteOfIndirectCall(const void* return_address, Site own = {});

// Results that stay in the vector unit live here, so that instructions can name them as operands.
inline constexpr uint32_t kRegisterFileBytes = 1024;
ASCSIM_EXPORT View RegisterView(uint32_t offset, uint32_t bytes);

ASCSIM_EXPORT View GlobalView(Address address);
ASCSIM_EXPORT View LocalView(uint64_t offset, uint64_t bytes, Site site,
                             Memory memory = Memory::kUb);
// A raw pointer to UB is about to exist: to any of it, or into one tensor's buffer.
ASCSIM_EXPORT void ExposeLocalMemory();
ASCSIM_EXPORT void ExposeBuffer(const View& tensor);
// Checks and announces a scalar access, which the caller then makes at the returned address.
ASCSIM_EXPORT Address AnnounceScalar(const ScalarAccess& access);
// The same for a reference in code with hooks, which show how it is then used.
ASCSIM_EXPORT Address AnnounceWatchedReference(const ScalarAccess& access);
[[gnu::always_inline]] inline Address AnnounceElement(const ScalarAccess& access) {
  if (access.use != Use::kReadWrite) return AnnounceScalar(access);
  volatile bool& has_hooks = core_state.hook_probe;
  has_hooks = false;
  return has_hooks ? AnnounceWatchedReference(access) : AnnounceScalar(access);
}
// Marks a function that is always inlined, except into code with hooks, of which it then has none.
#ifdef ASCSIM_REWRITER
#define ASCSIM_INLINE_OR_UNHOOKED __ascsim_inline_or_unhooked__
#else
#define ASCSIM_INLINE_OR_UNHOOKED [[gnu::always_inline]]
#endif
ASCSIM_EXPORT void AccessUncached(const ScalarAccess& access, void* value);
// Writes back and drops the data cache's line at `address`, or all lines.
ASCSIM_EXPORT void FlushDataCache(Address address, bool entire, Site site);

ASCSIM_EXPORT void SetEvent(Route route, int32_t id, Site site);
ASCSIM_EXPORT void WaitEvent(Route route, int32_t id, Site site);
ASCSIM_EXPORT void DrainPipe(Pipe pipe, Site site);
// The lowest free event id. Unless it is reserved, the next call gives the same.
ASCSIM_EXPORT int32_t FindEventId(Route route, bool reserve, Site site);
ASCSIM_EXPORT void ReleaseEventId(Route route, int32_t id, Site site);

// A counter that cores signal and await; all synchronisation between cores is made of these.
// `scope` is the GM address that it stands for, or 0, and `index` tells counters apart within it.
struct Channel {
  uint64_t scope;
  uint64_t index;
};
// Publishes the work that `pipe` has completed; Pipe::kAll drains the core first. Returns the
// number of signals that the channel had before.
ASCSIM_EXPORT uint32_t Signal(Channel channel, Pipe pipe, Site site);
// Stalls the core until the channel has had `signals` signals. `what` names the call in reports.
ASCSIM_EXPORT void Await(Channel channel, uint32_t signals, const char* what, Site site);
// How often this block has asked about `channel` before: numbers the rounds of a repeated meeting.
ASCSIM_EXPORT uint32_t NextRound(Channel channel);
// Drains the core and waits until `parties` cores have come to the same `scope`.
ASCSIM_EXPORT void Meet(uint64_t scope, uint32_t parties, const char* what, Site site);

// Reports a bad-parameter finding. The kernel goes on, as on the chip.
ASCSIM_EXPORT void ReportRange(const char* name, int64_t value, int64_t low, int64_t high,
                               Site site);
ASCSIM_EXPORT void ReportParameter(const char* message, Site site);

inline void CheckRange(const char* name, int64_t value, int64_t low, int64_t high, Site site) {
  if (__builtin_expect(value < low || value > high, 0)) ReportRange(name, value, low, high, site);
}

ASCSIM_GUARD_LAYOUTS(Core, Channel, Route, View, Operand, Lanes, Instruction, ScalarAccess,
                     Registers);

}  // namespace ascsim
