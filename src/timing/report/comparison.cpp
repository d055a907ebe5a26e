#include "timing/report/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "timing/report/pairing.h"
#include "timing/report/pipes.h"
#include "timing/report/wording.h"

namespace ascsim::timing {
namespace {

constexpr size_t kShownEachWay = 5;
// A smaller change would be printed as 0.0%.
constexpr double kLeastPercent = 0.05;
constexpr size_t kShownFindings = 5;

using LaunchPair = std::pair<const ListedLaunch*, const ListedLaunch*>;

// A to Z, and then AA.
std::string Letter(size_t index) {
  return (index < 26 ? "" : Letter(index / 26 - 1)) + static_cast<char>('A' + index % 26);
}

double Percent(double before, double after) { return 100 * (after / before - 1); }

// A run that went wrong is no speed-up, however short it was.
std::string Change(double before, double after, bool failed) {
  if (failed) return "failed";
  return before == 0 ? "" : fmt::format("{:+.1f}%", Percent(before, after));
}

std::string Row(const std::string& name, double before, double after, const std::string& change) {
  std::string row = fmt::format("  {:<10} {:>12.2f} {:>12.2f} {:>9}", name, before, after, change);
  return row.erase(row.find_last_not_of(' ') + 1) + "\n";
}

double Slowdown(const LaunchPair& pair) {
  const double before = pair.first->figures.task_us;
  return before == 0 ? 0 : Percent(before, pair.second->figures.task_us);
}

std::string NumbersOf(const LaunchPair& pair) {
  const auto [before, after] = pair;
  return before->number == after->number ? std::to_string(before->number)
                                         : fmt::format("{} -> {}", before->number, after->number);
}

std::string Conditions(const Summary& summary) {
  return Printable(summary.soc + summary.conditions) + (summary.calibrated ? "" : ", uncalibrated");
}

// One profile beside the first.
class Duel {
 public:
  Duel(const Summary& before, const Summary& after, std::string letter)
      : before_(before),
        after_(after),
        letter_(std::move(letter)),
        failed_(!before.Faults().empty() || !after.Faults().empty()),
        pairs_(PairUp(before, after)),
        all_{{"all kernels", before.all, {}}, {"all kernels", after.all, {}}, {}} {
    for (KernelPair& pair : pairs_) {
      std::stable_sort(pair.launches.begin(), pair.launches.end(),
                       [](const auto& a, const auto& b) { return Slowdown(a) > Slowdown(b); });
    }
  }

  std::string Rows() const {
    std::string text =
        fmt::format("\n  {:<10} {:>12} {:>12} {:>9}", "", "A (us)", letter_ + " (us)", "change");
    for (const KernelPair& pair : pairs_) text += RowsOf(pair);
    return pairs_.size() == 1 ? text : text + RowsOf(all_);
  }

  // Of the whole run.
  std::string Verdict() const { return ChangeOfSum(all_); }

  std::vector<std::string> Judge(double limit) const {
    std::vector<std::string> failures;
    const auto judge = [&](const std::string& what, double before, double after) {
      if (before == 0 || (after - before) * 100 <= limit * before) return false;
      failures.push_back(fmt::format("{}: {:.1f}% slower in {}, and the limit is {:g}%",
                                     Printable(what), Percent(before, after), letter_, limit));
      return true;
    };
    if (!all_.InBoth()) return {"a profile with no launch cannot be judged"};
    for (const KernelPair& pair : pairs_) {
      const Totals& before = pair.before.totals;
      const Totals& after = pair.after.totals;
      if (before.launches != 0 && before.launches != after.launches) {
        failures.push_back(fmt::format(
            "{}: {} in A and {} in {}, so the work is not the same", Printable(pair.Name()),
            Count(before.launches, "launch", "launches"), after.launches, letter_));
        continue;
      }
      if (judge(pair.Name(), before.task_us, after.task_us)) continue;
      if (!pair.launches.empty()) {
        const LaunchPair& worst = pair.launches.front();
        if (judge(fmt::format("{}, launch {}", pair.Name(), NumbersOf(worst)),
                  worst.first->figures.task_us, worst.second->figures.task_us)) {
          continue;
        }
      }
      // It may come too late in a long run to have been paired.
      judge(pair.Name() + ", its slowest launch", before.most_us, after.most_us);
    }
    if (pairs_.size() != 1) judge(all_.Name(), before_.all.task_us, after_.all.task_us);
    return failures;
  }

