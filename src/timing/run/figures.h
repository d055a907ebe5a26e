// The few numbers that are kept of every launch.
#pragma once

#include <array>
#include <string>

#include "timing/profile.h"

namespace ascsim::timing {

// Times are averaged over the cores that have the pipe.
struct CoreFigures {
  uint32_t cores = 0;
  double core_us = 0;
  std::array<double, kUnitCount> busy_us{};
};

struct Figures {
  std::string kernel;
  uint32_t blocks = 0;
  uint32_t sub_blocks = 0;
  bool completed = true;
  double clock_mhz = 0;
  uint32_t rated_mhz = 0;
  double task_us = 0;
  double start_us = 0;  // When the last core starts.
  CoreFigures all;
  std::array<CoreFigures, kCoreKindCount> by_kind;
  std::array<Arithmetic, kCoreKindCount> arithmetic;
  uint64_t loaded_bytes = 0;
  uint64_t stored_bytes = 0;
  uint64_t hbm_bytes = 0;
  double l2_hit_rate = 0;
  double gm_limit_gb_per_s = 0;  // What L2 and HBM allow, given how this launch uses them.
  double unmeasured_share = 0;
  std::string unmeasured_note;
  std::string bottleneck;
  std::string explanation;

  double GbPerSecond(uint64_t bytes) const { return static_cast<double>(bytes) / task_us / 1000; }
};

Figures FiguresOf(const LaunchProfile& profile);

}  // namespace ascsim::timing
