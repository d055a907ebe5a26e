// The observer that finds races and unwritten data. docs/checks.md has its rules and its limits.
#pragma once

#include <functional>
#include <memory>

#include "machine/observer.h"

namespace ascsim {

// `report` takes the findings that arise outside any call to the runtime.
std::unique_ptr<Observer> MakeChecker(const GlobalMemory& memory,
                                      std::function<void(Finding)> report);

}  // namespace ascsim
