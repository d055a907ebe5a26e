#include "host/options.h"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

namespace ascsim {
namespace {

constexpr uint32_t kMaxUsefulThreads = 48;  // No chip has more cores.

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

[[noreturn]] void Reject(const char* name, const std::string& wanted) {
  throw std::invalid_argument(fmt::format("{}='{}': {}", name, Variable(name), wanted));
}

uint32_t ThreadCount() {
  const std::string text = Variable("ASCSIM_THREADS");
  if (text.empty()) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  }
  uint32_t count = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr != end || count == 0) {
    Reject("ASCSIM_THREADS", "expected a number from 1");
  }
  return count;
}

}  // namespace

Options Options::FromEnvironment() {
  Options options;
  const std::string fast = Variable("ASCSIM_FAST");
  if (!fast.empty() && fast != "0" && fast != "1") Reject("ASCSIM_FAST", "expected 0 or 1");
  options.fast = fast == "1";
  options.threads = std::min(ThreadCount(), kMaxUsefulThreads);
  if (const std::string soc = Variable("ASCSIM_SOC"); !soc.empty()) {
    options.chip = FindChip(soc);
    if (options.chip == nullptr) Reject("ASCSIM_SOC", "expected one of " + ChipNames());
  }
  // The program may change its directory before the report is written.
  if (const std::string report = Variable("ASCSIM_REPORT"); !report.empty()) {
    options.report = std::filesystem::absolute(report);
  }
  options.recording = Variable("ASCSIM_RECORDING");
  try {
    options.policy = Policy(Variable("ASCSIM_CHECKS"));
  } catch (const std::invalid_argument& error) {
    Reject("ASCSIM_CHECKS", error.what());
  }
  return options;
}

}  // namespace ascsim
