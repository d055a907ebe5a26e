// A kernel's workspace in GM: the library's part first, then the user's.
#pragma once

#include <cstdint>

#include "ascsim/abi/caveats.h"
#include "ascsim/abi/system.h"
#include "ascsim/api/constants.h"

inline uint8_t* GetSysWorkSpacePtr() {
  return reinterpret_cast<uint8_t*>(ascsim::SystemWorkspace());
}

namespace ascsim_qualified_only {
template <typename = void>
uint8_t* GetSysWorkSpacePtr(ascsim::Site site = {}) {
  ascsim::NoteCaveat(ascsim::Caveat::kQualifiedWorkspacePointer, site);
  return ::GetSysWorkSpacePtr();
}
}  // namespace ascsim_qualified_only

namespace AscendC {

inline void SetSysWorkspaceForce(uint8_t* workspace) {
  ascsim::SystemWorkspace() = reinterpret_cast<uintptr_t>(workspace);
}

// What the framework has set stays: its kernels are handed the user's part, and pass that in.
inline void SetSysWorkspace(uint8_t* workspace) {
  if (GetSysWorkSpacePtr() == nullptr) SetSysWorkspaceForce(workspace);
}

// As on the chip, the result does not depend on the argument.
inline uint8_t* GetUserWorkspace(uint8_t* workspace, ascsim::Site site = {}) {
  const uintptr_t system = ascsim::SystemWorkspace();
  if (system == 0 && workspace != nullptr)
    ascsim::NoteCaveat(ascsim::Caveat::kNoSystemWorkspace, site);
  return reinterpret_cast<uint8_t*>(system + RESERVED_WORKSPACE);
}

}  // namespace AscendC
