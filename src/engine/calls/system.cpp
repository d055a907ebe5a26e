// The entry points of ascsim/abi/system.h.
#include <fmt/core.h>

#include <cstdlib>

#include "ascsim/abi/system.h"
#include "engine/calls/print.h"
#include "engine/on_core.h"

namespace ascsim {
namespace {

std::string FailureMessage(const char* condition, std::string detail) {
  if (condition == nullptr) return "the kernel calls Trap";
  detail.erase(detail.find_last_not_of('\n') + 1);
  return fmt::format("assertion `{}' failed{}{}", condition, detail.empty() ? "" : ": ", detail);
}

}  // namespace

uintptr_t& SystemWorkspace() {
  return OnCore([](Engine& engine) -> uintptr_t& { return engine.buffers.system_workspace; });
}

int64_t ReadCycleCounter() {
  return OnCore([](Engine& engine) {
    engine.Step(engine.runner.site());
    engine.runner.NoteProgress();  // A loop may be waiting for the time to pass.
    return static_cast<int64_t>(engine.moment().step);
  });
}

void FailFormatted(const char* condition, Site site, const char* format,
                   const PrintArgument* arguments, size_t count) {
  const auto message = [&] {
    return FailureMessage(condition, Format(format, arguments, arguments + count));
  };
  if (Core::Current() != nullptr) {
    OnCore([&](Engine& engine) {
      throw Fault{{Rule::kAssertion, message(), "", {engine.Here(site, Pipe::kS, "stops")}}};
    });
  }
  fmt::print(stderr, "{}:{}: {}\n", site.file, site.line, message());
  std::abort();
}

}  // namespace ascsim
