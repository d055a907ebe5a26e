// Runs a user's program as if it stood in this process's place, and outlives it.
#pragma once

#include <functional>

#include "driver/process.h"

namespace ascsim {

struct Ending {
  int status;        // The exit code, or 128 plus the signal.
  int signal;        // That it died of, or 0.
  bool was_stopped;  // By a signal that this process received too.
};

// Signals go on to the program, which decides what they mean, and it dies with this process.
// `attend` is called several times a second. While it gives true, the processes that the program
// has left behind are waited for. Otherwise they get one second, since they may be daemons.
Ending Supervise(const Command& program, const std::function<bool()>& attend);

// Ends this process by that signal, so that its parent sees what it would have seen of the program.
[[noreturn]] void DieOf(int signal);

}  // namespace ascsim
