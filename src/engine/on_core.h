// How every entry point of the runtime gets from a kernel's code to its core.
#pragma once

#include <new>

#include "engine/engine.h"

namespace ascsim {

[[noreturn, gnu::cold]] void FailOffCore();
[[gnu::cold]] void RecordFault(Fault& fault) noexcept;

[[gnu::always_inline]] inline Engine* CurrentEngine() {
  return static_cast<Engine*>(Core::Current());
}

// A fault becomes a finding, and ends the core.
template <typename Call>
[[gnu::always_inline]] inline decltype(auto) CatchFaults(Engine& engine, const Call& call) {
  Ending ending = Ending::kFault;
  try {
    return call(engine);
  } catch (Fault& fault) {
    RecordFault(fault);
  } catch (const std::bad_alloc&) {
    ending = Ending::kOutOfMemory;
  }
  Core::Current()->runner.Abandon(ending);
}

// All that the call leaves on the stack lies in this frame and below.
template <typename Call>
[[gnu::noinline, gnu::cold]] decltype(auto) CallBelow(Engine& engine, const Call& call) {
  return CatchFaults(engine, call);
}

template <typename Call>
[[gnu::noinline, gnu::cold]] decltype(auto) CallWatched(Engine& engine, Call call) {
  __builtin_unwind_init();  // Saves the kernel's registers in this frame.
  struct Wiper {
    [[gnu::always_inline]] ~Wiper() { WipeDeadFrames(); }
  } const wiper;
  const WatchedCall watched(engine.runner, StackPosition());
  return CallBelow(engine, call);
}

// The current core, if it is an unobserved vector core whose call needs no watching.
[[gnu::always_inline]] inline Engine* PlainCore() {
  auto* engine = CurrentEngine();
  return ASCSIM_LIKELY(engine != nullptr &&
                       AddressOf(__builtin_dwarf_cfa()) >= engine->runner.plain_above())
             ? engine
             : nullptr;
}

// As PlainCore, for an observed one.
[[gnu::always_inline]] inline Engine* ObservedCore() {
  auto* engine = CurrentEngine();
  return ASCSIM_LIKELY(engine != nullptr &&
                       AddressOf(__builtin_dwarf_cfa()) >= engine->runner.observed_above())
             ? engine
             : nullptr;
}

void IssueOnAnyCore(Instruction& instruction);

// Runs a kernel's call on the current core.
template <typename Call>
[[gnu::always_inline]] inline decltype(auto) OnCore(Call call) {
  auto* engine = CurrentEngine();
  if (engine == nullptr) FailOffCore();
  if (AddressOf(__builtin_dwarf_cfa()) < engine->runner.watched_below())
    return CallWatched(*engine, call);
  return CatchFaults(*engine, call);
}

}  // namespace ascsim
