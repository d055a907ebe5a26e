#include "timing/run/figures.h"

#include <algorithm>
#include <tuple>

namespace ascsim::timing {
namespace {

CoreFigures Average(const LaunchProfile& profile, std::optional<CoreKind> kind) {
  const RecordedLaunch& launch = profile.launch;
  CoreFigures figures{kind ? launch.CoresOf(*kind) : launch.vector_cores + launch.cube_cores};
  if (figures.cores == 0) return figures;
  figures.core_us = profile.CoreUs(kind);
  for (int unit = 0; unit < kUnitCount; ++unit)
    figures.busy_us[unit] = profile.BusyUs(static_cast<Unit>(unit), kind);
  return figures;
}

}  // namespace

Figures FiguresOf(const LaunchProfile& profile) {
  const RecordedLaunch& launch = profile.launch;
  const Outcome& outcome = profile.outcome;
  Figures figures;
  figures.kernel = launch.kernel;
  figures.blocks = launch.blocks;
  figures.sub_blocks = launch.sub_blocks;
  figures.completed = launch.completed;
  figures.clock_mhz = profile.parameters.clock_mhz;
  figures.rated_mhz = launch.chip->clock_mhz;
  figures.task_us = profile.TaskUs();
  for (const CoreTimes& core : outcome.cores)
    figures.start_us = std::max(figures.start_us, profile.Us(core.begin));
  figures.all = Average(profile, std::nullopt);
  figures.by_kind = {Average(profile, CoreKind::kVector), Average(profile, CoreKind::kCube)};
  figures.arithmetic = {profile.ArithmeticOf(Unit::kVector), profile.ArithmeticOf(Unit::kCube)};
  figures.unmeasured_share = profile.UnmeasuredShare();
  figures.unmeasured_note = profile.UnmeasuredNote();
  figures.loaded_bytes = outcome.traffic.loaded_bytes;
  figures.stored_bytes = outcome.traffic.stored_bytes;
  figures.hbm_bytes = profile.HbmBytes();
  figures.l2_hit_rate = profile.L2HitRate();
  // Write-backs may go on after the launch has ended.
  const double serving =
      std::min(std::max(outcome.traffic.hbm_cycles, outcome.traffic.l2_cycles), outcome.cycles);
  if (serving > 0)
    figures.gm_limit_gb_per_s = static_cast<double>(profile.GmBytes()) / profile.Us(serving) / 1000;
  std::tie(figures.bottleneck, figures.explanation) = profile.Bottleneck();
  return figures;
}

}  // namespace ascsim::timing
