// Turns accesses through raw pointers into scalar accesses.
#include "engine/raw_access.h"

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

inline std::optional<View> Engine::FindRawView(Address address) {
  if (memories.Holds(Memory::kUb, address, 1)) return memories.ExposedViewAt(address);
  if (!raw_view_.Holds(address, 1)) {
    // Anything else is the host's: a constant, a global variable, or a pointer that is about to
    // trap.
    const Allocation* allocation = launch().memory.Find(address);
    if (allocation == nullptr || !allocation->on_device || !allocation->live) return std::nullopt;
    raw_view_ = launch().memory.ViewAt(address);
  }
  return raw_view_.Advanced(address - raw_view_.address);
}

void Engine::AccessRaw(View view, uint64_t bytes, Use use, Site site) {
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
  while (view.address != end) {
    const Address next = std::min(end, LineOf(view.address) + kLineBytes);
    const ScalarAccess access{view, static_cast<uint32_t>(next - view.address), use, true, site};
    StepInLoop(runner.site());
    if (view.memory == Memory::kGm) {
      if (Reads(use)) runner.NoteRead(site);
      visibility().AccessCached(access, origin);
    } else {
      if (checking()) {
        buffers.CheckLease(view, Pipe::kS, site);
        CheckSizedPart(*this,
                       {view, view.address, access.bytes, use, Pipe::kS, site, "a raw pointer"});
      }
      visibility().AccessLocal(access, origin);
    }
    view.address = next;
  }
}

void AnnounceRaw(Address address, size_t bytes, bool store, Address return_address) {
  auto& core = *static_cast<Engine*>(Core::Current());
  if (!core.observed() || bytes == 0 || core.WasAnnounced(address, bytes)) return;
  const std::optional<View> view = core.FindRawView(address);
  if (!view || !core.parts().Has(view->memory)) return;
  OnCore([&](Engine& engine) {
    engine.AccessRaw(*view, bytes, store ? Use::kWrite : Use::kRead, SiteAt(return_address - 1));
  });
}

void* MoveBytes(void* to, const void* from, size_t bytes) { return std::memmove(to, from, bytes); }
void* FillBytes(void* to, int value, size_t bytes) { return std::memset(to, value, bytes); }

}  // namespace ascsim