 private:
  // Where no launch of either profile failed, a fault could stem from any kernel.
  bool IsSpoilt(const KernelPair& pair) const {
    const bool is_placed = (before_.all.failed != 0 || before_.Faults().empty()) &&
                           (after_.all.failed != 0 || after_.Faults().empty());
    return failed_ && (!is_placed || pair.before.totals.failed + pair.after.totals.failed != 0);
  }

  // Sums over other launches say nothing of speed.
  bool HasSameLaunches(const KernelPair& pair) const {
    const auto same = [](const KernelPair& each) {
      return each.before.totals.launches == each.after.totals.launches;
    };
    return &pair == &all_ ? std::all_of(pairs_.begin(), pairs_.end(), same) : same(pair);
  }

  std::string ChangeOfSum(const KernelPair& pair) const {
    const bool spoilt = IsSpoilt(pair);
    const std::string change =
        Change(pair.before.totals.task_us, pair.after.totals.task_us, spoilt);
    return spoilt || HasSameLaunches(pair) ? change : fmt::format("{:>9} (other launches)", change);
  }

  std::string RowsOf(const KernelPair& pair) const {
    const Totals& before = pair.before.totals;
    const Totals& after = pair.after.totals;
    const bool spoilt = IsSpoilt(pair);
    const bool single = before.launches == 1 && after.launches == 1;
    std::string text = fmt::format("\n{}\n", Printable(pair.Name()));
    if (!single)
      text += fmt::format("  {:<10} {:>12} {:>12}\n", "launches", before.launches, after.launches);
    text += Row("time", before.task_us, after.task_us, ChangeOfSum(pair));
    if (&pair != &all_ && pair.InBoth() && before.launches != after.launches) {
      const double was = before.task_us / static_cast<double>(before.launches);
      const double is = after.task_us / static_cast<double>(after.launches);
      text += Row("mean time", was, is, Change(was, is, spoilt));
    }
    for (const PipeInfo& pipe : kPipes) {
      const double was = before.busy_us[IndexOf(pipe.unit)];
      const double is = after.busy_us[IndexOf(pipe.unit)];
      if (!pipe.IsShown(CoreKind::kVector, was + is)) continue;
      text += Row(fmt::format("{} busy", pipe.name()), was, is,
                  spoilt || !HasSameLaunches(pair) ? "" : Change(was, is, false));
    }
    return single ? text : text + LaunchRows(pair, spoilt);
  }

  // The largest losses and then the largest gains, and the launches that failed.
  static std::string LaunchRows(const KernelPair& pair, bool spoilt) {
    const bool all_spoilt = spoilt && pair.before.totals.failed + pair.after.totals.failed == 0;
    std::vector<LaunchPair> slower, faster, failed;
    for (const LaunchPair& each : pair.launches) {
      if (all_spoilt || each.first->Failed() || each.second->Failed()) {
        failed.push_back(each);
      } else if (std::abs(Slowdown(each)) >= kLeastPercent) {
        (Slowdown(each) > 0 ? slower : faster).push_back(each);
      }
    }
    std::reverse(faster.begin(), faster.end());
    const auto rows = [](const std::vector<LaunchPair>& launches, const char* how,
                         bool has_failed) {
      std::string text;
      for (size_t i = 0; i < std::min(launches.size(), kShownEachWay); ++i) {
        const double was = launches[i].first->figures.task_us;
        const double is = launches[i].second->figures.task_us;
        text += Row("launch " + NumbersOf(launches[i]), was, is, Change(was, is, has_failed));
      }
      if (launches.size() <= kShownEachWay) return text;
      return text + fmt::format("  and {} more that {}\n", launches.size() - kShownEachWay, how);
    };
    std::string text = rows(slower, "slowed down", false) + rows(faster, "sped up", false) +
                       rows(failed, "failed", true);
    const size_t same = pair.launches.size() - slower.size() - faster.size() - failed.size();
    if (same == 0) return text;
    return text + fmt::format("  {} unchanged\n", Count(same, "launch is", "launches are"));
  }

