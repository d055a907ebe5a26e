#include "timing/report/summary.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "support/files.h"
#include "timing/report/reports.h"

namespace ascsim::timing {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kBusyKeys[kUnitCount] = {"scalar_us", "vector_us", "mte2_us",   "mte3_us",
                                               "mte1_us",   "cube_us",   "fixpipe_us"};
constexpr size_t kListedLines = 200;

double Rounded(double value) { return std::round(value * 1e4) / 1e4; }

std::string Dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void AddRoofline(const LaunchProfile& profile, Json& json) {
  const Arithmetic vector = profile.ArithmeticOf(Unit::kVector);
  json["vector_operations"] = vector.operations;
  json["vector_limit_gop_per_s"] = Rounded(vector.limit_gop_per_s);
}

void AddDetails(const LaunchProfile& profile, Json& json) {
  const auto place = [&](uint32_t index) {
    Json entry;
    entry["file"] = profile.launch.lines[index].file;
    entry["line"] = profile.launch.lines[index].line;
    return entry;
  };
  json["lines"] = Json::array();
  for (const LineCost& cost : profile.lines) {
    if (json["lines"].size() == kListedLines) break;
    Json& entry = json["lines"].emplace_back(place(cost.line));
    entry["pipe"] = kUnitNames[IndexOf(cost.unit)];
    entry["what"] = cost.what;
    entry["calls"] = cost.calls;
    entry["busy_us"] = Rounded(cost.busy_us);
    entry["waiting_us"] = Rounded(cost.waiting_us);
  }
  json["advice"] = Json::array();
  for (const Advice& advice : profile.advice) {
    Json& entry = json["advice"].emplace_back(place(advice.line));
    entry["rule"] = advice.rule;
    entry["message"] = advice.message;
    entry["fix"] = advice.fix;
    entry["expected_us"] = Rounded(profile.Us(advice.cycles));
    entry["gain"] = Rounded(profile.outcome.cycles / advice.cycles);
  }
}

Json Describe(const LaunchProfile& profile) {
  Json json;
  json["kernel"] = profile.launch.kernel;
  json["blocks"] = profile.launch.blocks;
  json["task_us"] = Rounded(profile.TaskUs());
  for (const Unit unit : {Unit::kVector, Unit::kScalar, Unit::kLoad, Unit::kStore, Unit::kCube,
                          Unit::kMte1, Unit::kFixpipe})
    json[kBusyKeys[IndexOf(unit)]] = Rounded(profile.BusyUs(unit));
  json["core_us"] = Rounded(profile.CoreUs());
  json["cores"] = profile.outcome.cores.size();
  json["completed"] = profile.launch.completed;
  json["loaded_bytes"] = profile.outcome.traffic.loaded_bytes;
  json["stored_bytes"] = profile.outcome.traffic.stored_bytes;
  json["hbm_bytes"] = profile.HbmBytes();
  json["l2_hit_rate"] = Rounded(profile.L2HitRate());
  AddRoofline(profile, json);
  const auto [bottleneck, explanation] = profile.Bottleneck();
  json["bottleneck"] = bottleneck;
  if (profile.repetition >= kDetailedRepetitions) {
    json["like_launch"] = profile.first_alike;
    return json;
  }
  json["explanation"] = explanation;
  AddDetails(profile, json);
  return json;
}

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

Summary Interpret(const Json& json) {
  Summary summary{Member(json, "soc", &Json::is_string).get<std::string>(),
                  "",
                  json.value("calibrated", true),
                  {}};
  if (json.contains("clock_mhz")) {
    summary.conditions =
        fmt::format(" at {:g} MHz, L2 {}", Time(json, "clock_mhz"), json.value("l2", "warm"));
  }
  for (const Json& entry : Member(json, "launches", &Json::is_array)) {
    Summary::Launch& launch = summary.launches.emplace_back();
    launch.kernel = Member(entry, "kernel", &Json::is_string).get<std::string>();
    launch.blocks = Member(entry, "blocks", &Json::is_number_unsigned).get<uint64_t>();
    launch.completed = entry.value("completed", true);
    launch.task_us = Time(entry, "task_us");
    for (const Unit unit : UnitsOf(CoreKind::kVector))
      launch.busy_us[IndexOf(unit)] = Time(entry, kBusyKeys[IndexOf(unit)]);
  }
  return summary;
}

}  // namespace

std::string ScriptSafe(const std::string& json) {
  std::string safe;
  size_t from = 0;
  for (size_t at = 0; (at = json.find('<', from)) != std::string::npos; from = at + 1)
    safe.append(json, from, at - from).append("\\u003c");
  return safe.append(json, from);
}

std::string JsonString(std::string_view text) { return ScriptSafe(Dump(text)); }

std::string SummaryJson(const Profile& profile) {
  Json json;
  json["version"] = kSummaryVersion;
  json["soc"] = profile.chip->name;
  json["note"] = profile.Disclaimer();
  json["calibrated"] = profile.parameters.calibrated;
  json["clock_mhz"] = profile.parameters.clock_mhz;
  json["l2"] = profile.cold_l2 ? "cold" : "warm";
  json["hbm_limit_gb_per_s"] = Rounded(profile.parameters.hbm_read_gb_per_s);
  json["l2_limit_gb_per_s"] = Rounded(profile.parameters.l2_gb_per_s);
  Json& launches = json["launches"] = Json::array();
  for (const LaunchProfile& launch : profile.launches) launches.push_back(Describe(launch));
  return Dump(json, 1) + "\n";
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
