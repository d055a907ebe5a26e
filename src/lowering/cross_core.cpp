// The entry points of ascsim/abi/cross_core.h. Each is made of Signal and Await, so the checker and
// the search for deadlocks cover it. The flags in GM are checked, but never written.
#include <fmt/core.h>

#include <cstring>

#include "ascsim/abi/cross_core.h"
#include "engine/on_core.h"
#include "lowering/flag_ids.h"
#include "machine/flag_calls.h"
#include "machine/schedule/shared_state.h"

namespace ascsim {
namespace {

// The calls that keep their flags in GM work through UB, so a cube core skips them.
bool IsOnCubeCore() { return core_state.kind == CoreKind::kCube; }

uint32_t VectorBlocks() {
  return static_cast<uint32_t>(core_state.block_count * core_state.sub_block_count);
}

void RequireRoom(const View& view, uint64_t bytes, const char* call, Site site) {
  if (view.Holds(view.address, bytes)) return;
  OnCore([&](Engine& engine) {
    RejectBounds(engine, {view, view.address, bytes, Use::kWrite, Pipe::kS, site, call});
  });
}

// The chip would hang on a flag that was not cleared, or pass it too early.
void RequireCleared(int32_t flag, const char* call, Site site) {
  if (flag == 0) return;
  OnCore([&](Engine& engine) {
    engine.Report(Rule::kBadParameter, site, kNoSite, [&](Finding& finding) {
      finding.message = fmt::format("the GM workspace of {} must start as zeros", call);
      finding.fix = "clear it with aclrtMemset before the launch, and keep nothing else in it";
      finding.places = {engine.Here(site, Pipe::kS, fmt::format("finds {}", flag))};
    });
  });
}

// Loads a flag as the chip does, so that the checker sees an unwritten one, and UB is overwritten.
void InspectFlag(const View& flag, const View& local, const char* call, Site site) {
  Instruction load = BeginCopy(Op::kDataCopy, local, flag, site);
  load.AddBursts(local, DType::kInt32, Use::kWrite, 1, kBlockBytes, 0, kBlockBytes);
  load.AddBursts(flag, DType::kInt32, Use::kRead, 1, kBlockBytes, 0, sizeof(int32_t));
  Issue(load);
  DrainPipe(Pipe::kAll, site);
  AnnounceScalar({local, sizeof(int32_t), Use::kRead, true, site});
  RequireCleared(*Pointer<int32_t>(local.address), call, site);
  DrainPipe(Pipe::kAll, site);  // The caller may use that UB at once.
}

View OpenMailbox(const FlagMemory& memory, Mailbox mailbox, const char* call, Site site) {
  CheckRange("blockIdx", mailbox.block, 0, VectorBlocks() - 1, site);
  CheckRange("eventID", mailbox.event, 0, INT32_MAX, site);
  const View flag =
      memory.global.Advanced((mailbox.cores * mailbox.event + mailbox.block) * kBlockBytes);
  RequireRoom(flag, kBlockBytes, call, site);
  RequireRoom(memory.local, kBlockBytes, call, site);
  DrainPipe(Pipe::kAll, site);
  return flag;
}

// 0, 1, 2, ... in the order in which the cores ask.
uint32_t DrawTicket(Address scope, Topic topic, Site site) {
  return Signal(ChannelOf(scope, topic), Pipe::kS, site);
}

// True if this block has been here before.
bool MarkVisit(Channel channel) { return NextRound(channel) != 0; }

void RequireTurnMemory(const FlagMemory& memory, const char* call, Site site) {
  RequireRoom(memory.global, uint64_t{VectorBlocks()} * kBlockBytes, call, site);
  RequireRoom(memory.local, (uint64_t{VectorBlocks()} + 1) * kBlockBytes, call, site);
  DrainPipe(Pipe::kAll, site);
}

void RequirePreparedTurns(const FlagMemory& memory, const char* call, Site site) {
  RequireTurnMemory(memory, call, site);
  if (MarkVisit(ChannelOf(memory.global.address, Topic::kTurnsPrepared))) return;
  ReportParameter("call InitDetermineComputeWorkspace on this workspace first, in every block",
                  site);
}

void RequireGroupMemory(const Group& group, Site site) {
  RequireRoom(group.workspace, group.WorkspaceBytes(), "GroupBarrier", site);
  if ((group.workspace.address - group.workspace.begin) % Group::kBytesPerCore != 0)
    ReportParameter("the workspace of a GroupBarrier must start at a multiple of 512 bytes", site);
}

int CoreFlagId(uint16_t flag, Site site) {
  CheckRange("flagId", flag, 0, CoreFlags::kCounters - 1, site);
  const int id = flag % CoreFlags::kCounters;
  UseFlagIds(FlagUser::kKernel, id, id, site);
  return id;
}

}  // namespace

void MeetThroughMemory(const FlagMemory& memory, int32_t cores, Site site) {
  if (IsOnCubeCore()) return;
  CheckRange("usedCores", cores, 0, VectorBlocks(), site);
  const uint32_t parties = cores > 0 ? cores : VectorBlocks();
  CheckRange("the index of a block that takes part in SyncAll", core_state.block_index, 0,
             parties - 1, site);
  for (const View& view : {memory.global, memory.local})
    RequireRoom(view, uint64_t{parties} * kBlockBytes, "SyncAll", site);
  Meet(memory.global.address, parties, "SyncAll", site);
  // Only now, since each core may clear the whole workspace on its way here.
  const uint64_t own = core_state.block_index % parties * kBlockBytes;
  InspectFlag(memory.global.Advanced(own), memory.local, "SyncAll", site);
}

void PostToMailbox(const FlagMemory& memory, Mailbox mailbox, Site site) {
  if (IsOnCubeCore()) return;
  const View flag = OpenMailbox(memory, mailbox, "IBSet", site);
  const uint32_t round = DrawTicket(flag.address, Topic::kPostTicket, site);
  if (round != 0) Await(ChannelOf(flag.address, Topic::kTaken, 0, round - 1), 1, "IBSet", site);
  InspectFlag(flag, memory.local, "IBSet", site);
  Signal(ChannelOf(flag.address, Topic::kPosted, 0, round), Pipe::kAll, site);
}

void TakeFromMailbox(const FlagMemory& memory, Mailbox mailbox, Site site) {
  if (IsOnCubeCore()) return;
  const View flag = OpenMailbox(memory, mailbox, "IBWait", site);
  const uint32_t round = DrawTicket(flag.address, Topic::kTakeTicket, site);
  Await(ChannelOf(flag.address, Topic::kPosted, 0, round), 1, "IBWait", site);
  InspectFlag(flag, memory.local, "IBWait", site);
  Signal(ChannelOf(flag.address, Topic::kTaken, 0, round), Pipe::kAll, site);
}

void PrepareTurns(const FlagMemory& memory, Site site) {
  if (IsOnCubeCore()) return;
  RequireTurnMemory(memory, "InitDetermineComputeWorkspace", site);
  MarkVisit(ChannelOf(memory.global.address, Topic::kTurnsPrepared));
}

void AwaitTurn(const FlagMemory& memory, Site site) {
  if (IsOnCubeCore()) return;
  RequirePreparedTurns(memory, "WaitPreBlock", site);
  const Address scope = memory.global.address;
  const uint32_t round = NextRound(ChannelOf(scope, Topic::kTurnsAwaited));
  const auto block = static_cast<uint64_t>(core_state.block_index);
  if (block == 0 && round == 0) return;
  Await(block == 0 ? ChannelOf(scope, Topic::kTurnPassed, VectorBlocks() - 1, round - 1)
                   : ChannelOf(scope, Topic::kTurnPassed, block - 1, round),
        1, "WaitPreBlock", site);
}

void PassTurn(const FlagMemory& memory, Site site) {
  if (IsOnCubeCore()) return;
  RequirePreparedTurns(memory, "NotifyNextBlock", site);
  const Address scope = memory.global.address;
  const uint32_t round = NextRound(ChannelOf(scope, Topic::kTurnPassed));
  Signal(ChannelOf(scope, Topic::kTurnPassed, core_state.block_index, round), Pipe::kAll, site);
}

// The message goes through MTE3, so it follows that pipe's work and no other.
void ArriveAtGroup(const Group& group, uint32_t index, Site site) {
  if (IsOnCubeCore()) return;
  CheckRange("arriveIndex", index, 0, int64_t{group.arrivers} - 1, site);
  RequireGroupMemory(group, site);
  const Address scope = group.workspace.address;
  const uint32_t round = NextRound(ChannelOf(scope, Topic::kArrived, index));
  Signal(ChannelOf(scope, Topic::kArrived, 0, round), Pipe::kMte3, site);
}

void AwaitGroup(const Group& group, uint32_t index, Site site) {
  if (IsOnCubeCore()) return;
  if (index >= group.waiters)
    return ReportRange("waitIndex", index, 0, int64_t{group.waiters} - 1, site);
  RequireGroupMemory(group, site);
  const Address scope = group.workspace.address;
  const uint32_t round = NextRound(ChannelOf(scope, Topic::kGroupAwaited, index));
  Await(ChannelOf(scope, Topic::kArrived, 0, round), group.arrivers, "GroupBarrier::Wait", site);
  int32_t flag = 0;
  const View own = group.workspace.Advanced(index * Group::kBytesPerCore);
  AccessUncached({own, sizeof(flag), Use::kRead, false, site}, &flag);
  RequireCleared(flag, "a GroupBarrier", site);
}

void MeetAllCores(bool with_cube_cores, Site site) {
  const uint32_t parties = OnCore([&](Engine& engine) {
    if (with_cube_cores && CoresPerBlock(engine.launch().kernel.kind, CoreKind::kCube) == 0) {
      throw Fault{{Rule::kDeadlock,
                   "SyncAll<false> waits forever for cube cores, which this kernel does not have",
                   "write SyncAll(), which waits for the vector cores alone",
                   {engine.Here(site, Pipe::kS, "waits")}}};
    }
    const Placement& placement = engine.launch().placement;
    return placement.Tasks(CoreKind::kVector) +
           (with_cube_cores ? placement.Tasks(CoreKind::kCube) : 0);
  });
  if (IsOnCubeCore() && !with_cube_cores) return;
  UseFlagIds(FlagUser::kSyncAll, kFirstSyncAllFlag, kLastSyncAllFlag, site);
  const Topic topic = with_cube_cores ? Topic::kMeetingOfBothKinds : Topic::kMeeting;
  const Channel channel = ChannelOf(0, topic, 0, NextRound(ChannelOf(0, topic)));
  Signal(channel, Pipe::kAll, site);
  Await(channel, parties, "SyncAll", site);
}

void SetCoreFlag(uint16_t flag, CoreFlagMode mode, Pipe pipe, Site site) {
  const int id = CoreFlagId(flag, site);
  OnCore([&](Engine& engine) { engine.shared().core_flags.Set(engine, id, mode, pipe, site); });
}

void AwaitCoreFlag(uint16_t flag, Site site) {
  const int id = CoreFlagId(flag, site);
  OnCore([&](Engine& engine) { engine.shared().core_flags.Wait(engine, id, site); });
}

}  // namespace ascsim
