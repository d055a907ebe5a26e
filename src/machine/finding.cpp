#include "machine/finding.h"

#include <fmt/format.h>

#include <iterator>

namespace ascsim {
namespace {

constexpr const char* kRuleNames[] = {
    "out-of-bounds",      "buffer-overflow", "misaligned",  "truncated-copy", "bad-parameter",
    "uninitialized-read", "use-after-free",  "double-free", "leak",           "queue-misuse",
    "pipe-race",          "core-race",       "host-race",   "event-mismatch", "deadlock",
    "host-pointer",       "not-on-device",   "assertion",   "timeout",        "stale-state",
    "non-finite",
};
static_assert(std::size(kRuleNames) == static_cast<size_t>(Rule::kNonFinite) + 1);

}  // namespace

const char* NameOf(Rule rule) { return kRuleNames[static_cast<int>(rule)]; }

std::optional<Rule> FindRule(std::string_view name) {
  for (size_t i = 0; i < std::size(kRuleNames); ++i) {
    if (name == kRuleNames[i]) return static_cast<Rule>(i);
  }
  return std::nullopt;
}

std::string RuleNames() { return fmt::format("{}", fmt::join(kRuleNames, ", ")); }

}  // namespace ascsim
