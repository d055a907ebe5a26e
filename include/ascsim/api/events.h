// Synchronisation between the pipes of one core.
#pragma once

#include <cstdint>

#include "ascsim/abi/core.h"
#include "ascsim/api/builtins.h"

namespace ascsim {

constexpr uint8_t EventCode(Pipe from, Pipe to) {
  return static_cast<uint8_t>(Route{from, to}.Index());
}

}  // namespace ascsim

namespace AscendC {

using TEventID = int8_t;
inline constexpr TEventID INVALID_TEVENTID = -1;

#define ASCSIM_EVENT(from, to) \
  from##_##to = ascsim::EventCode(ascsim::Pipe(PIPE_##from), ascsim::Pipe(PIPE_##to))
#define ASCSIM_EVENT_PAIR(a, b) ASCSIM_EVENT(a, b), ASCSIM_EVENT(b, a)
enum class HardEvent : uint8_t {
  ASCSIM_EVENT_PAIR(MTE2, V),
  ASCSIM_EVENT_PAIR(MTE3, V),
  ASCSIM_EVENT_PAIR(MTE2, MTE3),
  ASCSIM_EVENT_PAIR(S, V),
  ASCSIM_EVENT_PAIR(S, MTE2),
  ASCSIM_EVENT_PAIR(S, MTE3),
  ASCSIM_EVENT_PAIR(MTE2, MTE1),
  ASCSIM_EVENT_PAIR(MTE3, MTE1),
  ASCSIM_EVENT_PAIR(MTE1, M),
  ASCSIM_EVENT_PAIR(MTE1, V),
  ASCSIM_EVENT_PAIR(MTE2, M),
  ASCSIM_EVENT_PAIR(M, V),
  ASCSIM_EVENT_PAIR(M, FIX),
  ASCSIM_EVENT_PAIR(MTE1, FIX),
  ASCSIM_EVENT_PAIR(MTE2, FIX),
  ASCSIM_EVENT(V, V),
  ASCSIM_EVENT(M, S),
  ASCSIM_EVENT(FIX, S),
  ASCSIM_EVENT(FIX, MTE3),
  ASCSIM_EVENT(FIX, FIX),
  MAX = ascsim::kRouteCount,
};
#undef ASCSIM_EVENT_PAIR
#undef ASCSIM_EVENT

}  // namespace AscendC

namespace ascsim {

constexpr Route RouteOf(AscendC::HardEvent event) {
  const int code = static_cast<int>(event) % kRouteCount;
  return {static_cast<Pipe>(code / kPipeCount), static_cast<Pipe>(code % kPipeCount)};
}

}  // namespace ascsim

namespace AscendC {

template <HardEvent event>
void SetFlag(int32_t eventID, ascsim::Site site = {}) {
  ascsim::SetEvent(ascsim::RouteOf(event), eventID, site);
}

template <HardEvent event>
void WaitFlag(int32_t eventID, ascsim::Site site = {}) {
  ascsim::WaitEvent(ascsim::RouteOf(event), eventID, site);
}

template <pipe_t pipe>
void PipeBarrier(ascsim::Site site = {}) {
  static_assert(pipe != PIPE_S,
                "PipeBarrier does not accept PIPE_S: the hardware orders that pipe");
  pipe_barrier(pipe, site);
}

template <pipe_t src, pipe_t dst>
class TQueSync {
 public:
  void SetFlag(TEventID id, ascsim::Site site = {}) { set_flag(src, dst, id, site); }
  void WaitFlag(TEventID id, ascsim::Site site = {}) { wait_flag(src, dst, id, site); }
};

}  // namespace AscendC
