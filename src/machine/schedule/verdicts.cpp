#include "machine/schedule/verdicts.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>

namespace ascsim {
namespace {

// Cores of one kind that are on the same line.
struct Group {
  Whereabouts first;
  std::vector<int32_t> blocks;
};

std::vector<Group> GroupByLine(const std::vector<Whereabouts>& cores) {
  std::vector<Group> groups;
  for (const Whereabouts& core : cores) {
    auto group = std::find_if(groups.begin(), groups.end(), [&](const Group& each) {
      return IsSameLine(each.first.site, core.site) && each.first.task.kind == core.task.kind;
    });
    if (group == groups.end()) group = groups.insert(group, {core, {}});
    group->blocks.push_back(core.task.block);
  }
  return groups;
}

// "blocks 0-3, 7"
std::string ListBlocks(CoreKind kind, std::vector<int32_t> blocks) {
  std::sort(blocks.begin(), blocks.end());
  std::vector<std::string> runs;
  for (size_t first = 0, last = 0; first < blocks.size(); first = ++last) {
    while (last + 1 < blocks.size() && blocks[last + 1] == blocks[last] + 1) ++last;
    runs.push_back(first == last ? std::to_string(blocks[first])
                                 : fmt::format("{}-{}", blocks[first], blocks[last]));
  }
  return fmt::format("{}{} {}", BlockWord(kind), blocks.size() > 1 ? "s" : "",
                     fmt::join(runs, ", "));
}

std::vector<Place> PlacesOf(const std::vector<Whereabouts>& cores) {
  std::vector<Place> places;
  for (const auto& [first, blocks] : GroupByLine(cores)) {
    std::string note = first.note;
    if (blocks.size() > 1) {
      note += fmt::format("; so {} {}", blocks.size() > 2 ? "do" : "does",
                          ListBlocks(first.task.kind, {blocks.begin() + 1, blocks.end()}));
    }
    places.emplace_back(first.site, first.task, Pipe::kS, note);
  }
  return places;
}

}  // namespace

Finding ExplainDeadlock(const Launch& launch, const std::vector<Core*>& cores) {
  std::vector<Whereabouts> looping;
  std::vector<Whereabouts> waiting;
  const char* call = nullptr;
  bool polls = false;
  for (Core* core : cores) {
    Runner& runner = core->runner;
    if (const Condition* blocker = runner.Blocker()) {
      if (waiting.empty()) call = blocker->Call();
      waiting.push_back({core->task(), runner.site(), blocker->Describe()});
    } else if (runner.last_read().line != 0) {
      polls = true;
      looping.push_back(
          {core->task(), Resolved(runner.last_read()), "polls GM that no core will change"});
    } else {
      looping.push_back({core->task(), runner.site(), "repeats this with nothing changed"});
    }
  }
  Finding finding{Rule::kDeadlock, "", "", {}};
  if (looping.empty()) {
    finding.message = fmt::format("{} never ends", call);
    finding.fix = "every core must make the matching call equally often, idle cores too";
  } else if (polls) {
    finding.message = "a polling loop never ends";
    finding.fix = "make sure that another core writes the value which this loop waits for";
  } else {
    finding.message = "a loop never ends";
    finding.fix = "check its condition; to wait for a flag, read it from GM again in every turn";
  }
  if (launch.blocks > launch.placement.blocks_at_once() && (polls || looping.empty())) {
    finding.fix =
        fmt::format("launch at most {} blocks: later ones start only when earlier ones end",
                    launch.placement.blocks_at_once());
  }
  // A core that loops is the likelier cause.
  looping.insert(looping.end(), waiting.begin(), waiting.end());
  finding.places = PlacesOf(looping);
  finding.count = cores.size();
  finding.moment = cores.front()->moment();
  return finding;
}

Finding ExplainStop(const Launch& launch, const std::vector<Whereabouts>& cores, const Stop& stop) {
  Finding finding{Rule::kTimeout, "", "", PlacesOf(cores)};
  finding.places.push_back(Place::OnHost(launch.site, "launches it"));
  finding.moment.phase = UINT32_MAX;
  finding.fix = "check the conditions of the loops around these lines; ";
  if (stop.reason == Stop::Reason::kTimeLimit) {
    finding.message =
        fmt::format("the launch has not ended within its time limit of {:g} s", stop.seconds);
    finding.fix += "if the kernel needs longer, raise --timeout or ASCSIM_TIMEOUT";
  } else {
    const std::string cause = stop.reason == Stop::Reason::kMemory
                                  ? "when its record had filled half of the host's memory"
                              : stop.signal == SIGINT
                                  ? "by Ctrl-C"
                                  : fmt::format("by SIG{}", sigabbrev_np(stop.signal));
    finding.message = fmt::format("the launch was stopped after {:g} s, {}", stop.seconds, cause);
    finding.fix += "if the kernel is only long, run it with --fast or on less data";
  }
  return finding;
}

std::string DescribeLongLaunch(const Launch& launch, const std::vector<Whereabouts>& cores,
                               double seconds, double limit) {
  std::string text = fmt::format(
      "ascsim: note: kernel {} has run for {:g} s{}. Its cores' last calls:\n", launch.kernel.name,
      seconds, limit != 0 ? fmt::format(", and will be stopped at {:g} s", limit) : "");
  for (const auto& [first, blocks] : GroupByLine(cores)) {
    text += fmt::format("  {}:{}: {}\n", first.site.file, first.site.line,
                        ListBlocks(first.task.kind, blocks));
  }
  return text;
}

}  // namespace ascsim
