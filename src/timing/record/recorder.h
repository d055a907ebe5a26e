// The observer that records a run for the time model.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "machine/observer.h"

namespace ascsim::timing {

// Writes each launch to `folder` as it ends. `fail` is told if that is impossible.
std::unique_ptr<Observer> MakeRecorder(const std::string& folder, const GlobalMemory& memory,
                                       std::function<void(const std::string&)> fail);

}  // namespace ascsim::timing
