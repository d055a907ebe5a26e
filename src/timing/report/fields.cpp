#include "timing/report/fields.h"

#include <algorithm>

#include "timing/report/reports.h"
#include "timing/report/wording.h"

namespace ascsim::timing {
namespace {

constexpr size_t kListedLines = 200;

void WriteTotals(JsonWriter& json, const Totals& totals) {
  json.Field("launch_count", totals.launches).Field("failed_count", totals.failed);
  json.Field("total_us", totals.task_us);
  json.Field("least_us", totals.least_us).Field("most_us", totals.most_us);
  for (const PipeInfo& pipe : kPipes) json.Field(pipe.key, totals.busy_us[IndexOf(pipe.unit)]);
  json.Field("unmeasured_us", totals.unmeasured_us);
  json.Field("stored_bytes", totals.stored_bytes).Field("bottleneck", totals.bottleneck);
}

JsonWriter& OpenAt(JsonWriter& json, const SourceLine& line) {
  return json.Break().Open('{').Field("file", line.file).Field("line", line.line);
}

JsonWriter& WritePipe(JsonWriter& json, const PipeCost& pipe) {
  json.Field("pipe", kUnitNames[IndexOf(pipe.unit)]);
  return json.Field("busy_us", pipe.busy_us).Field("waiting_us", pipe.waiting_us);
}

}  // namespace

void WriteRun(JsonWriter& json, const Profile& profile) {
  json.Break().Field("version", kSummaryVersion);
  json.Break().Field("soc", profile.chip->name);
  json.Break().Field("note", profile.Disclaimer());
  json.Break().Field("calibrated", profile.parameters.calibrated);
  json.Break().Field("clock_mhz", profile.parameters.clock_mhz);
  json.Break().Field("l2", profile.cold_l2 ? "cold" : "warm");
  json.Break().Field("hbm_limit_gb_per_s", profile.parameters.hbm_read_gb_per_s);
  json.Break().Field("l2_limit_gb_per_s", profile.parameters.l2_gb_per_s);
  json.Break().Field("exit_code", profile.exit_code);
  if (profile.signal != 0) json.Break().Field("signal", SignalName(profile.signal));
  json.Break().Key("findings").Open('[');
  for (const BriefFinding& finding : profile.findings) {
    OpenAt(json, finding.place).Field("rule", finding.rule).Field("severity", finding.severity);
    json.Field("kernel", finding.kernel).Field("message", finding.message).Close();
  }
  json.Close();
  WriteTotals(json.Break().Key("all").Open('{'), profile.all);
  json.Close();
  if (profile.chosen) {
    WriteTotals(json.Break().Key("chosen").Open('{'), *profile.chosen);
    json.Close();
  }
  json.Break().Key("kernels").Open('[');
  for (const auto& [kernel, totals] : profile.kernels) {
    WriteTotals(json.Break().Open('{').Field("kernel", kernel), totals);
    json.Close();
  }
  json.Close();
}

void WriteRareFigures(JsonWriter& json, const ListedLaunch& launch) {
  if (!launch.findings.empty()) {
    json.Key("findings").Open('[');
    for (const size_t index : launch.findings) json.Value(index);
    json.Close();
  }
  if (!launch.figures.unmeasured_note.empty())
    json.Field("unmeasured", launch.figures.unmeasured_note);
  if (const Arithmetic& cube = launch.figures.arithmetic[IndexOf(CoreKind::kCube)];
      cube.operations != 0) {
    json.Field("cube_operations", cube.operations);
    json.Field("cube_limit_gop_per_s", cube.limit_gop_per_s);
  }
  const auto& by_kind = launch.figures.by_kind;
  if (by_kind[IndexOf(CoreKind::kCube)].cores == 0) return;
  json.Key("by_kind").Open('{');
  for (const CoreKind kind : {CoreKind::kCube, CoreKind::kVector}) {
    const CoreFigures& cores = by_kind[IndexOf(kind)];
    if (cores.cores == 0) continue;
    json.Key(NameOf(kind)).Open('{').Field("cores", cores.cores).Field("core_us", cores.core_us);
    for (const PipeInfo& pipe : kPipes) {
      const double busy = cores.busy_us[IndexOf(pipe.unit)];
      if (pipe.IsShown(kind, busy)) json.Field(pipe.key, busy);
    }
    json.Close();
  }
  json.Close();
}

void WriteLinesAndAdvice(JsonWriter& json, const LaunchProfile& profile) {
  json.Key("lines").Open('[');
  for (size_t i = 0; i < std::min(profile.lines.size(), kListedLines); ++i) {
    const LineCost& cost = profile.lines[i];
    WritePipe(OpenAt(json, profile.launch.lines[cost.line]), cost.busiest());
    json.Field("what", cost.what).Field("calls", cost.calls).Field("core", NameOf(cost.core));
    json.Key("other_pipes").Open('[');
    for (size_t other = 1; other < cost.pipes.size(); ++other)
      WritePipe(json.Open('{'), cost.pipes[other]).Close();
    json.Close().Close();
  }
  json.Close().Key("advice").Open('[');
  for (const Advice& advice : profile.advice) {
    OpenAt(json, profile.launch.lines[advice.line]).Field("rule", advice.rule);
    json.Field("message", advice.message).Field("fix", advice.fix);
    json.Field("expected_us", profile.Us(advice.cycles));
    json.Field("gain", profile.outcome.cycles / advice.cycles).Close();
  }
  json.Close();
  if (const std::optional<Stall> stall = profile.LongestStall()) {
    OpenAt(json.Key("longest_wait"), profile.launch.lines[stall->line]);
    json.Field("pipe", kUnitNames[IndexOf(stall->unit)]);
    json.Field("waiting_us", profile.Us(stall->cycles)).Field("why", stall->explanation).Close();
  }
}

std::string SummaryJson(const Profile& profile) {
  JsonWriter json(true);
  WriteRun(json.Open('{'), profile);
  json.Break().Key("launches").Open('[');
  for (const ListedLaunch& launch : profile.launches) {
    json.Break().Open('{');
    ForEachFigure(launch, [&](const char* key, const auto& value) { json.Field(key, value); });
    WriteRareFigures(json, launch);
    if (launch.like && !launch.Detailed()) {
      json.Field("like_launch", *launch.like);
    } else {
      json.Field("explanation", launch.figures.explanation).Field("detailed", launch.Detailed());
      if (launch.profile) WriteLinesAndAdvice(json, *launch.profile);
      if (!launch.profile) json.Key("lines").Raw("[]").Key("advice").Raw("[]");
    }
    json.Close();
  }
  return std::move(json.Close().Close().text += "\n");
}

}  // namespace ascsim::timing
