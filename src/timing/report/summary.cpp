#include "timing/report/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "support/fatal.h"
#include "support/files.h"
#include "timing/report/pipes.h"
#include "timing/report/reports.h"
#include "timing/report/wording.h"

namespace ascsim::timing {
namespace {

using Json = nlohmann::json;

const Json& Member(const Json& object, const char* key, bool (Json::*has_type)() const noexcept) {
  if (!object.is_object() || !object.contains(key) || !(object[key].*has_type)())
    throw std::invalid_argument(fmt::format("\"{}\" is missing or of the wrong type", key));
  return object[key];
}

double Time(const Json& launch, const char* key) {
  const double time = Member(launch, key, &Json::is_number).get<double>();
  if (time < 0) throw std::invalid_argument(fmt::format("\"{}\" is negative", key));
  return time;
}

std::string Text(const Json& object, const char* key) {
  return Member(object, key, &Json::is_string).get<std::string>();
}

uint64_t Number(const Json& object, const char* key) {
  return Member(object, key, &Json::is_number_unsigned).get<uint64_t>();
}

std::array<double, kUnitCount> BusyTimes(const Json& object) {
  std::array<double, kUnitCount> times{};
  for (const PipeInfo& pipe : kPipes) {
    // The first profiles had only the pipes of a vector core.
    if (pipe.on_vector_cores || object.contains(pipe.key))
      times[IndexOf(pipe.unit)] = Time(object, pipe.key);
  }
  return times;
}

Totals ReadTotals(const Json& json) {
  return {Number(json, "launch_count"),
          Number(json, "failed_count"),
          Time(json, "total_us"),
          Time(json, "least_us"),
          Time(json, "most_us"),
          Number(json, "stored_bytes"),
          BusyTimes(json),
          Time(json, "unmeasured_us"),
          Text(json, "bottleneck")};
}

ListedLaunch ReadLaunch(const Json& json, uint64_t position) {
  ListedLaunch launch;
  launch.figures.kernel = Text(json, "kernel");
  launch.figures.blocks = Number(json, "blocks");
  launch.figures.completed = json.value("completed", true);
  launch.figures.task_us = Time(json, "task_us");
  launch.figures.all.busy_us = BusyTimes(json);
  launch.figures.stored_bytes = json.value("stored_bytes", uint64_t{0});
  launch.figures.bottleneck = json.value("bottleneck", "");
  launch.figures.unmeasured_share = json.value("unmeasured_share", 0.0);
  launch.number = json.value("launch", position);
  launch.has_error = !json.value("ok", true);
  return launch;
}

// Where every launch is listed, the list has the last word, since older profiles have no totals.
void SumUp(Summary& summary) {
  std::map<std::string, size_t> indexes;
  for (const ListedLaunch& launch : summary.launches) {
    const auto [known, is_new] = indexes.try_emplace(launch.figures.kernel, indexes.size());
    if (is_new) summary.kernels.emplace_back(known->first, Totals{});
    summary.kernels[known->second].second.Add(launch);
    summary.all.Add(launch);
  }
}

Summary Interpret(const Json& json) {
  Summary summary;
  summary.soc = Text(json, "soc");
  summary.note = json.value("note", "");
  summary.calibrated = json.value("calibrated", true);
  summary.exit_code = json.value("exit_code", 0);
  summary.signal = json.value("signal", "");
  summary.names_instances = json.contains("kernels");
  if (json.contains("clock_mhz")) {
    summary.conditions =
        fmt::format(" at {:g} MHz, L2 {}", Time(json, "clock_mhz"), json.value("l2", "warm"));
  }
  for (const Json& entry : Member(json, "launches", &Json::is_array))
    summary.launches.push_back(ReadLaunch(entry, summary.launches.size() + 1));
  for (const Json& entry : json.value("findings", Json::array())) {
    summary.findings.push_back({Text(entry, "rule"),
                                Text(entry, "severity"),
                                Text(entry, "kernel"),
                                Text(entry, "message"),
                                {Text(entry, "file"), entry.value("line", 0)}});
  }
  if (json.contains("chosen")) summary.chosen = ReadTotals(json["chosen"]);
  if (!json.contains("all") || Number(json["all"], "launch_count") <= summary.launches.size()) {
    SumUp(summary);
    return summary;
  }
  summary.all = ReadTotals(json["all"]);
  for (const Json& entry : Member(json, "kernels", &Json::is_array))
    summary.kernels.emplace_back(Text(entry, "kernel"), ReadTotals(entry));
  return summary;
}

}  // namespace

std::vector<std::string> Summary::Faults() const {
  std::vector<std::string> faults;
  for (const BriefFinding& finding : findings) {
    if (finding.IsError()) faults.push_back(Describe(finding));
  }
  const bool has_errors = !faults.empty();
  const auto first = std::find_if(launches.begin(), launches.end(),
                                  [](const ListedLaunch& launch) { return launch.Failed(); });
  if (first != launches.end()) {
    faults.push_back(
        fmt::format("launch {} ({}) failed{}", first->number, Printable(first->figures.kernel),
                    all.failed > 1 ? fmt::format(", and so did {} more", all.failed - 1) : ""));
  }
  if (exit_code != 0 && !(exit_code == kFindingsExitCode && has_errors))
    faults.push_back(DescribeEnding(exit_code, signal));
  return faults;
}

Summary ReadSummary(std::filesystem::path path) {
  if (is_directory(path)) path /= kSummaryFile;
  const Json json = Json::parse(ReadFile(path), nullptr, false);
  const auto damaged = [&](const char* why) {
    return std::runtime_error(
        fmt::format("{} is damaged, or is not a profile: {}", path.string(), why));
  };
  if (json.is_discarded()) throw damaged("it is not valid JSON");
  try {
    const auto version = Member(json, "version", &Json::is_number_unsigned).get<uint64_t>();
    if (version > kSummaryVersion) {
      throw std::runtime_error(
          fmt::format("{} is from a newer ascsim: it has version {}, and this one reads version {}",
                      path.string(), version, kSummaryVersion));
    }
    if (version != kSummaryVersion) throw damaged("there is no version 0");
    return Interpret(json);
  } catch (const std::invalid_argument& error) {
    throw damaged(error.what());
  } catch (const Json::exception&) {
    throw damaged("a field has the wrong type");
  }
}

}  // namespace ascsim::timing
