// One entry of a task's log of GM.
#pragma once

#include <tuple>

#include "check/races/pipe_races.h"
#include "check/races/stored_values.h"

namespace ascsim {

struct GlobalAccess {
  enum class Kind : uint8_t {
    kPlain,
    kStaleRead,  // From a cache line that was filled before the task last synchronised.
    kWriteBack,  // A dirty cache line, which rewrites even the bytes that the task left alone.
  };

  // Without this, g++ clears each new entry with a slow instruction before it fills it in.
  GlobalAccess(const Span& bytes, const PipeAccess& use, Kind of_kind, bool stores_zeros,
               uint32_t in_allocation, const Moment& when, const PipeClock& complete,
               RemoteClock known, StoredValue stored = {})
      : span(bytes),
        work(use),
        kind(of_kind),
        clears(stores_zeros),
        allocation(in_allocation),
        moment(when),
        before(complete),
        remote(std::move(known)),
        value(stored) {}

  // All that other tasks could tell two accesses apart by, except for where and when they were
  // made.
  auto Identity() const {
    return std::tuple(work.site.line, work.site.file, work.pipe, work.use, work.role, kind, clears,
                      remote.identity());
  }
  // Whether one entry could cover both, if it did not matter when they were made.
  bool IsContinuedBy(const GlobalAccess& next) const {
    return span.address + span.bytes == next.span.address && span.count == 1 &&
           next.span.count == 1 && work.role != Role::kFlag && allocation == next.allocation &&
           Identity() == next.Identity() && value.CanTake(span.bytes, next.value);
  }
  void Take(const GlobalAccess& next) {
    value.sum += next.value.sum;
    span.bytes += next.span.bytes;
  }

  Span span;
  PipeAccess work;
  Kind kind;
  bool clears;  // It stores integer zeros, as every core may do to prepare a barrier's workspace.
  uint32_t allocation;
  Moment moment;
  // What was complete before it. For a cached access, that is before its line was filled.
  PipeClock before;
  RemoteClock remote;
  StoredValue value;
};

}  // namespace ascsim
