// The flags between the pipes of a core, and the pool of their ids.
#pragma once

#include <cstdint>

#include "ascsim/isa/pipes.h"
#include "ascsim/isa/site.h"

namespace ascsim {

// Flags are judged in program order: a wait needs an earlier set.
class Flags {
 public:
  struct Flag {
    uint32_t raised = 0;  // More than 1 is undefined on the chip.
    bool from_queue = false;
    Site set_at = kNoSite;  // Once it is down: the wait that lowered it.
  };

  Flag& At(Route route, int id) { return flags_[route.Index()][id]; }
  void Raise(Flag& flag, bool from_queue, Site site) {
    flag = {flag.raised + 1, from_queue, site};
    ++raised_;
  }
  void Lower(Flag& flag, Site site) {
    if (--flag.raised == 0) flag.set_at = site;
    --raised_;
  }

  // kMaxEventIds if all are taken.
  int LowestFreeId(Route route) const { return __builtin_ctz(~uint32_t{reserved_[route.Index()]}); }
  bool IsReserved(Route route, int id) const { return (reserved_[route.Index()] >> id & 1) != 0; }
  void Reserve(Route route, int id) { reserved_[route.Index()] |= 1U << id; }
  void Release(Route route, int id) { reserved_[route.Index()] &= ~(1U << id); }
  void ReleaseAll() { __builtin_memset(reserved_, 0, sizeof(reserved_)); }

  // Lowers every flag, calling visit(route, id, flag) for those that were up.
  template <typename Visit>
  void Clear(Visit visit) {
    ReleaseAll();
    for (int index = 0; raised_ != 0 && index < kRouteCount * kMaxEventIds; ++index) {
      const int code = index / kMaxEventIds;
      const Route route{static_cast<Pipe>(code / kPipeCount), static_cast<Pipe>(code % kPipeCount)};
      Flag& flag = At(route, index % kMaxEventIds);
      if (flag.raised != 0) visit(route, index % kMaxEventIds, flag);
      raised_ -= flag.raised;
      flag.raised = 0;
    }
  }

 private:
  uint64_t raised_ = 0;
  uint8_t reserved_[kRouteCount] = {};
  Flag flags_[kRouteCount][kMaxEventIds];
};

}  // namespace ascsim
