// Turns accesses through raw pointers into scalar accesses.
#include "engine/raw_access.h"

#include <algorithm>
#include <cstring>

#include "engine/on_core.h"
#include "machine/memory/sized_parts.h"
#include "machine/visibility/streak_accesses.h"

namespace ascsim {

// GetValue and SetValue end in a plain access of their own, which has been announced already.
inline bool Engine::WasAnnounced(Address address, uint64_t bytes) {
  if (address - announced_.address >= announced_.bytes || announced_.step != moment().step ||
      announced_.bytes_left < bytes) {
    return false;
  }
  announced_.bytes_left -= bytes;
  return true;
}

inline bool Engine::FindRawView(Address address, View& found) {
  if (memories.Holds(Memory::kUb, address, 1)) {
    found = memories.ExposedViewAt(address);
    return true;
  }
  // Anything else is the host's: a constant, a global variable, or a pointer that is about to trap.
  found = global_views.At(launch().memory, address);
  return found.lease != 0;
}

void Engine::AccessRaw(const View& view, uint64_t bytes, Use use, Site site) {
  // A reference has its line even without debug information.
  if (view.address == reference_.view.address) site = std::exchange(reference_, {}).site;
  // A copy of a struct takes one access for each line that it touches.
  const Address end = view.address + bytes;
  const Origin origin = view.memory != Memory::kGm && memories.HasReferenceTo(view.address)
                            ? Origin::kReference
                            : Origin::kPointer;
  if (!view.Holds(view.address, bytes)) {
    Step(runner.site());
    RejectBounds(*this, {view, view.address, bytes, use, Pipe::kS, site, "a raw pointer"});
  }
  for (Address address = view.address, next = 0; address != end; address = next) {
    next = std::min(end, LineOf(address) + kLineBytes);
    const ScalarAccess access{view.At(address), static_cast<uint32_t>(next - address), use, true,
                              site};
    StepInLoop(runner.site());
    if (view.memory == Memory::kGm) {
      if (Reads(use)) runner.NoteRead(site);
      visibility().AccessCached(access, origin);
    } else {
      if (checking()) {
        buffers.CheckLease(access.view, Pipe::kS, site);
        CheckSizedPart(*this,
                       {access.view, address, access.bytes, use, Pipe::kS, site, "a raw pointer"});
      }
      visibility().AccessLocal(access, origin);
    }
  }
}

template <Use kUse, uint32_t kBytes>
[[gnu::always_inline]] inline bool Engine::TryRawWord(Address address, Site site) {
  if (address == reference_.view.address) return false;
  const View* const view = global_views.Find(address);
  return view != nullptr && visibility().TryInStreak<kUse, kBytes, Origin::kPointer>(
                                runner, {view->At(address), kBytes, kUse, true, site}) != 0;
}

namespace {

[[gnu::noinline, gnu::hot]] void AnnounceInFull(Address address, size_t bytes, bool store,
                                                Address return_address) {
  Engine& core = *CurrentEngine();
  View view;
  if (!core.FindRawView(address, view) || !core.parts().Has(view.memory)) return;
  OnCore([&](Engine& engine) {
    engine.AccessRaw(view, bytes, store ? Use::kWrite : Use::kRead, SiteAt(return_address - 1));
  });
}

template <Use kUse, uint32_t kBytes>
[[gnu::noinline, gnu::flatten]] void AnnounceWord(Address address, Address return_address) {
  Engine& engine = *CurrentEngine();
  if (!ASCSIM_LIKELY(AddressOf(__builtin_dwarf_cfa()) >= engine.runner.watched_below() &&
                     (engine.TryRawWord<kUse, kBytes>(address, SiteAt(return_address - 1)))))
    AnnounceInFull(address, kBytes, kUse == Use::kWrite, return_address);
}

template <Use kUse>
[[gnu::always_inline]] inline void AnnounceBySize(Address address, size_t bytes,
                                                  Address return_address) {
  if (bytes == 4) return AnnounceWord<kUse, 4>(address, return_address);
  if (bytes == 2) return AnnounceWord<kUse, 2>(address, return_address);
  if (bytes == 8) return AnnounceWord<kUse, 8>(address, return_address);
  if (bytes == 1) return AnnounceWord<kUse, 1>(address, return_address);
  AnnounceInFull(address, bytes, kUse == Use::kWrite, return_address);
}

}  // namespace

void AnnounceRaw(Address address, size_t bytes, bool store, Address return_address) {
  Engine& core = *CurrentEngine();
  if (!core.observed() || bytes == 0 || core.WasAnnounced(address, bytes)) return;
  store ? AnnounceBySize<Use::kWrite>(address, bytes, return_address)
        : AnnounceBySize<Use::kRead>(address, bytes, return_address);
}

void* MoveBytes(void* to, const void* from, size_t bytes) { return std::memmove(to, from, bytes); }
void* FillBytes(void* to, int value, size_t bytes) { return std::memset(to, value, bytes); }

}  // namespace ascsim
