#include <nlohmann/json.hpp>

#include "check/report/formats.h"
#include "support/text.h"

namespace ascsim {

std::string FormatJson(const std::vector<Finding>& findings) {
  using Json = nlohmann::ordered_json;
  Json list = Json::array();
  for (const Finding& finding : findings) {
    Json sites = Json::array();
    for (const Place& place : finding.places) {
      sites.push_back({{"file", place.file},
                       {"line", place.line},
                       {"block", place.task.block},
                       {"core", place.task == kHost ? "host" : NameOf(place.task.kind)},
                       {"pipe", place.task == kHost ? "host" : NameOf(place.pipe)},
                       {"note", place.note}});
    }
    Json stack = Json::array();
    for (const Place& call : finding.stack)
      stack.push_back({{"file", call.file}, {"line", call.line}});
    list.push_back({{"rule", NameOf(finding.rule)},
                    {"severity", NameOf(finding.severity)},
                    {"message", ToUtf8(finding.message)},
                    {"kernel", finding.kernel},
                    {"count", finding.count},
                    {"sites", sites},
                    {"stack", stack},
                    {"fix", finding.fix}});
  }
  const Json report = {{"version", 1}, {"findings", list}};
  // File names need not be UTF-8.
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace ascsim
