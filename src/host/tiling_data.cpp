// The entry point of register/tilingdata_base.h.
#include <fmt/core.h>

#include "host/device.h"
#include "register/tilingdata_base.h"

namespace ascsim::op {

void ReportConstTiling(const char* call, const char* file, int line) {
  Device& device = Device::Get();
  const std::lock_guard lock(device.mutex());
  device.Report({Rule::kNotOnDevice,
                 fmt::format("the vendor's headers refuse {} on a const tiling object", call),
                 "drop the const from the object, or from the reference to it",
                 {Place::OnHost({file, line}, "")},
                 Severity::kWarning});
}

}  // namespace ascsim::op
