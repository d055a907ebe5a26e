// What one task's pipes can see, and when: the order of its work, the compiler's automatic flags,
// the data cache, and the stores of other cores. It exists while any observer watches, and is the
// same for all of them. Everything that observers hear comes through here.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "machine/observer.h"
#include "machine/visibility/auto_sync.h"
#include "machine/visibility/data_cache.h"
#include "machine/visibility/flag_reader.h"
#include "machine/visibility/shared_visibility.h"
#include "support/short_ways.h"

namespace ascsim {

class Runner;

// What the engine has made of an access that goes past the data cache.
struct GlobalUse {
  Role role = Role::kData;
  uint64_t key = 0;    // For a look, as in Look,
  uint32_t turns = 0;  // likewise.
};

class Visibility {
 public:
  explicit Visibility(Core& core);

  void Attach(std::unique_ptr<TaskObserver> observer);
  const PipeOrder& order() const { return order_; }
  const DataCache& cache() const { return cache_; }

  // Each of these comes just before its access. One with Role::kFlag must be in Runner::InOrder.
  // `pipe` is the instruction's, which most callers know when they are compiled.
  [[gnu::always_inline]] void Issue(const Instruction& instruction, const Footprint& footprint,
                                    const GlobalUse& use, Pipe pipe) {
    if (!ASCSIM_LIKELY(use.role == Role::kData && cache_.empty()))
      return IssueWithGlobalEffects(instruction, footprint, GlobalUse(use));
    Announce(instruction, footprint, {order_.Issue(pipe)}, pipe);
  }
  void AccessUncached(const ScalarAccess& access, const GlobalUse& use, const void* stored);
  void AccessLocal(const ScalarAccess& access, Origin origin);
  // Returns where the kernel is to load or store.
  Address AccessCached(const ScalarAccess& access, Origin origin);
  // The same for a call or a pointer, with the runner's step. If it gives 0, AccessCached has yet
  // to be called. It is in streak_accesses.h.
  template <Use kUse, uint32_t kBytes, Origin kOrigin>
  Address TryInStreak(Runner& runner, const ScalarAccess& access);
  // The flags that the compiler adds before a scalar access.
  void AwaitDependencies(const ScalarAccess& access) {
    if (!auto_sync_.IsClear(access)) AwaitUnfinished(access);
  }
  // Comes just after a look: the bytes that it must be given in place of those that it has read.
  // Later ones win.
  const std::vector<OlderByte>& OlderBytesOfLook();

  void Synchronize(const SyncEvent& event);
  // The same, and quicker, for kSet and kWait.
  [[gnu::always_inline]] void PassFlag(SyncEvent::Kind kind, Route route, int id, bool from_queue,
                                       Site site) {
    if (!ASCSIM_LIKELY(!flags_are_wanted_ && !unsettled_))
      return Synchronize({kind, route, id, site, {}, from_queue});
    kind == SyncEvent::Kind::kSet ? order_.Set(route, id) : order_.Wait(route, id);
  }
  // Writes back and drops one line, or all.
  void Flush(std::optional<Address> address, Site site);
  // The flush that the compiler adds to a kernel.
  void FlushAtEnd() { FlushAll(true); }
  // Finishes the last scalar access, which the kernel has made by now. One through a reference from
  // operator() was a store if the value has changed. It is enough before another scalar access to
  // local memory or through the data cache, if the core does not pause.
  void SettleLastAccess() {
    if (last_store_.bytes != 0) KeepLastStore();
    if (deferred_) SettleDeferred();
  }
  // Also ends the streaks. It comes before everything else.
  void Settle() {
    if (unsettled_) SettleNow();
  }
  void EndTask();

 private:
  // An access through a reference, or one for which older bytes have been put into memory.
  struct Deferred {
    ScalarAccess access;
    Moment moment;
    CacheLine* line;
    uint64_t value;
  };
  // A store whose value is yet to be copied into its line.
  struct LastStore {
    uint8_t* kept;
    Address address;
    uint32_t bytes;
  };

  template <typename Call>
  void Notify(Call call) {
    for (const auto& observer : observers_) call(*observer);
  }

  [[gnu::always_inline]] void Announce(const Instruction& instruction, const Footprint& footprint,
                                       Work work, Pipe pipe) {
    for (const auto& observer : observers_) observer->OnInstruction(instruction, footprint, work);
    auto_sync_.Note(pipe, instruction, footprint, work.sequence, order_.Before(pipe));
  }
  void IssueWithGlobalEffects(const Instruction& instruction, const Footprint& footprint,
                              const GlobalUse& use);
  void AwaitUnfinished(const ScalarAccess& access);
  void BeginLook(Look& look, Pipe pipe, uint64_t due);
  uint64_t DueAfterRawPoll() const;
  void WritePastCache(const Span& span, Site site, Pipe pipe);
  void Post(const Span& span, Pipe pipe, Work work, bool atomic);

  // These are in cached_accesses.cpp.
  CacheLine& Fill(const ScalarAccess& access, Address address);
  void LookAt(CacheLine& line, const ScalarAccess& access);
  void ShowInPlace(CacheLine& line, const ScalarAccess& access, bool may_poll);
  Address Load(CacheLine& line, const ScalarAccess& access);
  void Store(CacheLine& line, const ScalarAccess& access);
  void WriteBack(CacheLine& line, bool publish, bool at_end);
  void Post(const CacheLine& line, Work work);
  void FlushAll(bool at_end);
  bool JoinStreak(CacheLine& line, const ScalarEvent& event);
  void EndStreak(CacheLine& line);
  void EndStreaks();
  bool MayBeQuick(const CacheLine& line, const ScalarAccess& access) const;
  void KeepLastStore();
  void SettleDeferred();
  void SettleNow();

  Core& core_;
  SharedVisibility& shared_;
  std::vector<std::unique_ptr<TaskObserver>> observers_;
  bool flags_are_wanted_ = false;
  PipeOrder order_;
  DataCache cache_;
  FlagReader reader_;
  bool unsettled_ = false;  // One of the next three may hold something.
  std::optional<Deferred> deferred_;
  LastStore last_store_{};
  CacheLine no_line_;
  // The line of each allocation that was used last, by the allocation's number.
  std::array<CacheLine*, 8> last_lines_;
  std::vector<CacheLine*> streaks_;  // With some that have ended.
  // While the core runs by itself, with older bytes in memory: what memory really holds.
  std::optional<OlderBytes> displaced_;
  bool just_flushed_ = false;  // With no fill since.
  uint32_t turns_of_fill_ = 0;
  // The last line that was flushed with no access to it in sight, and the board's serial then.
  Address raw_line_ = 0;
  uint64_t raw_serial_ = 0;
  std::vector<CacheLine*> dirty_;
  std::vector<Span> looked_at_;
  std::vector<OlderByte> older_;
  alignas(kLineBytes) uint8_t loaded_[kLineBytes] = {};
  AutoSync auto_sync_;
};

// The first bytes of what a scalar access points at.
uint64_t ValueAt(const ScalarAccess& access);

}  // namespace ascsim
