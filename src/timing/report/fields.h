// The parts of summary.json, which the page carries too.
#pragma once

#include "timing/report/json_writer.h"
#include "timing/report/pipes.h"
#include "timing/run/predict.h"

namespace ascsim::timing {

// Calls visit(key, value) for the fields that every launch has.
template <typename Visit>
void ForEachFigure(const ListedLaunch& launch, Visit visit) {
  const Figures& figures = launch.figures;
  const Arithmetic& vector = figures.arithmetic[IndexOf(CoreKind::kVector)];
  visit("launch", launch.number);
  visit("kernel", figures.kernel);
  visit("blocks", figures.blocks);
  visit("task_us", figures.task_us);
  for (const PipeInfo& pipe : kPipes) visit(pipe.key, figures.all.busy_us[IndexOf(pipe.unit)]);
  visit("core_us", figures.all.core_us);
  visit("cores", figures.all.cores);
  visit("completed", figures.completed);
  visit("ok", !launch.Failed());
  visit("loaded_bytes", figures.loaded_bytes);
  visit("stored_bytes", figures.stored_bytes);
  visit("hbm_bytes", figures.hbm_bytes);
  visit("l2_hit_rate", figures.l2_hit_rate);
  visit("vector_operations", vector.operations);
  visit("vector_limit_gop_per_s", vector.limit_gop_per_s);
  visit("unmeasured_share", figures.unmeasured_share);
  visit("bottleneck", figures.bottleneck);
}

// Each of these adds fields to an open object.
void WriteRun(JsonWriter& json, const Profile& profile);
// Those that only some launches have: findings, the note on unmeasured costs, and the cube's.
void WriteRareFigures(JsonWriter& json, const ListedLaunch& launch);
void WriteLinesAndAdvice(JsonWriter& json, const LaunchProfile& profile);

}  // namespace ascsim::timing
