// Turns accesses through raw pointers into scalar accesses.
#include "engine/raw_access.h"

#include <algorithm>
#include <cstring>

#include "engine/on_core.h"
#include "machine/memory/sized_parts.h"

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
  for (const View& view : raw_views_) {
    if (!view.Holds(address, 1)) continue;
    found = view.At(address);
    return true;
  }
  // Anything else is the host's: a constant, a global variable, or a pointer that is about to trap.
  found = launch().memory.ViewAt(address);
  if (found.lease == 0) return false;
  std::copy_backward(raw_views_.begin(), raw_views_.end() - 1, raw_views_.end());
  raw_views_.front() = found;
  return true;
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

void AnnounceRaw(Address address, size_t bytes, bool store, Address return_address) {
  auto& core = *static_cast<Engine*>(Core::Current());
  if (!core.observed() || bytes == 0 || core.WasAnnounced(address, bytes)) return;
  View view;
  if (!core.FindRawView(address, view) || !core.parts().Has(view.memory)) return;
  OnCore([&](Engine& engine) {
    engine.AccessRaw(view, bytes, store ? Use::kWrite : Use::kRead, SiteAt(return_address - 1));
  });
}

void* MoveBytes(void* to, const void* from, size_t bytes) { return std::memmove(to, from, bytes); }
void* FillBytes(void* to, int value, size_t bytes) { return std::memset(to, value, bytes); }

}  // namespace ascsim
