#include "check/report/policy.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

namespace ascsim {
namespace {

// A pattern matches a whole path, or its last components.
bool NamesFile(const std::string& pattern, const std::string& file) {
  const auto normal = [](const std::string& path) {
    return std::filesystem::path(path).lexically_normal();
  };
  std::error_code error;
  return fnmatch(normal(pattern).c_str(), normal(file).c_str(), 0) == 0 ||
         fnmatch(("*/" + normal(pattern).string()).c_str(), normal(file).c_str(), 0) == 0 ||
         std::filesystem::equivalent(pattern, file, error);
}

}  // namespace

Policy::Policy(std::string_view text) {
  while (!text.empty()) {
    const size_t comma = std::min(text.find(','), text.size());
    if (comma != 0) settings_.push_back(Parse(text.substr(0, comma)));
    text.remove_prefix(std::min(comma + 1, text.size()));
  }
}

Policy::Setting Policy::Parse(std::string_view item) {
  const size_t equals = item.find('=');
  if (equals == std::string_view::npos) {
    throw std::invalid_argument(
        fmt::format("'{}' is not of the form RULE=LEVEL or RULE=LEVEL@FILE", item));
  }
  const std::string_view name = item.substr(0, equals);
  const size_t at = std::min(item.find('@', equals), item.size());
  const std::string_view level = item.substr(equals + 1, at - equals - 1);
  Setting setting{FindRule(name), Level::kError,
                  std::string(item.substr(std::min(at + 1, item.size())))};
  if (!setting.rule && name != "all") {
    throw std::invalid_argument(
        fmt::format("'{}' is not a rule; there are all, {}", name, RuleNames()));
  }
  if (level == "off") {
    setting.level = Level::kOff;
  } else if (level == "warning" || level == "warn") {
    setting.level = Level::kWarning;
  } else if (level != "error") {
    throw std::invalid_argument(
        fmt::format("'{}' is not a level; there are off, warning, error", level));
  }
  return setting;
}

bool Policy::Apply(Finding& finding) const {
  const auto last = std::find_if(settings_.rbegin(), settings_.rend(), [&](const Setting& setting) {
    if (setting.rule && *setting.rule != finding.rule) return false;
    return setting.file.empty() ||
           std::any_of(finding.places.begin(), finding.places.end(),
                       [&](const Place& place) { return NamesFile(setting.file, place.file); });
  });
  if (last == settings_.rend()) return true;
  finding.severity = last->level == Level::kError ? Severity::kError : Severity::kWarning;
  return last->level != Level::kOff;
}

}  // namespace ascsim
