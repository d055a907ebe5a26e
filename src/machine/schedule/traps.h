// What reaches a running kernel from outside the API: the processor's signals, the user's, and
// exit.
#pragma once

#include <pthread.h>

#include <array>

#include "ascsim/isa/instruction.h"

namespace ascsim {

struct Trap {
  // For a trap that comes from inside a library, where the instruction has no line of the user's.
  void ListCallers();

  int signal = 0;
  Address address = 0;
  Address instruction = 0;
  std::array<void*, 32> callers{};  // Return addresses, innermost first.
};

// Makes a trap, an abort or an exit in a kernel end its core. Call it on every thread that runs
// cores.
void CatchTrapsOnThisThread();

// Offers traps outside kernels to `handler`, which returns true if the access can be retried.
void SetHostTrapHandler(bool (*handler)(const Trap&));

// Until they are released, the signals that ask a process to end are only noted.
void HoldInterrupts();
// The signal that has come, or 0.
int HeldInterrupt();
int ReleaseInterrupts();

// Calls Runner::OnNudge on the thread, if that is running a core. Interrupts must be held.
void Nudge(pthread_t thread);

}  // namespace ascsim
