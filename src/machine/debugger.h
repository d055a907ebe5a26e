// Tells a debugger of each finding as it is made, while the kernel's frames still exist.
#pragma once

#include "machine/finding.h"

namespace ascsim {

// Null unless the program runs under `ascsim gdb`. See host/debugger.cpp.
inline void (*debugger)(const Finding& finding) = nullptr;

inline void TellDebugger(const Finding& finding) {
  if (debugger != nullptr) debugger(finding);
}

}  // namespace ascsim
