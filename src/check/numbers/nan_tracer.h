// The rule non-finite: names the instructions that make a task's first infinity and first NaN.
#pragma once

#include <memory>

#include "machine/observer.h"

namespace ascsim {

std::unique_ptr<Observer> MakeNanTracer();

}  // namespace ascsim
