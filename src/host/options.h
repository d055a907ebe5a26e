// What a built program reads from its environment.
#pragma once

#include <cstdint>
#include <string>

#include "check/report/policy.h"
#include "machine/chip.h"

namespace ascsim {

struct Options {
  bool fast = false;           // ASCSIM_FAST
  uint32_t threads = 1;        // ASCSIM_THREADS
  const Chip* chip = nullptr;  // ASCSIM_SOC
  std::string report;          // ASCSIM_REPORT
  Policy policy;               // ASCSIM_CHECKS
  std::string recording;       // ASCSIM_RECORDING: a folder, which `ascsim profile` sets and reads.

  // Throws std::invalid_argument, naming the variable.
  static Options FromEnvironment();
};

}  // namespace ascsim
