// msprof's tables, so that scripts written for them work. What the model lacks is NA. msprof's
// lines end in a column with no name, which here says what the times are, and of which launch.
#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "timing/report/json_writer.h"
#include "timing/report/reports.h"
#include "timing/report/wording.h"

namespace ascsim::timing {
namespace {

constexpr const char* kCubeColumns[] = {"time(us)",
                                        "total_cycles",
                                        "cube_time(us)",
                                        "cube_ratio",
                                        "mte1_time(us)",
                                        "mte1_ratio",
                                        "mte2_time(us)",
                                        "mte2_ratio",
                                        "mte3_time(us)",
                                        "mte3_ratio",
                                        "mte3_active_bw(GB/s)",
                                        "fixpipe_time(us)",
                                        "fixpipe_ratio",
                                        "fixpipe_active_bw(GB/s)",
                                        "icache_miss_rate",
                                        "scalar_time(us)",
                                        "scalar_ratio"};
constexpr const char* kVectorColumns =
    "aiv_time(us),aiv_total_cycles,aiv_vec_time(us),aiv_vec_ratio,aiv_mte2_time(us),aiv_mte2_ratio,"
    "aiv_mte2_active_bw(GB/s),aiv_mte3_time(us),aiv_mte3_ratio,aiv_mte3_active_bw(GB/s),"
    "aiv_icache_miss_rate,aiv_scalar_time(us),aiv_scalar_ratio,";

// Quoted where needed, and never something that a spreadsheet would take for a formula.
std::string TextCell(const std::string& raw) {
  std::string text = Printable(raw);
  if (!text.empty() && std::strchr("=+-@", text.front()) != nullptr) text.insert(0, "'");
  if (text.find_first_of(",\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + "\"";
}

// The cells of the core's own kind.
void AppendCells(std::string& text, const LaunchProfile& profile, const CoreTimes& core,
                 CoreKind kind) {
  const double cycles = core.end - core.begin;
  const auto cell = [&](double number) {
    AppendDecimal(text, number);
    text += ',';
  };
  const auto busy = [&](Unit unit) {
    cell(profile.Us(core.busy[IndexOf(unit)]));
    cell(cycles == 0 ? 0 : core.busy[IndexOf(unit)] / cycles);
  };
  const auto copying = [&](Unit unit) {
    busy(unit);
    const double us = profile.Us(core.busy[IndexOf(unit)]);
    if (us != 0) return cell(static_cast<double>(core.bytes[IndexOf(unit)]) / us / 1000);
    text += "NA,";
  };
  cell(profile.Us(cycles));
  AppendInteger(text, std::llround(cycles));
  text += ',';
  if (kind == CoreKind::kCube) {
    busy(Unit::kCube);
    busy(Unit::kMte1);
    busy(Unit::kLoad);
    copying(Unit::kStore);
    copying(Unit::kFixpipe);
  } else {
    busy(Unit::kVector);
    copying(Unit::kLoad);
    copying(Unit::kStore);
  }
  text += "NA,";
  busy(Unit::kScalar);
}

}  // namespace

std::string OpBasicInfoCsv(const Profile& profile) {
  std::string text =
      "Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Pid,Current Freq,"
      "Rated Freq,\n";
  for (const ListedLaunch& each : profile.launches) {
    const Figures& launch = each.figures;
    const bool has_cubes = launch.by_kind[IndexOf(CoreKind::kCube)].cores != 0;
    const bool mixed = launch.sub_blocks > (has_cubes ? 0 : 1);
    const char* type = mixed ? "mix" : launch.sub_blocks == 0 ? "cube" : "vector";
    text += fmt::format("{},{},{:.4f},{},{},0,NA,{:g},{},predicted for launch {}\n",
                        TextCell(launch.kernel), type, launch.task_us, launch.blocks,
                        mixed ? std::to_string(launch.blocks * launch.sub_blocks) : "NA",
                        launch.clock_mhz, launch.rated_mhz, each.number);
  }
  return text;
}

std::string PipeUtilizationCsv(const Profile& profile) {
  std::string text = "block_id,sub_block_id,";
  std::string no_cube;
  for (const char* column : kCubeColumns) {
    text += fmt::format("aic_{},", column);
    no_cube += "NA,";
  }
  text += fmt::format("{}\n", kVectorColumns);
  std::string no_vector;
  for (const char* letter = kVectorColumns; *letter != '\0'; ++letter)
    no_vector += *letter == ',' ? "NA," : "";
  for (const ListedLaunch& launch : profile.launches) {
    if (!launch.profile) continue;
    const LaunchProfile& each = *launch.profile;
    const std::string ending = fmt::format("predicted for launch {}\n", launch.number);
    const uint32_t sub_blocks = each.launch.sub_blocks;
    const std::vector<CoreTimes>& cores = each.outcome.cores;
    const size_t vectors = each.launch.vector_cores;
    for (size_t core = 0; core < vectors; ++core) {
      text += fmt::format("{},vector{},{}", core / sub_blocks, core % sub_blocks, no_cube);
      AppendCells(text, each, cores[core], CoreKind::kVector);
      text += ending;
    }
    for (size_t core = vectors; core < cores.size(); ++core) {
      text += fmt::format("{},cube0,", core - vectors);
      AppendCells(text, each, cores[core], CoreKind::kCube);
      text.append(no_vector).append(ending);
    }
  }
  return text;
}

}  // namespace ascsim::timing
