// msprof's tables, so that scripts written for them work. What the model lacks is NA. msprof's
// lines end in a column with no name, which here says what the times are.
#include <fmt/core.h>

#include <cstring>

#include "timing/report/reports.h"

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
std::string CellsOf(const LaunchProfile& profile, const CoreTimes& core, CoreKind kind) {
  const double cycles = core.end - core.begin;
  const auto busy = [&](Unit unit) {
    const double own = core.busy[IndexOf(unit)];
    return fmt::format("{:.4f},{:.4f},", profile.Us(own), cycles == 0 ? 0 : own / cycles);
  };
  const auto copying = [&](Unit unit) {
    const double us = profile.Us(core.busy[IndexOf(unit)]);
    const auto bytes = static_cast<double>(core.bytes[IndexOf(unit)]);
    return busy(unit) + (us == 0 ? "NA," : fmt::format("{:.2f},", bytes / us / 1000));
  };
  if (kind == CoreKind::kCube) {
    return fmt::format("{:.4f},{:.0f},NA,NA,NA,NA,{}{}NA,NA,NA,NA,{}", profile.Us(cycles), cycles,
                       busy(Unit::kLoad), copying(Unit::kStore), busy(Unit::kScalar));
  }
  return fmt::format("{:.4f},{:.0f},{}{}{}NA,{}", profile.Us(cycles), cycles, busy(Unit::kVector),
                     copying(Unit::kLoad), copying(Unit::kStore), busy(Unit::kScalar));
}

}  // namespace

std::string OpBasicInfoCsv(const Profile& profile) {
  std::string text =
      "Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Pid,Current Freq,"
      "Rated Freq,\n";
  for (const LaunchProfile& each : profile.launches) {
    const RecordedLaunch& launch = each.launch;
    const bool mixed = launch.sub_blocks > (launch.cube_cores == 0 ? 1 : 0);
    text += fmt::format("{},{},{:.4f},{},{},0,NA,{:g},{},predicted\n", TextCell(launch.kernel),
                        mixed                    ? "mix"
                        : launch.sub_blocks == 0 ? "cube"
                                                 : "vector",
                        each.TaskUs(), launch.blocks,
                        mixed ? std::to_string(launch.blocks * launch.sub_blocks) : "NA",
                        each.parameters.clock_mhz, launch.chip->clock_mhz);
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
  for (const LaunchProfile& each : profile.launches) {
    if (each.repetition >= kDetailedRepetitions) continue;
    const uint32_t sub_blocks = each.launch.sub_blocks;
    const std::vector<CoreTimes>& cores = each.outcome.cores;
    const size_t vectors = cores.size() - each.launch.cube_cores;
    for (size_t core = 0; core < vectors; ++core) {
      text += fmt::format("{},vector{},{}{}predicted\n", core / sub_blocks, core % sub_blocks,
                          no_cube, CellsOf(each, cores[core], CoreKind::kVector));
    }
    for (size_t core = vectors; core < cores.size(); ++core) {
      text += fmt::format("{},cube0,{}{}predicted\n", core - vectors,
                          CellsOf(each, cores[core], CoreKind::kCube), no_vector);
    }
  }
  return text;
}

}  // namespace ascsim::timing
