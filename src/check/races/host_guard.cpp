#include "check/races/host_guard.h"

#include <execinfo.h>
#include <fmt/core.h>
#include <sys/mman.h>

#include "machine/source_lines.h"
#include "machine/traps.h"

namespace ascsim {
namespace {

constexpr int kOpen = PROT_READ | PROT_WRITE;
constexpr int kMaxFrames = 24;

HostGuard* active_guard = nullptr;

void Protect(Address begin, Address end, int protection) {
  mprotect(Pointer(begin), end - begin, protection);
}
Address PageOf(Address address) { return address / PageBytes() * PageBytes(); }

// The access may be inside memcpy or the like, which has no lines; then its caller's line serves.
Site SiteOf(const Trap& trap) {
  Site site = SiteOfInstruction(trap.instruction, kNoSite);
  void* frames[kMaxFrames];
  void** const end = frames + backtrace(frames, kMaxFrames);
  for (void** frame = std::find(frames, end, Pointer<void>(trap.instruction));
       site.line == 0 && frame + 1 < end; ++frame) {
    site = SiteOfInstruction(AddressOf(frame[1]) - 1, kNoSite);
  }
  return site;
}

}  // namespace

HostGuard::HostGuard(const GlobalMemory& memory, std::function<void(Finding)> report)
    : memory_(memory), report_(std::move(report)) {}

HostGuard::~HostGuard() {
  Suspend(0, UINTPTR_MAX - PageBytes());
  if (active_guard == this) active_guard = nullptr;
}

void HostGuard::Guard(const Allocation& allocation, Address begin, Address end,
                      const HostRaces::Work& copy, bool writes) {
  active_guard = this;
  SetHostTrapHandler(
      [](const Trap& trap) { return active_guard != nullptr && active_guard->OnTrap(trap); });
  const std::lock_guard lock(mutex_);
  guarded_.Assign(RoundUp(begin, PageBytes()),
                  end == allocation.end() ? RoundUp(end, PageBytes()) : PageOf(end),
                  {copy, writes});
}

void HostGuard::Suspend(Address begin, Address end) {
  const std::lock_guard lock(mutex_);
  guarded_.ForEach(PageOf(begin), RoundUp(end, PageBytes()),
                   [](Address first, Address last, const Copy&) { Protect(first, last, kOpen); });
}

void HostGuard::Restore(Address begin, Address end) {
  const std::lock_guard lock(mutex_);
  guarded_.ForEach(PageOf(begin), RoundUp(end, PageBytes()),
                   [](Address first, Address last, const Copy& copy) {
                     Protect(first, last, copy.writes ? PROT_NONE : PROT_READ);
                   });
}

void HostGuard::Forget(const Allocation& allocation) {
  const std::lock_guard lock(mutex_);
  guarded_.Erase(allocation.mapping.begin(), allocation.mapping.end());
}

void HostGuard::LiftCompleted(const HostRaces& races) {
  const std::lock_guard lock(mutex_);
  std::vector<std::pair<Address, Address>> lifted;
  guarded_.ForEach(0, UINTPTR_MAX, [&](Address first, Address last, const Copy& copy) {
    if (races.IsComplete(copy.work)) lifted.emplace_back(first, last);
  });
  for (const auto& [first, last] : lifted) {
    Protect(first, last, kOpen);
    guarded_.Erase(first, last);
  }
}

bool HostGuard::OnTrap(const Trap& trap) {
  std::unique_lock lock(mutex_);
  const Allocation* allocation = memory_.Find(trap.address);
  if (allocation == nullptr || allocation->on_device || !allocation->live ||
      trap.address < allocation->begin || trap.address >= allocation->mapping.end()) {
    return false;
  }
  std::optional<Copy> copy;
  guarded_.ForEach(trap.address, trap.address + 1,
                   [&](Address, Address, const Copy& found) { copy = found; });
  // One finding is enough; the program goes on with the data that the copy gave.
  Protect(allocation->mapping.begin(), allocation->mapping.end(), kOpen);
  guarded_.Erase(allocation->mapping.begin(), allocation->mapping.end());
  const std::string bytes = allocation->Describe(trap.address, 1);
  lock.unlock();
  if (!copy) return true;  // Another thread was first.
  const Site site = SiteOf(trap);
  Finding finding{Rule::kHostRace,
                  copy->writes
                      ? "the host uses memory that an asynchronous copy may still be writing"
                      : "the host overwrites memory that an asynchronous copy may still be reading",
                  "call aclrtSynchronizeStream before touching the buffer",
                  {Place::OnHost(site, "touches " + bytes),
                   Place::OnHost(copy->work.issued, "starts the copy, and has not waited")}};
  if (site.line == 0) std::swap(finding.places[0], finding.places[1]);
  report_(std::move(finding));
  return true;
}

}  // namespace ascsim
