#include "timing/run/choice.h"

#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace ascsim::timing {
namespace {

// 0 for anything but a number.
uint64_t Number(std::string_view text) {
  uint64_t number = 0;
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, number).ptr == end ? number : 0;
}

}  // namespace

std::vector<LaunchRange> ParseLaunchNumbers(std::string_view text) {
  std::vector<LaunchRange> ranges;
  for (size_t at = 0; !text.empty() && at <= text.size();) {
    const std::string_view item = text.substr(at, text.find(',', at) - at);
    const size_t dash = item.find('-');
    const uint64_t first = Number(item.substr(0, dash));
    const uint64_t last = dash == std::string_view::npos ? first : Number(item.substr(dash + 1));
    if (first == 0 || last < first)
      throw std::invalid_argument("expected launch numbers from 1, such as 4 or 3,7-9");
    ranges.push_back({first, last});
    at += item.size() + 1;
  }
  return ranges;
}

std::string_view TemplateName(std::string_view kernel) {
  return kernel.substr(0, kernel.find('<'));
}

bool Choice::Has(uint64_t number, const std::string& kernel) const {
  const auto holds = [&](LaunchRange range) {
    return range.first <= number && number <= range.last;
  };
  const auto names = [&](const std::string& pattern) {
    return pattern == kernel || fnmatch(pattern.c_str(), kernel.c_str(), 0) == 0 ||
           fnmatch(pattern.c_str(), std::string(TemplateName(kernel)).c_str(), 0) == 0;
  };
  return std::any_of(launches.begin(), launches.end(), holds) ||
         std::any_of(kernels.begin(), kernels.end(), names);
}

}  // namespace ascsim::timing
