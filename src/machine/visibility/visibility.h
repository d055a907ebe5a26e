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

namespace ascsim {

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
  void Issue(const Instruction& instruction, const Footprint& footprint, const GlobalUse& use);
  void AccessUncached(const ScalarAccess& access, const GlobalUse& use);
  void AccessLocal(const ScalarAccess& access);
  // Returns where the kernel is to load or store.
  Address AccessCached(const ScalarAccess& access);
  // Comes just after a look: the bytes that it must be given in place of those that it has read.
  // Later ones win.
  const std::vector<OlderByte>& OlderBytesOfLook();

  void Synchronize(const SyncEvent& event);
  // Writes back and drops the lines in the range.
  void Flush(Address begin, Address end, Site site);
  // The flush that the compiler adds to a kernel.
  void FlushAtEnd();
  // A reference from operator() is a store if the value has changed by the task's next call.
  void SettleReference() {
    if (reference_) Settle();
  }
  void EndTask();

 private:
  struct Reference {
    ScalarAccess access;
    Moment moment;
    CacheLine* line;
    std::optional<Look> look;
    uint64_t value;
  };

  template <typename Call>
  void Notify(Call call) {
    for (const auto& observer : observers_) call(*observer);
  }

  void AwaitDependencies(const ScalarAccess& access);
  void BeginLook(Look& look, Pipe pipe, uint64_t due);
  uint64_t DueAfterRawPoll() const;
  void WritePastCache(const Span& span, Site site, Pipe pipe);
  void Post(const Span& span, Pipe pipe, Work work, bool atomic);

  // These are in cached_accesses.cpp.
  CacheLine& Fill(const ScalarAccess& access, std::optional<Look>& direct_look);
  Address Load(CacheLine& line, const ScalarAccess& access);
  void Store(CacheLine& line, const ScalarAccess& access);
  void WriteBack(CacheLine& line, bool publish, bool at_end);
  void WriteBack(Address begin, Address end, bool at_end);
  void Settle();

  Core& core_;
  SharedVisibility& shared_;
  std::vector<std::unique_ptr<TaskObserver>> observers_;
  PipeOrder order_;
  DataCache cache_;
  FlagReader reader_;
  std::optional<Reference> reference_;
  bool has_flushed_ = false;
  // The last line that was flushed with no access to it in sight, and the board's serial then.
  Address raw_line_ = 0;
  uint64_t raw_serial_ = 0;
  std::vector<Span> looked_at_;
  std::vector<OlderByte> older_;
  alignas(kLineBytes) uint8_t loaded_[kLineBytes] = {};
  AutoSync auto_sync_;
};

// The first bytes of what a scalar access points at.
uint64_t ValueAt(const ScalarAccess& access);

}  // namespace ascsim
