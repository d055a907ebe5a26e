// The entry points of ascsim/abi/core.h, except the two hot ones in engine.cpp.
#include <fmt/core.h>

#include "ascsim/abi/core.h"
#include "engine/engine.h"
#include "machine/source_lines.h"
#include "support/fatal.h"

namespace ascsim {
namespace {

// False, after a finding, for an id that the chip does not have.
bool AcceptEventId(Engine& engine, int32_t id, Site site) {
  engine.CountStep();
  if (id >= 0 && id < engine.event_ids()) return true;
  engine.ReportRange("the event id", id, 0, engine.event_ids() - 1, site);
  return false;
}

}  // namespace

void FailOffCore() {
  ExitWithError("a kernel API was called on the host; launch the kernel with <<<>>>",
                kFindingsExitCode);
}

void RecordFault(Fault& fault) noexcept { Core::Current()->Record(std::move(fault.finding)); }

bool RequireInstructionSet(uint64_t id) {
  if (id == InstructionSetId()) return true;
  ExitWithError("this program was compiled with another version of ascsim; build it again",
                kUsageExitCode);
}

Registers& CoreRegisters() {
  return OnCore([](Engine& engine) -> Registers& { return engine.registers; });
}

View RegisterView(uint32_t offset, uint32_t bytes) {
  return OnCore([&](Engine& engine) { return engine.RegisterView(offset, bytes); });
}

View GlobalView(Address address) {
  return OnCore([&](Engine& engine) { return engine.launch().memory.ViewAt(address); });
}

View LocalView(uint64_t offset, uint64_t bytes, Site site, Memory /*memory*/) {
  return OnCore([&](Engine& engine) {
    const uint64_t end = RoundUp(offset + bytes, kBlockBytes);
    if (end <= engine.ub_bytes()) return engine.LocalView(offset, end - offset);
    throw Fault{
        {Rule::kBufferOverflow,
         fmt::format("a tensor ends at byte {}, but the UB of {} has {}", end,
                     engine.launch().chip.name, engine.ub_bytes()),
         "use smaller or fewer tensors; sizes count elements and addresses count bytes",
         {engine.Here(site, Pipe::kS, fmt::format("asks for {} bytes at {}", bytes, offset))}}};
  });
}

void ExposeLocalMemory() {
  OnCore([](Engine& engine) { engine.ExposeLocalMemory(); });
}

void AccessUncached(const ScalarAccess& access, void* value) {
  OnCore([&](Engine& engine) { engine.AccessUncached(access, value); });
}

void FlushDataCache(Address address, bool entire, Site site) {
  OnCore([&](Engine& engine) { engine.FlushDataCache(address, entire, site); });
}

void SetEvent(Route route, int32_t id, Site site) {
  OnCore([&](Engine& engine) {
    if (AcceptEventId(engine, id, site)) engine.Set(route, id, false, site);
  });
}

void WaitEvent(Route route, int32_t id, Site site) {
  OnCore([&](Engine& engine) {
    if (AcceptEventId(engine, id, site)) engine.Wait(route, id, false, site);
    if (route.to == Pipe::kS) engine.CatchUp();
  });
}

void DrainPipe(Pipe pipe, Site site) {
  OnCore([&](Engine& engine) {
    engine.Drain(pipe, site);
    if (pipe == Pipe::kAll) engine.CatchUp();
  });
}

int32_t FindEventId(Route route, bool reserve, Site site) {
  return OnCore([&](Engine& engine) {
    const int id = engine.flags.LowestFreeId(route);
    if (id >= engine.event_ids()) {
      throw Fault{
          {Rule::kEventMismatch,
           fmt::format("all {} event ids of {} are taken", engine.event_ids(), EventName(route)),
           "call ReleaseEventID for each AllocEventID, once its flag has been waited for",
           {engine.Here(site, Pipe::kS, "asks for one more")}}};
    }
    if (reserve) engine.flags.Reserve(route, id);
    return id;
  });
}

void ReleaseEventId(Route route, int32_t id, Site site) {
  OnCore([&](Engine& engine) {
    if (AcceptEventId(engine, id, site)) engine.flags.Release(route, id);
  });
}

uint32_t Signal(Channel channel, Pipe pipe, Site site) {
  return OnCore([&](Engine& engine) { return engine.Signal(channel, pipe, site); });
}

void Await(Channel channel, uint32_t signals, const char* what, Site site) {
  OnCore([&](Engine& engine) { engine.Await(channel, signals, what, site); });
}

uint32_t NextRound(Channel channel) {
  return OnCore([&](Engine& engine) { return engine.NextRound(channel); });
}

void Meet(uint64_t scope, uint32_t parties, const char* what, Site site) {
  const Channel channel{scope, NextRound({scope, 0})};
  Signal(channel, Pipe::kAll, site);
  Await(channel, parties, what, site);
}

void ReportRange(const char* name, int64_t value, int64_t low, int64_t high, Site site) {
  OnCore([&](Engine& engine) { engine.ReportRange(name, value, low, high, site); });
}

void ReportParameter(const char* message, Site site) {
  OnCore([&](Engine& engine) { engine.ReportParameter(message, site); });
}

void ReportTruncatedCopy(uint64_t bytes, Pipe pipe, Site site) {
  OnCore([&](Engine& engine) {
    if (!engine.checking()) return;
    engine.Report(Rule::kTruncatedCopy, site, kNoSite, [&](Finding& finding) {
      const uint64_t moved = bytes / kBlockBytes * kBlockBytes;
      finding.message = fmt::format(
          "DataCopy moves {} of {} bytes: it rounds down to whole 32-byte blocks", moved, bytes);
      finding.fix =
          "use DataCopyPad for the tail, or round the count up where the buffers have room";
      finding.places = {
          engine.Here(site, pipe, fmt::format("drops bytes {}..{} of the copy", moved, bytes - 1))};
    });
  });
}

void NoteScalarFloat16(bool is_bfloat16, bool is_comparison) {
  // The operators are always inlined, so the call sits in the user's own function.
  const Address caller = AddressOf(__builtin_return_address(0)) - 1;
  OnCore([&](Engine& engine) {
    if (!engine.launch().chip.Has(is_comparison ? Feature::kNoScalarHalfComparison
                                                : Feature::kNoScalarHalfArithmetic))
      return;
    const Site site = SiteOfInstruction(caller, engine.launch().kernel.site);
    engine.Report(Rule::kNotOnDevice, site, kNoSite, [&](Finding& finding) {
      finding.severity = Severity::kWarning;
      finding.message = fmt::format("the device compiler refuses scalar {} {}",
                                    is_bfloat16 ? "bfloat16_t" : "half",
                                    is_comparison ? "comparisons" : "arithmetic");
      finding.fix = is_bfloat16
                        ? "convert with ToFloat and compute in float, or use a vector operation"
                        : "cast the operands to float, or use a vector operation";
      finding.places = {engine.Here(site, Pipe::kS, "")};
    });
  });
}

}  // namespace ascsim
