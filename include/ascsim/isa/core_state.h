// What inline kernel code may know about the core that it runs on.
#pragma once

#include <cstdint>

#define ASCSIM_EXPORT __attribute__((visibility("default")))
#define ASCSIM_THREAD_LOCAL __attribute__((tls_model("initial-exec"))) __thread

namespace ascsim {

// Fibers share thread-local storage, so the scheduler rewrites this at every switch.
struct CoreState {
  int64_t block_index;      // Counts vector cores in a mixed kernel.
  int64_t block_count;      // As given at the launch.
  int32_t sub_block_index;  // Which vector core of a mixed block this is.
  int32_t sub_block_count;
  int32_t poll_budget;  // Scalar GM accesses left before the runtime looks for a polling loop.
  bool direct;          // Scalar accesses may go straight to memory.
  bool checking;
  bool on_core;
};

extern ASCSIM_EXPORT ASCSIM_THREAD_LOCAL CoreState core_state;

}  // namespace ascsim
