// Something that would go wrong on the chip.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "ascsim/isa/pipes.h"
#include "ascsim/isa/site.h"
#include "machine/source_lines.h"
#include "machine/task.h"

namespace ascsim {

enum class Rule : uint8_t {
  kOutOfBounds,
  kBufferOverflow,
  kMisaligned,
  kTruncatedCopy,
  kBadParameter,
  kUninitializedRead,
  kUseAfterFree,
  kDoubleFree,
  kLeak,
  kQueueMisuse,
  kPipeRace,
  kCoreRace,
  kHostRace,
  kEventMismatch,
  kDeadlock,
  kHostPointer,
  kNotOnDevice,
  kAssertion,
  kTimeout,
  kStaleState,
  kNonFinite,
};

const char* NameOf(Rule rule);
std::optional<Rule> FindRule(std::string_view name);
std::string RuleNames();

enum class Severity : uint8_t { kError, kWarning };

// When something happened in a launch, in a way that no thread count changes.
struct Moment {
  uint32_t phase = 0;  // See Scheduler.
  uint64_t step = 0;   // Calls that the core has made.
  Task task;

  bool operator<(const Moment& other) const {
    return std::tie(phase, step, task) < std::tie(other.phase, other.step, other.task);
  }
};

inline bool IsSameLine(Site a, Site b) {
  return a.line == b.line &&
         (a.file == b.file || (a.line >= 0 && std::string_view(a.file) == b.file));
}

struct Place {
  Place(Site site, Task actor, Pipe unit, std::string what)
      : file(Resolved(site).file),
        line(Resolved(site).line),
        task(actor),
        pipe(unit),
        note(std::move(what)) {}
  static Place OnHost(Site site, std::string what) {
    return {site, kHost, Pipe::kS, std::move(what)};
  }

  std::string file;
  int line;
  Task task;
  Pipe pipe;
  std::string note;  // What happens here, such as "writes bytes 0..511 of ...".
};

struct Finding {
  Rule rule{};
  std::string message;
  std::string fix;
  std::vector<Place> places;  // The first is where the finding is reported.
  Severity severity = Severity::kError;
  std::string kernel{};
  uint64_t count = 1;
  Moment moment{};
  uint32_t allocation = 0;  // The id of the GM allocation that it stems from, if any.
  // The calls that led to the first place, innermost first: as the core found them, and as lines.
  std::vector<Address> return_addresses{};
  std::vector<Place> stack{};
};

// Thrown inside the runtime when a core cannot go on. It is the kernel's fault, never ascsim's.
struct Fault {
  Finding finding;
};

}  // namespace ascsim
