// What a user can choose about a run.
#pragma once

#include <cstdint>
#include <string>

#include "check/report/policy.h"
#include "machine/chip.h"
#include "machine/schedule/watchdog.h"
#include "timing/run/choice.h"

namespace ascsim {

struct Options {
  bool fast = false;
  bool coarse_math = false;
  bool trace_nan = false;
  uint32_t threads = 0;        // 0 for one on each processor.
  const Chip* chip = nullptr;  // Null for the one that the program was compiled for.
  std::string report;
  Policy policy;
  Limits limits;
  bool print = true;
  bool exit = true;
  bool call_stacks = true;  // Each takes a run of addr2line.
  std::string recording;    // A folder, which `ascsim profile` names and reads.
  timing::Choice choice;    // For the profiles that the C interface makes.

  // As ascsim_configure. Throws std::invalid_argument.
  void Set(const std::string& name, const std::string& value);
  uint32_t ThreadCount() const;
};

}  // namespace ascsim
