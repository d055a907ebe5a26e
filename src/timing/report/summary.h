// summary.json, read back.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "timing/run/predict.h"

namespace ascsim::timing {

struct Summary {
  std::string soc;
  std::string note;
  std::string conditions;  // The clock and the state of L2, where the file gives them.
  bool calibrated = true;
  bool names_instances = false;  // Older profiles leave out a kernel's template arguments.
  int exit_code = 0;
  std::string signal;  // The name of the one that ended the program, if one did.
  std::vector<BriefFinding> findings;
  Totals all;
  std::optional<Totals> chosen;
  std::vector<std::pair<std::string, Totals>> kernels;
  // With their numbers, kernels, blocks, times, bottlenecks and stored bytes,
  // and whether they failed.
  std::vector<ListedLaunch> launches;

  // Why its times cannot be trusted, most telling first. Empty if they can.
  std::vector<std::string> Faults() const;
};

// Takes a profile's folder or its summary. Throws std::runtime_error if it is missing, damaged or
// from a newer version.
Summary ReadSummary(std::filesystem::path path);

}  // namespace ascsim::timing
