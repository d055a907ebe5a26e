// Where a program, as it loads, says what the driver found in it that the device compiler would
// refuse. See driver/portability/refusal.h.
#include "host/device.h"

using namespace ascsim;

extern "C" ASCSIM_EXPORT void ascsim_note_refusal(const char* file, int line, int guard_line,
                                                  bool on_host, const char* kernel,
                                                  const char* message, const char* fix) {
  Device& device = Device::Get();
  const std::lock_guard lock(device.mutex());
  if (device.options().fast) return;
  const Task actor = on_host ? kHost : Task{0, CoreKind::kVector};
  Finding finding{Rule::kNotOnDevice, message, fix, {Place({file, line}, actor, Pipe::kS, "")},
                  Severity::kWarning, kernel};
  if (guard_line != 0)
    finding.places.push_back(Place::OnHost({file, guard_line}, "leaves the launch out"));
  device.Report(std::move(finding));
}
