// summary.json, read back.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "timing/record/recording.h"

namespace ascsim::timing {

struct Summary {
  struct Launch {
    std::string kernel;
    uint64_t blocks;
    bool completed;
    double task_us;
    std::array<double, kUnitCount> busy_us;
  };

  std::string soc;
  std::string conditions;  // The clock and the state of L2, where the file gives them.
  bool calibrated;
  std::vector<Launch> launches;
};

// Takes a profile's folder or its summary. Throws std::runtime_error if it is missing, damaged or
// from a newer version.
Summary ReadSummary(std::filesystem::path path);

}  // namespace ascsim::timing
