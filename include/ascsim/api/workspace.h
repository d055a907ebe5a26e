// A kernel's workspace in GM: the library's part first, then the user's.
#pragma once

#include <cstdint>

#include "ascsim/abi/system.h"
#include "ascsim/api/constants.h"

inline uint8_t* GetSysWorkSpacePtr() {
  return reinterpret_cast<uint8_t*>(ascsim::SystemWorkspace());
}

namespace AscendC {

using ::GetSysWorkSpacePtr;

inline void SetSysWorkspaceForce(uint8_t* workspace) {
  ascsim::SystemWorkspace() = reinterpret_cast<uintptr_t>(workspace);
}

// What the framework has set stays: its kernels are handed the user's part, and pass that in.
inline void SetSysWorkspace(uint8_t* workspace) {
  if (GetSysWorkSpacePtr() == nullptr) SetSysWorkspaceForce(workspace);
}

inline uint8_t* GetUserWorkspace(uint8_t* workspace) {
  const uintptr_t system = ascsim::SystemWorkspace();
  const uintptr_t whole = system != 0 ? system : reinterpret_cast<uintptr_t>(workspace);
  return reinterpret_cast<uint8_t*>(whole + RESERVED_WORKSPACE);
}

}  // namespace AscendC
