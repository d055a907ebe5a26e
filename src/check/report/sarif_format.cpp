// SARIF 2.1.0, which code hosts and editors show beside the source.
#include <fmt/core.h>

#include <cctype>
#include <nlohmann/json.hpp>
#include <set>

#include "check/report/formats.h"
#include "support/text.h"

namespace ascsim {
namespace {

using Json = nlohmann::ordered_json;

std::string UriOf(const std::string& path) {
  std::string uri = path.front() == '/' ? "file://" : "";
  for (const unsigned char c : path) {
    const bool plain = c < 0x80 && (std::isalnum(c) != 0 ||
                                    std::string_view("/-._~").find(c) != std::string_view::npos);
    uri += plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

Json Message(const std::string& text) { return {{"text", ToUtf8(text)}}; }

Json LocationOf(const Place& place) {
  Json location = {
      {"message", Message(ActorOf(place) + (place.note.empty() ? "" : ": " + place.note))}};
  if (place.line > 0 && !place.file.empty()) {
    location["physicalLocation"] = {{"artifactLocation", {{"uri", UriOf(place.file)}}},
                                    {"region", {{"startLine", place.line}}}};
  }
  return location;
}

Json ResultOf(const Finding& finding) {
  Json related = Json::array();
  for (size_t index = 1; index < finding.places.size(); ++index) {
    related.push_back(LocationOf(finding.places[index]));
    related.back()["id"] = index;
  }
  Json frames = Json::array({{{"location", LocationOf(finding.places.front())}}});
  for (const Place& call : finding.stack) frames.push_back({{"location", LocationOf(call)}});
  return {
      {"ruleId", NameOf(finding.rule)},
      {"level", NameOf(finding.severity)},
      {"message", Message(finding.message + (finding.fix.empty() ? "" : "\nfix: " + finding.fix))},
      {"locations", Json::array({LocationOf(finding.places.front())})},
      {"relatedLocations", related},
      {"stacks", Json::array({{{"frames", frames}}})},
      {"occurrenceCount", finding.count},
      {"properties", {{"kernel", finding.kernel}}}};
}

}  // namespace

std::string FormatSarif(const std::vector<Finding>& findings) {
  std::set<Rule> seen;
  Json rules = Json::array();
  Json results = Json::array();
  for (const Finding& finding : findings) {
    if (seen.insert(finding.rule).second) rules.push_back({{"id", NameOf(finding.rule)}});
    results.push_back(ResultOf(finding));
  }
  const Json run = {{"tool", {{"driver", {{"name", "ascsim"}, {"rules", rules}}}}},
                    {"results", results}};
  const Json log = {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                    {"version", "2.1.0"},
                    {"runs", Json::array({run})}};
  return log.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

bool IsReport(const std::string& text) {
  const Json report = Json::parse(text, nullptr, false);
  const Json::json_pointer tool("/runs/0/tool/driver/name");
  if (!report.is_object()) return false;
  if (report.contains(tool)) return report[tool] == "ascsim";
  return report.contains("version") && report["version"].is_number() &&
         report.contains("findings") && report["findings"].is_array();
}

}  // namespace ascsim
