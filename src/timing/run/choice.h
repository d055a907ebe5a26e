// The launches that the user has asked for, by number or by kernel.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::timing {

struct LaunchRange {
  uint64_t first;  // Launches are numbered from 1.
  uint64_t last;
};

// Reads a list such as "3,7-9". Throws std::invalid_argument.
std::vector<LaunchRange> ParseLaunchNumbers(std::string_view text);

// "scale" for "scale<float, 3>".
std::string_view TemplateName(std::string_view kernel);

struct Choice {
  std::vector<LaunchRange> launches;
  std::vector<std::string> kernels;  // Names of kernels or templates, which may hold * and ?.

  bool empty() const { return launches.empty() && kernels.empty(); }
  bool Has(uint64_t number, const std::string& kernel) const;
};

}  // namespace ascsim::timing
