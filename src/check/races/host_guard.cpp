#include "check/races/host_guard.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include "machine/source_lines.h"

namespace ascsim {
namespace {

constexpr int kOpen = PROT_READ | PROT_WRITE;

HostGuard* active_guard = nullptr;

void Protect(Address begin, Address end, int protection) {
  mprotect(Pointer(begin), end - begin, protection);
}
Address PageOf(Address address) { return address / PageBytes() * PageBytes(); }

template <typename T, typename Test>
void EraseIf(std::vector<T>& list, Test test) {
  list.erase(std::remove_if(list.begin(), list.end(), test), list.end());
}

// The access may be inside memcpy or the like, which has no lines; then its caller's line serves.
Site SiteOf(Trap trap) {
  Site site = SiteOfInstruction(trap.instruction, kNoSite);
  trap.ListCallers();
  const auto end = std::find(trap.callers.begin(), trap.callers.end(), nullptr);
  for (auto frame = std::find(trap.callers.begin(), end, Pointer<void>(trap.instruction));
       site.line == 0 && frame != end && frame + 1 != end; ++frame) {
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
  const Address last =
      PageOf(end == allocation.end() ? std::min(RoundUp(end, PageBytes()), allocation.mapping.end())
                                     : end);
  guarded_.Update(RoundUp(begin, PageBytes()), last, [&](Address, Address, Copies& copies) {
    EraseIf(copies, [&](const Copy& earlier) {
      return earlier.work.stream == copy.stream && earlier.writes == writes;
    });
    // One that writes comes first, since any access races with that.
    copies.insert(writes ? copies.begin() : copies.end(), {copy, writes});
  });
}

int HostGuard::ProtectionFor(const Copies& copies) {
  if (copies.empty()) return kOpen;
  return copies.front().writes ? PROT_NONE : PROT_READ;
}

void HostGuard::Suspend(Address begin, Address end) {
  const std::lock_guard lock(mutex_);
  guarded_.ForEach(PageOf(begin), RoundUp(end, PageBytes()),
                   [](Address first, Address last, const Copies&) { Protect(first, last, kOpen); });
}

void HostGuard::Restore(Address begin, Address end) {
  const std::lock_guard lock(mutex_);
  guarded_.ForEach(PageOf(begin), RoundUp(end, PageBytes()),
                   [](Address first, Address last, const Copies& copies) {
                     Protect(first, last, ProtectionFor(copies));
                   });
}

void HostGuard::Forget(const Allocation& allocation) {
  const std::lock_guard lock(mutex_);
  guarded_.Erase(allocation.mapping.begin(), allocation.mapping.end());
}

void HostGuard::LiftCompleted(const HostRaces& races) {
  const std::lock_guard lock(mutex_);
  const auto complete = [&](const Copy& copy) { return races.IsComplete(copy.work); };
  std::vector<std::tuple<Address, Address, Copies>> changed;
  guarded_.ForEach(0, UINTPTR_MAX, [&](Address first, Address last, const Copies& copies) {
    if (std::any_of(copies.begin(), copies.end(), complete))
      changed.emplace_back(first, last, copies);
  });
  for (auto& [first, last, copies] : changed) {
    EraseIf(copies, complete);
    Protect(first, last, ProtectionFor(copies));
    copies.empty() ? guarded_.Erase(first, last) : guarded_.Assign(first, last, copies);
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
                   [&](Address, Address, const Copies& found) { copy = found.front(); });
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
