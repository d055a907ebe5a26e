// Names that the device compiler knows without any include.
#pragma once

#include <cstdint>

#include "ascsim/abi/core.h"
#include "ascsim/isa/float16.h"

// Variables rather than macros, since kernels also use these names for their own locals.
extern ASCSIM_EXPORT ASCSIM_THREAD_LOCAL const int64_t block_idx __asm__("ascsim_block_idx");
extern ASCSIM_EXPORT ASCSIM_THREAD_LOCAL const int64_t block_num __asm__("ascsim_block_num");

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX };

enum event_t : int32_t {
  EVENT_ID0,
  EVENT_ID1,
  EVENT_ID2,
  EVENT_ID3,
  EVENT_ID4,
  EVENT_ID5,
  EVENT_ID6,
  EVENT_ID7
};

inline int64_t get_block_idx() { return block_idx; }
inline int64_t get_block_num() { return block_num; }

inline void pipe_barrier(pipe_t pipe, ascsim::Site site = {}) {
  ascsim::DrainPipe(static_cast<ascsim::Pipe>(pipe), site);
}
inline void set_flag(pipe_t from, pipe_t to, int32_t id, ascsim::Site site = {}) {
  ascsim::SetEvent({static_cast<ascsim::Pipe>(from), static_cast<ascsim::Pipe>(to)}, id, site);
}
inline void wait_flag(pipe_t from, pipe_t to, int32_t id, ascsim::Site site = {}) {
  ascsim::WaitEvent({static_cast<ascsim::Pipe>(from), static_cast<ascsim::Pipe>(to)}, id, site);
}
