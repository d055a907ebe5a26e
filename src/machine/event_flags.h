// The flags between the pipes of a core, and the pool of their ids.
#pragma once

#include <cstdint>
#include <string>

#include "ascsim/isa/pipes.h"
#include "ascsim/isa/site.h"
#include "machine/state_hash.h"

namespace ascsim {

class Core;

// Flags are judged in program order: a wait needs an earlier set. As on the chip, a flag between
// pipes that the core does not have does nothing.
class EventFlags {
 public:
  // `free_ids` is as in QueueTables.
  EventFlags(Core& core, int ids, uint8_t* free_ids) : core_(core), ids_(ids), free_(free_ids) {
    ReleaseAll();
  }

  // These two are in flag_calls.h.
  void Set(Route route, int id, bool from_queue, Site site);
  void Wait(Route route, int id, bool from_queue, Site site);
  // Lowers every flag. One that a finished kernel has left set is a finding.
  void EndTask(bool completed);

  int ids() const { return ids_; }  // For each route.
  // kMaxEventIds if all are taken.
  int LowestFreeId(Route route) const {
    return __builtin_ctz(free_[route.Index()] | 1U << kMaxEventIds);
  }
  void Reserve(Route route, int id) { free_[route.Index()] &= ~(1U << id); }
  void Release(Route route, int id) { free_[route.Index()] |= 1U << id; }
  void ReleaseAll() { __builtin_memset(free_, (1 << ids_) - 1, kRouteCount); }

  void AddTo(StateHash& hash) const;

 private:
  struct Flag {
    uint32_t raised = 0;  // More than 1 is undefined on the chip.
    bool from_queue = false;
    Site changed_at = kNoSite;  // The set that raised it, or the wait that lowered it.
  };

  static constexpr int kFirstSystemId = 6;

  void CheckSet(Route route, int id, Site site) const;
  [[gnu::cold, gnu::noinline]] void WarnOfSystemId(Route route, int id, Site site) const;
  [[gnu::cold, gnu::noinline]] void ReportSetTwice(Route route, int id, Site site) const;
  void ReportLeftSet(Route route, int id) const;
  [[noreturn, gnu::cold, gnu::noinline]] void FailWait(Route route, int id, bool from_queue,
                                                       Site site) const;

  Core& core_;
  int ids_;
  uint8_t* free_;
  uint64_t raised_ = 0;
  Flag flags_[kRouteCount][kMaxEventIds];
};

// "MTE2_V"
std::string EventName(Route route);

}  // namespace ascsim
