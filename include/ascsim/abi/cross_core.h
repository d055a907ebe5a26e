// The runtime's entry points for the ways in which cores wait for each other.
#pragma once

#include <cstdint>

#include "ascsim/abi/guard.h"
#include "ascsim/isa/instruction.h"

namespace ascsim {

// Where the chip keeps the flags of a call that polls, and where it loads them to.
struct FlagMemory {
  View global;
  View local;
};

// `cores` is 0 for all of them.
ASCSIM_EXPORT void MeetThroughMemory(const FlagMemory& memory, int32_t cores, Site site);

// A mailbox holds one signal at a time. `cores` is the number of mailboxes for each event.
struct Mailbox {
  int64_t cores;
  int32_t block;
  int32_t event;
};
ASCSIM_EXPORT void PostToMailbox(const FlagMemory& memory, Mailbox mailbox, Site site);
ASCSIM_EXPORT void TakeFromMailbox(const FlagMemory& memory, Mailbox mailbox, Site site);

// Blocks take turns, in the order of their numbers.
ASCSIM_EXPORT void PrepareTurns(const FlagMemory& memory, Site site);
ASCSIM_EXPORT void AwaitTurn(const FlagMemory& memory, Site site);
ASCSIM_EXPORT void PassTurn(const FlagMemory& memory, Site site);

// Some cores wait until others have arrived.
struct Group {
  View workspace;
  uint32_t arrivers;
  uint32_t waiters;

  static constexpr uint64_t kBytesPerCore = 512;
  uint64_t WorkspaceBytes() const {
    return (arrivers > waiters ? arrivers : waiters) * kBytesPerCore;
  }
};
ASCSIM_EXPORT void ArriveAtGroup(const Group& group, uint32_t index, Site site);
ASCSIM_EXPORT void AwaitGroup(const Group& group, uint32_t index, Site site);

// A barrier of all vector cores, or of all cores of both kinds.
ASCSIM_EXPORT void MeetAllCores(bool with_cube_cores, Site site);

// The hardware's flags between cores. Values are those of CrossCoreSetFlag's modeId.
enum class CoreFlagMode : uint8_t { kAllOfOneKind, kVectorsOfBlock, kCubeAndVectors };
ASCSIM_EXPORT void SetCoreFlag(uint16_t flag, CoreFlagMode mode, Pipe pipe, Site site);
ASCSIM_EXPORT void AwaitCoreFlag(uint16_t flag, Site site);

ASCSIM_GUARD_LAYOUTS(CrossCore, FlagMemory, Mailbox, Group);

}  // namespace ascsim
