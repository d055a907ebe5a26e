#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "timing/report/pipes.h"
#include "timing/report/reports.h"
#include "timing/report/wording.h"

namespace ascsim::timing {
namespace {

// These keep the text to a screen or two.
constexpr size_t kDescribedLaunches = 4;
constexpr size_t kShownKernels = 8;
constexpr size_t kShownFlaws = 5;
constexpr size_t kShownLines = 4;
constexpr size_t kNameWidth = 48;
constexpr double kShownShare = 0.01;
constexpr double kShownOfBusiest = 0.1;
constexpr int kBarWidth = 20;

using Launches = std::vector<const ListedLaunch*>;
using Rows = std::vector<std::vector<std::string>>;

std::string Time(double us) { return fmt::format("{:.2f}", us); }

std::string Clipped(const std::string& kernel) {
  constexpr size_t kEnd = 12;  // Instances of a template often differ only there.
  if (kernel.size() <= kNameWidth) return kernel;
  return kernel.substr(0, kNameWidth - kEnd - 3) + "..." + kernel.substr(kernel.size() - kEnd);
}

std::string Rate(const Figures& figures, uint64_t bytes) {
  const double rate = figures.GbPerSecond(bytes);
  return rate < 10 ? fmt::format("{:.2g}", rate) : fmt::format("{:.0f}", rate);
}

// A share is of the time that a core runs, as in the bottleneck's sentence.
std::string DescribeCores(const CoreFigures& cores, CoreKind kind) {
  if (cores.cores == 0) return "";
  const bool is_one = cores.cores == 1;
  std::string text =
      fmt::format("  {} {} {} for {:.2f} us{}:\n", cores.cores, NameOf(kind),
                  is_one ? "core runs" : "cores run", cores.core_us, is_one ? "" : " on average");
  for (const PipeInfo& pipe : kPipes) {
    const double busy = cores.busy_us[IndexOf(pipe.unit)];
    if (!pipe.IsShown(kind, busy)) continue;
    const double share = cores.core_us == 0 ? 0 : busy / cores.core_us;
    const auto filled = static_cast<size_t>(std::lround(share * kBarWidth));
    text += fmt::format("    {:<9} {:.<{}} {:3.0f}% busy {:>10.2f} us\n", pipe.name(),
                        std::string(filled, '#'), kBarWidth, 100 * share, busy);
  }
  return text;
}

std::string DescribeOtherPipes(const LineCost& cost) {
  std::string text;
  for (size_t i = 1; i < cost.pipes.size(); ++i) {
    const PipeCost& pipe = cost.pipes[i];
    if (pipe.busy_us < kShownOfBusiest * cost.busiest().busy_us) break;
    text += fmt::format("{} {:.2f} us {}", i == 1 ? "; also" : ",", pipe.busy_us,
                        kUnitNames[IndexOf(pipe.unit)]);
  }
  return text;
}

std::string DescribeLines(const LaunchProfile& profile) {
  const std::vector<SourceLine>& lines = profile.launch.lines;
  std::string text;
  for (size_t i = 0; i < std::min(kShownLines, profile.lines.size()); ++i) {
    const LineCost& cost = profile.lines[i];
    const PipeCost& busiest = cost.busiest();
    if (busiest.busy_us < kShownShare * profile.TaskUs()) break;
    text += fmt::format(
        "  {:<11} {:>9.2f} us  {:<4}  {}  {}{}{}\n", i == 0 ? "costliest" : "", busiest.busy_us,
        kUnitNames[IndexOf(busiest.unit)], Printable(ShortName(lines[cost.line])), cost.what,
        cost.core == CoreKind::kCube && busiest.unit == Unit::kScalar ? ", on a cube core" : "",
        DescribeOtherPipes(cost));
  }
  if (const std::optional<Stall> stall = profile.LongestStall()) {
    text += fmt::format("  longest wait{:>9.2f} us  {}: {}\n", profile.Us(stall->cycles),
                        Printable(ShortName(lines[stall->line])), Printable(stall->explanation));
  }
  for (const Advice& advice : profile.advice) {
    text += fmt::format("{}:{}: advice: {} [{}]\n  {}\n  expect {:.2f} us, {:.2f} x as fast\n",
                        Printable(lines[advice.line].file), lines[advice.line].line,
                        Printable(advice.message), advice.rule, advice.fix,
                        profile.Us(advice.cycles), profile.outcome.cycles / advice.cycles);
  }
  return text;
}

std::string DescribeLaunch(const Profile& profile, const ListedLaunch& launch) {
  const Figures& figures = launch.figures;
  std::string text =
      fmt::format("\nlaunch {}: {}, {}: {:.2f} us{}\n", launch.number, Printable(figures.kernel),
                  Count(figures.blocks, "block"), figures.task_us,
                  !figures.completed ? " until it failed"
                  : launch.has_error ? ", with an error"
                                     : "");
  text +=
      fmt::format("  start-up    {:.2f} us pass before the last core starts\n", figures.start_us);
  for (const CoreKind kind : {CoreKind::kCube, CoreKind::kVector})
    text += DescribeCores(figures.by_kind[IndexOf(kind)], kind);
  if (const uint64_t bytes = figures.loaded_bytes + figures.stored_bytes; bytes != 0) {
    text +=
        fmt::format("  bandwidth   GM {} GB/s; HBM {} of {:.0f} GB/s; {:.0f}% of reads hit L2\n",
                    Rate(figures, bytes), Rate(figures, figures.hbm_bytes),
                    profile.parameters.hbm_read_gb_per_s, 100 * figures.l2_hit_rate);
  }
  text += fmt::format("  bottleneck  {}\n", figures.explanation);
  if (!figures.unmeasured_note.empty())
    text += fmt::format("  caution     {}\n", figures.unmeasured_note);
  return launch.profile ? text + DescribeLines(*launch.profile) : text;
}

template <typename Wanted>
Launches Slowest(const Profile& profile, size_t most, Wanted wanted) {
  Launches launches;
  for (const ListedLaunch& launch : profile.launches) {
    if (wanted(launch)) launches.push_back(&launch);
  }
  std::stable_sort(launches.begin(), launches.end(), [](const auto* a, const auto* b) {
    return a->figures.task_us > b->figures.task_us;
  });
  launches.resize(std::min(launches.size(), most));
  return launches;
}

std::string KernelTable(const Profile& profile) {
  auto kernels = profile.kernels;
  std::stable_sort(kernels.begin(), kernels.end(), [](const auto& a, const auto& b) {
    return a.second.task_us > b.second.task_us;
  });
  Rows rows = {{"kernel", "launches", "total us", "share", "least us", "most us"}};
  for (size_t i = 0; i < std::min(kernels.size(), kShownKernels); ++i) {
    const auto& [kernel, totals] = kernels[i];
    rows.push_back({Clipped(kernel), std::to_string(totals.launches), Time(totals.task_us),
                    fmt::format("{:.0f}%", 100 * totals.task_us / profile.all.task_us),
                    Time(totals.least_us), Time(totals.most_us),
                    totals.failed == 0 ? "" : fmt::format("{} failed", totals.failed)});
  }
  if (kernels.size() > kShownKernels)
    rows.push_back({fmt::format("and {} more", kernels.size() - kShownKernels)});
  return "\n" + Table(rows, "<>>>>><");
}

std::string LaunchTable(const char* title, const Launches& launches, bool counts_twins) {
  Rows rows = {{"launch", "kernel", "blocks", "us", "bottleneck"}};
  for (const ListedLaunch* launch : launches) {
    const Figures& figures = launch->figures;
    const bool has_twins = counts_twins && launch->later_twins != 0;
    rows.push_back(
        {std::to_string(launch->number), Clipped(figures.kernel), std::to_string(figures.blocks),
         Time(figures.task_us), launch->Failed() ? "failed" : figures.bottleneck,
         has_twins ? fmt::format("and {} more with the same work and time", launch->later_twins)
                   : ""});
  }
  return fmt::format("\n{}:\n{}", title, Table(rows, "><>><<"));
}

std::string DescribeMany(const Profile& profile) {
  const Launches slowest =
      Slowest(profile, kSlowestDetailed, [](const ListedLaunch& each) { return !each.twin; });
  std::string text = KernelTable(profile) + LaunchTable("The slowest launches", slowest, true);
  Launches chosen = Slowest(profile, kChosenDetailed, [](const ListedLaunch& each) {
    return each.chosen && each.Detailed();
  });
  if (chosen.size() <= kDescribedLaunches) {
    std::sort(chosen.begin(), chosen.end(), [](auto* a, auto* b) { return a->number < b->number; });
    for (const ListedLaunch* launch : chosen.empty() ? Launches{slowest.front()} : chosen)
      text += DescribeLaunch(profile, *launch);
    return text;
  }
  const bool are_all = chosen.size() == profile.chosen.value().launches;
  text += LaunchTable(are_all ? "The chosen launches" : "The slowest of the chosen launches",
                      chosen, false);
  text += fmt::format("The slowest follows. Choose up to {} to see each here, or open the page.\n",
                      kDescribedLaunches);
  return text + DescribeLaunch(profile, *chosen.front());
}

std::string DescribeFlaws(const Profile& profile) {
  std::string text;
  size_t shown = 0;
  for (const ListedLaunch& launch : profile.launches) {
    if (!launch.Failed() || shown == kShownFlaws) continue;
    text += fmt::format("{}{}", shown++ == 0 ? "" : ", ", launch.number);
  }
  if (shown != 0) {
    text = fmt::format(
        "Do not trust the time of launch{} {}{}, which failed.\n",
        profile.all.failed == 1 ? "" : "es", text,
        shown == profile.all.failed ? "" : fmt::format(" and {} more", profile.all.failed - shown));
  }
  std::vector<BriefFinding> findings = profile.findings;
  std::stable_partition(findings.begin(), findings.end(), std::mem_fn(&BriefFinding::IsError));
  for (size_t i = 0; i < std::min(findings.size(), kShownFlaws); ++i)
    text += Describe(findings[i]) + "\n";
  if (findings.size() > kShownFlaws) text += "The page lists more findings.\n";
  return text.empty() ? "" : "\n" + text;
}

}  // namespace

std::string TerminalReport(const Profile& profile) {
  std::string text = profile.Disclaimer() + "\n";
  const uint64_t count = profile.all.launches;
  if (count == 0) text += "\nThe program launched no kernel.\n";
  if (count > kDescribedLaunches) {
    text += DescribeMany(profile);
  } else {
    for (const ListedLaunch& launch : profile.launches) text += DescribeLaunch(profile, launch);
  }
  if (count > 1)
    text += fmt::format("\n{} launches: {:.2f} us in all\n", count, profile.all.task_us);
  if (const std::string note = profile.all.UnmeasuredNote(); count > 1 && !note.empty())
    text += note + ".\n";
  if (count > profile.launches.size()) {
    text += fmt::format("The files list {} of them, and their totals cover all.\n",
                        profile.launches.size());
  }
  return text + DescribeFlaws(profile);
}

}  // namespace ascsim::timing
