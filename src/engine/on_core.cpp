#include "engine/on_core.h"

#include "support/fatal.h"

namespace ascsim {

void FailOffCore() {
  ExitWithError("a kernel API was called on the host; launch the kernel with <<<>>>",
                kFindingsExitCode);
}

void RecordFault(Fault& fault) noexcept {
  const Core& core = *Core::Current();
  TellDebugger(fault.finding);
  core.findings.Add(std::move(fault.finding), core.moment());
}

}  // namespace ascsim
