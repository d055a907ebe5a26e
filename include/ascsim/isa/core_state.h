// What inline kernel code may know about the core that it runs on.
#pragma once

#include <cstdint>

#include "ascsim/isa/cores.h"
#include "ascsim/isa/site.h"

#define ASCSIM_EXPORT __attribute__((visibility("default")))
#define ASCSIM_THREAD_LOCAL __attribute__((tls_model("initial-exec"))) __thread

namespace ascsim {

struct QueueTables;

// Fibers share thread-local storage, so the scheduler rewrites this at every switch.
struct CoreState {
  int64_t block_index;  // Counts the cores of this kind in a mixed kernel.
  int64_t block_count;  // As given at the launch.
  QueueTables* queues;  // Null if anything watches the queues' calls.
  // A small copy or operation may run at once if the stack is above this. It excludes `direct`.
  uintptr_t at_once_above = UINTPTR_MAX;
  uint64_t* steps;          // Such a call adds to these,
  Site* last_call;          // and leaves its line here.
  int32_t sub_block_index;  // Which of its block's cores of this kind it is.
  int32_t sub_block_count;
  int32_t read_budget;  // Reads left before the core gives the others a turn.
  CoreKind kind;
  bool direct;  // Scalar accesses may go straight to memory.
  bool checking;
  bool on_core;
  bool hook_probe;  // The hook before a load of this sets it.

  void EndAtOnce() { at_once_above = UINTPTR_MAX; }
};

extern ASCSIM_EXPORT ASCSIM_THREAD_LOCAL CoreState core_state;

}  // namespace ascsim
