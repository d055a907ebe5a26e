// The entry points of ascsim/abi/core.h, except those for instructions and scalar accesses.
#include <fmt/core.h>

#include "ascsim/abi/core.h"
#include "engine/on_core.h"
#include "machine/flag_calls.h"
#include "machine/source_lines.h"

namespace ascsim {
namespace {

// False, after a finding, for an id that the chip does not have.
bool AcceptEventId(Engine& engine, int32_t id, Site site) {
  engine.Step(site);
  if (id >= 0 && id < engine.flags.ids()) return true;
  engine.ReportRange("the event id", id, 0, engine.flags.ids() - 1, site);
  return false;
}

}  // namespace

Registers& CoreRegisters() {
  return OnCore([](Engine& engine) -> Registers& { return engine.registers; });
}

[[gnu::noinline]] Site SiteOfCaller() { return SiteAt(AddressOf(__builtin_return_address(0)) - 1); }

Site SiteOfIndirectCall(const void* return_address, Site own) {
  return OnCore([&](Engine& engine) {
    return engine.observed() ? SiteOfInstruction(AddressOf(return_address) - 1, own) : own;
  });
}

void EnterAtomicMode(AtomicMode mode, DType type, Site site) {
  OnCore([&](Engine& engine) {
    core_state.EndAtOnce();
    engine.registers.atomic_mode = mode;
    engine.registers.atomic_type = type;
    engine.mode_uses.atomic_call = site;
  });
}

View RegisterView(uint32_t offset, uint32_t bytes) {
  return OnCore([&](Engine& engine) { return engine.memories.RegisterView(offset, bytes); });
}

View GlobalView(Address address) {
  return OnCore(
      [&](Engine& engine) { return engine.global_views.At(engine.launch().memory, address); });
}

View LocalView(uint64_t offset, uint64_t bytes, Site site, Memory memory) {
  return OnCore([&](Engine& engine) {
    const uint64_t end = RoundUp(offset + bytes, kBlockBytes);
    const uint32_t capacity = engine.memories.Bytes(memory);
    if (end <= capacity) return engine.memories.ViewOf(memory, offset, end - offset);
    throw Fault{
        {Rule::kBufferOverflow,
         fmt::format("a tensor ends at byte {}, but the {} of {} has {}", end, NameOf(memory),
                     engine.launch().chip.name, capacity),
         "use smaller or fewer tensors; sizes count elements and addresses count bytes",
         {engine.Here(site, Pipe::kS, fmt::format("asks for {} bytes at {}", bytes, offset))}}};
  });
}

void ExposeLocalMemory() {
  OnCore([](Engine& engine) {
    const Address begin = engine.memories.Begin(Memory::kUb);
    const Address end = begin + engine.memories.Bytes(Memory::kUb);
    engine.Expose({begin, begin, end, 0, Memory::kUb, false, false});
  });
}

void ExposeBuffer(const View& tensor) {
  OnCore([&](Engine& engine) { engine.Expose(tensor); });
}

void SetEvent(Route route, int32_t id, Site site) {
  OnCore([&](Engine& engine) {
    if (AcceptEventId(engine, id, site)) engine.flags.Set(route, id, false, site);
  });
}

void WaitEvent(Route route, int32_t id, Site site) {
  OnCore([&](Engine& engine) {
    if (AcceptEventId(engine, id, site)) engine.flags.Wait(route, id, false, site);
    if (route.to == Pipe::kS) engine.NoteWaitOfScalarUnit();
  });
}

void DrainPipe(Pipe pipe, Site site) {
  if (Engine* plain = PlainCore(); plain != nullptr && pipe != Pipe::kAll)
    return plain->runner.Step(site);
  OnCore([=](Engine& engine) {
    engine.Step(site);
    engine.Drain(pipe, site);
    if (pipe == Pipe::kAll) engine.NoteWaitOfScalarUnit();
  });
}

int32_t FindEventId(Route route, bool reserve, Site site) {
  return OnCore([&](Engine& engine) {
    const int id = engine.flags.LowestFreeId(route);
    if (id >= engine.flags.ids()) {
      throw Fault{
          {Rule::kEventMismatch,
           fmt::format("all {} event ids of {} are taken", engine.flags.ids(), EventName(route)),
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
  return OnCore([&](Engine& engine) { return Signal(engine, channel, pipe, site); });
}

void Await(Channel channel, uint32_t signals, const char* what, Site site) {
  OnCore([&](Engine& engine) { Await(engine, channel, signals, what, site); });
}

uint32_t NextRound(Channel channel) {
  return OnCore([&](Engine& engine) {
    engine.runner.NoteProgress();
    return engine.rounds.Next(channel);
  });
}

void Meet(uint64_t scope, uint32_t parties, const char* what, Site site) {
  const Channel channel =
      ChannelOf(scope, Topic::kMeeting, 0, NextRound(ChannelOf(scope, Topic::kMeeting)));
  Signal(channel, Pipe::kAll, site);
  Await(channel, parties, what, site);
}

void ReportRange(const char* name, int64_t value, int64_t low, int64_t high, Site site) {
  OnCore([&](Engine& engine) { engine.ReportRange(name, value, low, high, site); });
}

void ReportParameter(const char* message, Site site) {
  OnCore([&](Engine& engine) { engine.ReportParameter(message, site); });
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
