// The flags that go with a queue's buffers. A queue always pairs its own, so only observers care.
#pragma once

#include "machine/flag_calls.h"

namespace ascsim {

[[gnu::always_inline]] inline void Buffers::AnnounceSet(const Buffer& buffer, Route route,
                                                        Site site) {
  if (core_.observed() && buffer.event != 0)
    core_.flags.Set(route, __builtin_ctz(buffer.event), true, site);
}

[[gnu::always_inline]] inline void Buffers::AnnounceWait(const Buffer& buffer, Site site) {
  if (core_.observed() && buffer.event != 0)
    core_.flags.Wait(Route::At(buffer.EventRoute()), __builtin_ctz(buffer.event), true, site);
}

[[gnu::always_inline]] inline void Buffers::WaitBufferEvent(Buffer& buffer, Site site) {
  AnnounceWait(buffer, site);
  tables.ReleaseEvent(buffer, buffer.EventRoute());
}

}  // namespace ascsim
