// The loads, stores and flushes of the scalar unit.
#include <cstring>

#include "engine/on_core.h"
#include "machine/memory/sized_parts.h"
#include "machine/visibility/streak_accesses.h"

namespace ascsim {

inline void Engine::ValidateScalar(const ScalarAccess& access) {
  const View& view = access.view;
  if (!view.Holds(view.address, access.bytes)) {
    RejectBounds(*this, {view, view.address, access.bytes, access.use, Pipe::kS, access.site,
                         "a scalar access"});
  }
}

inline void Engine::AdmitLocalScalar(const ScalarAccess& access) {
  if (access.use == Use::kReadWrite) memories.NoteReference(access.view.address);
  if (checking()) {
    buffers.CheckLease(access.view, Pipe::kS, access.site);
    CheckSizedPart(*this, {access.view, access.view.address, access.bytes, access.use, Pipe::kS,
                           access.site, "a scalar access"});
  }
}

inline Address Engine::AnnounceScalar(const ScalarAccess& access) {
  const bool global = access.view.memory == Memory::kGm;
  if (global && Reads(access.use)) runner.NoteRead(access.site);
  StepInLoop(access.site);
  ValidateScalar(access);
  // Both kinds of core run a kernel's scalar code. What one of them never loaded reads as zeros.
  if (!parts().Has(access.view.memory)) {
    std::memset(Pointer(access.view.address), 0, access.bytes);
    return access.view.address;
  }
  if (!observed()) {
    core_state.EndAtOnce();
    core_state.direct = forwarder_.PrepareScalar(access) && parts().Has(Memory::kUb);
    return access.view.address;
  }
  const bool reference = access.use == Use::kReadWrite;
  Address address = access.view.address;
  if (global) {
    address = visibility().AccessCached(access, Origin::kCall);
  } else {
    AdmitLocalScalar(access);
    visibility().AccessLocal(access, Origin::kCall);
  }
  announced_ = {address, access.bytes, reference ? 0 : access.bytes, moment().step};
  return address;
}

Address Engine::AnnounceWatchedReference(const ScalarAccess& access) {
  const View& view = access.view;
  if (!observed() || !parts().Has(view.memory) ||
      (view.memory != Memory::kGm && view.memory != Memory::kUb))
    return AnnounceScalar(access);
  StepInLoop(access.site);
  ValidateScalar(access);
  reference_ = access;
  if (view.memory == Memory::kGm) {
    visibility().AwaitDependencies(access);
  } else {
    AdmitLocalScalar(access);
  }
  return view.address;
}

void Engine::AccessUncached(const ScalarAccess& access, void* value) {
  Step(access.site);
  ValidateScalar(access);
  const Address address = access.view.address;
  const GlobalUse use = NoteGlobalUse(access.view, access.bytes, Writes(access.use), access.site);
  if (Writes(access.use)) {
    return runner.InOrder([&] {
      if (observed()) visibility().AccessUncached(access, use, value);
      std::memcpy(Pointer(address), value, access.bytes);
    });
  }
  observed() ? visibility().AccessUncached(access, use, nullptr) : Publish();
  std::memcpy(value, Pointer(address), access.bytes);
  if (!observed() || use.role != Role::kLook) return;
  for (const OlderByte& older : visibility().OlderBytesOfLook())
    static_cast<uint8_t*>(value)[older.address - address] = older.value;
}

void Engine::FlushDataCache(Address address, bool entire, Site site) {
  Step(site);
  const View view = entire ? View{} : launch().memory.ViewAt(address);
  if (!entire && !view.Holds(address, 1)) return;
  // The reads that follow may go straight to memory, so the flush stands for them.
  runner.NoteLook(LoopDetector::KeyOf(view, {site.file, ~site.line}), site);
  if (!observed()) return Publish();
  visibility().Flush(entire ? std::nullopt : std::optional(LineOf(address)), site);
}

template <Use kUse, uint32_t kBytes>
[[gnu::always_inline]] inline Address Engine::TryWordOfGm(const ScalarAccess& access) {
  if (!observed()) return 0;
  const Address address = visibility().TryInStreak<kUse, kBytes, Origin::kCall>(runner, access);
  if (address != 0) announced_ = {address, kBytes, kBytes, moment().step};
  return address;
}

namespace {

// Apart, so that the common case pays nothing for what this needs.
[[gnu::noinline, gnu::hot]] Address AnnounceInFull(const ScalarAccess& access) {
  return OnCore([&](Engine& engine) { return engine.AnnounceScalar(access); });
}

[[gnu::noinline, gnu::hot]] Address AnnounceLocal(const ScalarAccess& access) {
  Engine* const plain = PlainCore();
  const View& view = access.view;
  if (plain == nullptr || view.memory != Memory::kUb || !IsSound(view, access.bytes, 1))
    return AnnounceInFull(access);
  plain->PrepareScalar(access);
  return view.address;
}

template <Use kUse, uint32_t kBytes>
[[gnu::noinline, gnu::flatten]] Address AnnounceWordOfGm(const ScalarAccess& access) {
  Engine* const engine = CurrentEngine();
  if (engine != nullptr && AddressOf(__builtin_dwarf_cfa()) >= engine->runner.watched_below()) {
    if (const Address address = engine->TryWordOfGm<kUse, kBytes>(access)) return address;
  }
  return AnnounceInFull(access);
}

template <Use kUse>
Address AnnounceInGm(const ScalarAccess& access) {
  if (access.bytes == 4) return AnnounceWordOfGm<kUse, 4>(access);
  if (access.bytes == 2) return AnnounceWordOfGm<kUse, 2>(access);
  if (access.bytes == 8) return AnnounceWordOfGm<kUse, 8>(access);
  return access.bytes == 1 ? AnnounceWordOfGm<kUse, 1>(access) : AnnounceInFull(access);
}

}  // namespace

Address AnnounceScalar(const ScalarAccess& access) {
  if (access.view.memory != Memory::kGm) return AnnounceLocal(access);
  if (access.use == Use::kRead) return AnnounceInGm<Use::kRead>(access);
  return access.use == Use::kWrite ? AnnounceInGm<Use::kWrite>(access) : AnnounceInFull(access);
}

Address AnnounceWatchedReference(const ScalarAccess& access) {
  return OnCore([&](Engine& engine) { return engine.AnnounceWatchedReference(access); });
}

void AccessUncached(const ScalarAccess& access, void* value) {
  OnCore([&](Engine& engine) { engine.AccessUncached(access, value); });
}

void FlushDataCache(Address address, bool entire, Site site) {
  OnCore([&](Engine& engine) { engine.FlushDataCache(address, entire, site); });
}

}  // namespace ascsim
