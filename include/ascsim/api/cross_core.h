// Synchronisation between cores, and between kernels.
#pragma once

#include <cstdint>

#include "ascsim/abi/core.h"
#include "ascsim/abi/cross_core.h"
#include "ascsim/api/builtins.h"
#include "ascsim/api/global_tensor.h"
#include "ascsim/api/local_tensor.h"
#include "ascsim/api/system.h"

namespace AscendC {

template <bool isAIVOnly = true>
void SyncAll(ascsim::Site site = {}) {
  ASCSIM_REQUIRE(ascsim::Constant<isAIVOnly>, kCrossCoreFlags, "SyncAll without a workspace");
  ascsim::MeetAllCores(!isAIVOnly, site);
}

template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
             int32_t usedCores = 0, ascsim::Site site = {}) {
  ASCSIM_REQUIRE(ascsim::Constant<isAIVOnly>, kSyncThroughMemory, "SyncAll");
  ascsim::MeetThroughMemory({gmWorkspace.view(), ubWorkspace.view()}, usedCores, site);
}

#define ASCSIM_MAILBOX_CALL(Name, EntryPoint)                                                  \
  template <bool isAIVOnly = true>                                                             \
  void Name(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, \
            int32_t blockIdx, int32_t eventID, ascsim::Site site = {}) {                       \
    ASCSIM_REQUIRE(ascsim::Constant<isAIVOnly>, kSyncThroughMemory, #Name);                    \
    ascsim::EntryPoint({gmWorkspace.view(), ubWorkspace.view()},                               \
                       {GetBlockNum() * (isAIVOnly ? 1 : 2), blockIdx, eventID}, site);        \
  }
ASCSIM_MAILBOX_CALL(IBSet, PostToMailbox)
ASCSIM_MAILBOX_CALL(IBWait, TakeFromMailbox)
#undef ASCSIM_MAILBOX_CALL

#define ASCSIM_TURN_CALL(Name, EntryPoint)                                                     \
  template <typename Deferred = void>                                                          \
  void Name(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, \
            ascsim::Site site = {}) {                                                          \
    ASCSIM_REQUIRE(Deferred, kOrderedTurns, #Name);                                            \
    ascsim::EntryPoint({gmWorkspace.view(), ubWorkspace.view()}, site);                        \
  }
ASCSIM_TURN_CALL(InitDetermineComputeWorkspace, PrepareTurns)
ASCSIM_TURN_CALL(WaitPreBlock, AwaitTurn)
ASCSIM_TURN_CALL(NotifyNextBlock, PassTurn)
#undef ASCSIM_TURN_CALL

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

template <PipeMode pipeMode>
class GroupBarrier {
  ASCSIM_REQUIRE(GroupBarrier, kGroupBarrier, "GroupBarrier");
  static_assert(pipeMode == PipeMode::MTE3_MODE, "GroupBarrier takes only PipeMode::MTE3_MODE");

 public:
  GroupBarrier(uint8_t* groupWorkspace, uint32_t arriveSizeIn, uint32_t waitSizeIn)
      : group_{ascsim::GlobalView(reinterpret_cast<ascsim::Address>(groupWorkspace)), arriveSizeIn,
               waitSizeIn} {}

  void Arrive(uint32_t arriveIndex, ascsim::Site site = {}) {
    ascsim::ArriveAtGroup(group_, arriveIndex, site);
  }
  void Wait(uint32_t waitIndex, ascsim::Site site = {}) {
    ascsim::AwaitGroup(group_, waitIndex, site);
  }
  uint64_t GetWorkspaceLen() const { return group_.WorkspaceBytes(); }

 private:
  ascsim::Group group_;
};

// Mode 0 is among all cores of one kind, 1 among the vector cores of a block, and 2 between those
// and the block's cube core.
template <uint8_t modeId, pipe_t pipe>
void CrossCoreSetFlag(uint16_t flagId, ascsim::Site site = {}) {
  ASCSIM_REQUIRE(ascsim::Constant<modeId>, kCrossCoreFlags, "CrossCoreSetFlag");
  static_assert(pipe != PIPE_S && pipe != PIPE_ALL,
                "CrossCoreSetFlag takes neither PIPE_S nor PIPE_ALL");
  static_assert(modeId <= 2, "CrossCoreSetFlag takes mode 0, 1 or 2 on " ASCSIM_CHIP_LABEL);
  ascsim::SetCoreFlag(flagId, static_cast<ascsim::CoreFlagMode>(modeId),
                      static_cast<ascsim::Pipe>(pipe), site);
}

// The chip ignores both template arguments.
template <uint8_t modeId = 0, pipe_t pipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t flagId, ascsim::Site site = {}) {
  ASCSIM_REQUIRE(ascsim::Constant<modeId>, kCrossCoreFlags, "CrossCoreWaitFlag");
  ascsim::AwaitCoreFlag(flagId, site);
}

// These let the parts of a fused SuperKernel overlap. In an ordinary launch they do nothing.
template <bool FORCE = false>
void WaitPreTaskEnd() {}
template <pipe_t AIV_PIPE = PIPE_MTE3, pipe_t AIC_PIPE = PIPE_FIX, bool FORCE = false>
void SetNextTaskStart() {}

}  // namespace AscendC
