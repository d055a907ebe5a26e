#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "timing/report/reports.h"

namespace ascsim::timing {
namespace {

constexpr size_t kShownLines = 4;
constexpr double kShownShare = 0.01;
constexpr int kBarWidth = 20;

std::string PlaceOf(const LaunchProfile& profile, uint32_t index) {
  const SourceLine& line = profile.launch.lines[index];
  return Printable(fmt::format("{}:{}", line.file, line.line));
}

std::string Rate(const LaunchProfile& profile, uint64_t bytes) {
  const double rate = profile.GbPerSecond(bytes);
  return rate < 10 ? fmt::format("{:.2g}", rate) : fmt::format("{:.0f}", rate);
}

std::string DescribeLaunch(const LaunchProfile& profile, size_t index) {
  const RecordedLaunch& launch = profile.launch;
  std::string text =
      fmt::format("\nlaunch {}: {}, {} block{}: {:.2f} us{}\n", index + 1, Printable(launch.kernel),
                  launch.blocks, launch.blocks == 1 ? "" : "s", profile.TaskUs(),
                  launch.completed ? "" : " until it failed");
  for (const Unit unit : {Unit::kLoad, Unit::kVector, Unit::kStore, Unit::kScalar}) {
    const double share = profile.BusyUs(unit) / profile.TaskUs();
    const auto filled = static_cast<size_t>(std::lround(share * kBarWidth));
    text += fmt::format("  {:<11} {:.<{}} {:3.0f}% busy {:>10.2f} us\n", kUnitNames[IndexOf(unit)],
                        std::string(filled, '#'), kBarWidth, 100 * share, profile.BusyUs(unit));
  }
  text += fmt::format("  start-up    {:.2f} us pass before the last core starts\n",
                      profile.Us(profile.outcome.cores.back().begin));
  if (profile.GmBytes() != 0) {
    text +=
        fmt::format("  bandwidth   GM {} GB/s; HBM {} of {:.0f} GB/s; {:.0f}% of reads hit L2\n",
                    Rate(profile, profile.GmBytes()), Rate(profile, profile.HbmBytes()),
                    profile.parameters.hbm_read_gb_per_s, 100 * profile.L2HitRate());
  }
  text += fmt::format("  bottleneck  {}\n", profile.Bottleneck().second);
  for (size_t i = 0; i < std::min(kShownLines, profile.lines.size()); ++i) {
    const LineCost& cost = profile.lines[i];
    if (cost.busy_us < kShownShare * profile.TaskUs()) break;
    text += fmt::format("  {:<11} {:>9.2f} us  {:<4}  {}  {}\n", i == 0 ? "costliest" : "",
                        cost.busy_us, kUnitNames[IndexOf(cost.unit)],
                        Printable(ShortName(launch.lines[cost.line])), cost.what);
  }
  for (const Advice& advice : profile.advice) {
    text += fmt::format("{}: advice: {} [{}]\n  {}\n  expect {:.2f} us, {:.2f} x as fast\n",
                        PlaceOf(profile, advice.line), advice.message, advice.rule, advice.fix,
                        profile.Us(advice.cycles), profile.outcome.cycles / advice.cycles);
  }
  return text;
}

}  // namespace

std::string Printable(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return text;
}

std::string TerminalReport(const Profile& profile) {
  std::string text = profile.Disclaimer() + "\n";
  std::map<size_t, std::vector<double>> repeated;
  double total = 0;
  for (size_t i = 0; i < profile.launches.size(); ++i) {
    const LaunchProfile& launch = profile.launches[i];
    total += launch.TaskUs();
    if (launch.repetition < kDetailedRepetitions) {
      text += DescribeLaunch(launch, i);
    } else {
      repeated[launch.first_alike].push_back(launch.TaskUs());
    }
  }
  if (profile.launches.size() != 1) text += "\n";
  for (const auto& [first, times] : repeated) {
    const auto [least, most] = std::minmax_element(times.begin(), times.end());
    text += fmt::format("{} more like launch {}: {:.2f} to {:.2f} us\n", times.size(), first + 1,
                        *least, *most);
  }
  if (profile.launches.empty()) text += "The program launched no kernel.\n";
  if (profile.launches.size() > 1)
    text += fmt::format("{} launches: {:.2f} us in all\n", profile.launches.size(), total);
  return text;
}

}  // namespace ascsim::timing
