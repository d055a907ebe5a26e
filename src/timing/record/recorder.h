// The observer that records a run for the time model.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "machine/observer.h"

namespace ascsim::timing {

class RunObserver : public Observer {
 public:
  // Takes a finding as it is reported, which is after its launch has ended.
  virtual void Note(const Finding& finding, bool of_last_launch) = 0;
};

// Writes each launch to `folder` as it ends. `fail` is told if that is impossible.
std::unique_ptr<RunObserver> MakeRecorder(const std::string& folder, const GlobalMemory& memory,
                                          std::function<void(const std::string&)> fail);

}  // namespace ascsim::timing
