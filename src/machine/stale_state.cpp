#include "machine/stale_state.h"

#include <fmt/core.h>

#include "machine/core.h"
#include "machine/source_lines.h"

namespace ascsim {
namespace {

bool HoldsChosenMask(const Registers& registers, uint32_t lanes_per_repeat) {
  const uint64_t low = registers.mask[0] ^ registers.chosen_mask[0];
  if (registers.counter_mode) return low == 0;
  if (lanes_per_repeat <= 64) return low << (64 - lanes_per_repeat) == 0;
  return low == 0 && registers.mask[1] == registers.chosen_mask[1];
}

}  // namespace

void CheckMaskIsChosen(const Core& core, const Instruction& instruction) {
  const Registers& registers = core.registers;
  const auto report = [&](Severity severity, const char* problem, const char* fix) {
    core.Report(Rule::kStaleState, instruction.site, kNoSite, [&](Finding& finding) {
      finding.severity = severity;
      finding.message =
          fmt::format("{} takes its mask from the register, {}", instruction.Name(), problem);
      finding.fix = fix;
      finding.places = {core.Here(instruction.site, Pipe::kV, "")};
    });
  };
  constexpr const char* kSetIt = "call SetVectorMask first, or let the call set its own mask";
  if (registers.mask_choice == MaskChoice::kNone && !registers.has_default_mask) {
    report(Severity::kError, "which holds whatever the last kernel left", kSetIt);
  } else if (registers.mask_choice == MaskChoice::kNone) {
    report(Severity::kWarning,
           "which the kernel never set; it is inferred that the default was not meant", kSetIt);
  } else if (registers.mask_choice == MaskChoice::kCount && !registers.counter_mode) {
    report(Severity::kWarning,
           "which was given a count, but counter mode is off; it is inferred that bits were not "
           "meant",
           "call SetMaskCount and SetVectorMask right before it: a call with a count ends counter "
           "mode");
  } else if (!HoldsChosenMask(registers, instruction.lanes.per_repeat)) {
    report(Severity::kWarning,
           "which another call has changed since the kernel set it; what such calls leave there "
           "is inferred from the vendor's sources",
           "call SetVectorMask again after Brcb, Gather, GatherMask, ReduceMax, ReduceMin, a "
           "library call, or any call with a count");
  }
}

void CheckModesAreOff(const Core& core) {
  const ModeUses& uses = core.mode_uses;
  const auto or_kernel = [&](Site site) {
    return site.line != 0 ? site : core.launch().kernel.site;
  };
  if (core.registers.atomic_mode != AtomicMode::kNone) {
    const Site setter = Resolved(uses.atomic_call);
    const Site call = setter.line != 0 ? setter : or_kernel(uses.atomic_store);
    core.Report(Rule::kStaleState, call, kNoSite, [&](Finding& finding) {
      finding.message =
          "atomic mode is still on when the kernel ends, and would combine the next kernel's "
          "stores with what GM holds";
      finding.fix = "call SetAtomicNone after the last atomic store, on every path";
      finding.places = {core.Here(call, Pipe::kS, "leaves it on")};
      if (uses.atomic_store.line != 0 && uses.atomic_store.line != call.line)
        finding.places.push_back(core.Here(uses.atomic_store, Pipe::kS, "uses it last"));
    });
  }
  if (core.registers.counter_mode) {
    const Site site = or_kernel(uses.counted_call);
    core.Report(Rule::kStaleState, site, site, [&](Finding& finding) {
      finding.severity = Severity::kWarning;
      finding.message =
          "counter mode is still on when the kernel ends, and would change the masks of a later "
          "kernel that has no TPipe and no InitSocState";
      finding.fix = "call SetMaskNorm after the last call that counts";
      finding.places = {core.Here(site, Pipe::kV, "leaves it on")};
    });
  }
}

}  // namespace ascsim
