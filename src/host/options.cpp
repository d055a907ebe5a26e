#include "host/options.h"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <stdexcept>

namespace ascsim {
namespace {

constexpr uint32_t kMaxUsefulThreads = 72;  // No chip has more cores.

bool ParseSwitch(const std::string& text, bool otherwise) {
  if (!text.empty() && text != "0" && text != "1") throw std::invalid_argument("expected 0 or 1");
  return text.empty() ? otherwise : text == "1";
}

template <typename Number>
Number ParseNumber(const std::string& text, Number least, Number otherwise, const char* wanted) {
  if (text.empty()) return otherwise;
  Number number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (stop != end || error != std::errc() || !std::isfinite(number) || number < least)
    throw std::invalid_argument(wanted);
  return number;
}

}  // namespace

void Options::Set(const std::string& name, const std::string& value) {
  const Options defaults;
  if (name == "fast") {
    fast = ParseSwitch(value, defaults.fast);
  } else if (name == "coarse_math") {
    coarse_math = ParseSwitch(value, defaults.coarse_math);
  } else if (name == "trace_nan") {
    trace_nan = ParseSwitch(value, defaults.trace_nan);
  } else if (name == "print") {
    print = ParseSwitch(value, defaults.print);
  } else if (name == "exit") {
    exit = ParseSwitch(value, defaults.exit);
  } else if (name == "threads") {
    threads = ParseNumber(value, 1U, defaults.threads, "expected a number from 1");
  } else if (name == "timeout") {
    limits.seconds =
        ParseNumber(value, 0.0, defaults.limits.seconds, "expected seconds, or 0 for no limit");
  } else if (name == "soc") {
    chip = FindChip(value);
    if (chip == nullptr && !value.empty())
      throw std::invalid_argument("expected one of " + ChipNames());
  } else if (name == "checks") {
    policy = Policy(value);
  } else if (name == "report") {
    // The program may change its directory before the report is written.
    report = value.empty() ? "" : std::filesystem::absolute(value).string();
  } else if (name == "recording") {
    recording = value;
  } else if (name == "profile_launch") {
    choice.launches = timing::ParseLaunchNumbers(value);
  } else if (name == "profile_kernel") {
    choice.kernels.assign(value.empty() ? 0 : 1, value);
  } else {
    throw std::invalid_argument(fmt::format("there is no option called '{}'", name));
  }
}

uint32_t Options::ThreadCount() const {
  cpu_set_t allowed;
  const uint32_t processors =
      sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  return std::min(threads != 0 ? threads : processors, kMaxUsefulThreads);
}

}  // namespace ascsim