  const Summary& before_;
  const Summary& after_;
  std::string letter_;
  bool failed_;
  std::vector<KernelPair> pairs_;  // Their launches are sorted, worst first.
  KernelPair all_;
};

std::string DescribeConditions(const std::vector<NamedSummary>& profiles) {
  const std::string first = Conditions(profiles.front().summary);
  std::string each;
  bool differ = false;
  for (size_t i = 0; i < profiles.size(); ++i) {
    differ |= Conditions(profiles[i].summary) != first;
    each += fmt::format("{}: {}\n", Letter(i), Conditions(profiles[i].summary));
  }
  if (differ) return "The conditions differ.\n" + each;
  return fmt::format("A {} {}: {}\n", profiles.size() == 2 ? "and" : "to",
                     Letter(profiles.size() - 1), first);
}

std::string DescribeFlaws(const Summary& summary, const std::string& letter) {
  std::vector<std::string> flaws = summary.Faults();
  const bool failed = !flaws.empty();
  for (const BriefFinding& finding : summary.findings) {
    if (!finding.IsError()) flaws.push_back(Describe(finding));
  }
  if (flaws.empty()) return "";
  if (flaws.size() > kShownFindings + 1) {
    flaws[kShownFindings] = fmt::format("and {} more", flaws.size() - kShownFindings);
    flaws.resize(kShownFindings + 1);
  }
  return fmt::format("\n{} {}:\n  {}\n", letter,
                     failed ? "failed, so its times cannot be trusted" : "has warnings",
                     fmt::join(flaws, "\n  "));
}

}  // namespace

Comparison Compare(const std::vector<NamedSummary>& profiles, std::optional<double> max_slowdown) {
  Comparison result{"Times are predictions, not measurements.\n" + DescribeConditions(profiles),
                    {}};
  std::vector<std::vector<std::string>> totals = {
      {"", "profile", "launches", "time (us)", "change"}};
  std::string flaws;
  for (size_t i = 0; i < profiles.size(); ++i) {
    const Summary& summary = profiles[i].summary;
    const std::vector<std::string> faults = summary.Faults();
    flaws += DescribeFlaws(summary, Letter(i));
    if (const std::string note = summary.all.UnmeasuredNote(); !note.empty())
      flaws += fmt::format("\nIn {}, {}.\n", Letter(i), note);
    totals.push_back({Letter(i), profiles[i].name, std::to_string(summary.all.launches),
                      fmt::format("{:.2f}", summary.all.task_us), faults.empty() ? "" : "failed"});
    if (max_slowdown && !faults.empty()) {
      result.failures.push_back(
          fmt::format("{} failed, so its time means nothing: {}", Letter(i), faults.front()));
    }
    if (i == 0) continue;
    const Duel duel(profiles.front().summary, summary, Letter(i));
    result.table += duel.Rows();
    totals.back().back() = duel.Verdict();
    if (!max_slowdown) continue;
    for (std::string& failure : duel.Judge(*max_slowdown))
      result.failures.push_back(std::move(failure));
  }
  if (profiles.size() > 2) result.table += "\n" + Table(totals, "<<>>>");
  result.table += flaws;
  return result;
}

}  // namespace ascsim::timing
