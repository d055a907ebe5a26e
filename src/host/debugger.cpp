// What share/gdb/ascsim_gdb.py looks for in a program. The runtime may have no debug information,
// so all of it is plain exported symbols.
#include <fmt/format.h>

#include <cstddef>
#include <cstdlib>
#include <mutex>
#include <set>

#include "check/report/formats.h"
#include "host/device.h"
#include "machine/core.h"
#include "machine/debugger.h"

extern "C" {
// The text of the error that the program has stopped at.
ASCSIM_EXPORT const char* ascsim_debugger_error = nullptr;
// JSON: where a core keeps the state of its queues.
ASCSIM_EXPORT const char* ascsim_debugger_layout = nullptr;
// The debugger breaks here.
[[gnu::noinline]] ASCSIM_EXPORT void ascsim_debugger_stop() { asm volatile("" ::: "memory"); }
}

namespace ascsim {
namespace {

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"  // Core has virtual functions.
std::string LayoutAsJson() {
  using Queue = QueueSlot;
  using Buffer = BufferSlot;
  return fmt::format(R"({{"slots": {}, "queues": {}, "buffers": {},)"
                     R"( "queue": {{"bytes": {}, "id": {}, "buffer_count": {}, "buffers": {},)"
                     R"( "enqueued": {}, "dequeued": {}}},)"
                     R"( "buffer": {{"bytes": {}, "size": {}, "ticket": {}, "free_bit": {}}}}})",
                     kQueueTableSlots, offsetof(Core, buffers.tables.queues),
                     offsetof(Core, buffers.tables.buffers), sizeof(Queue), offsetof(Queue, id),
                     offsetof(Queue, buffer_count), offsetof(Queue, buffers),
                     offsetof(Queue, enqueued), offsetof(Queue, dequeued), sizeof(Buffer),
                     offsetof(Buffer, bytes), offsetof(Buffer, ticket), Buffer::kFree);
}
#pragma GCC diagnostic pop

// Every block makes the same mistake, and the reporter then gets it once more, so an error stops
// the program only the first time.
void StopAtNewError(const Finding& made) {
  static std::mutex mutex;
  static auto& known = *new std::set<std::pair<Rule, std::set<std::pair<std::string, int>>>>;
  Finding finding = made;
  if (!Device::Get().options().policy.Apply(finding) || finding.severity != Severity::kError)
    return;
  std::set<std::pair<std::string, int>> lines;
  for (const Place& place : finding.places) lines.emplace(place.file, place.line);
  const std::lock_guard lock(mutex);
  if (lines.empty() || !known.emplace(finding.rule, lines).second) return;
  const std::string text = FormatText(finding, false);
  ascsim_debugger_error = text.c_str();
  ascsim_debugger_stop();
  ascsim_debugger_error = nullptr;
}

[[gnu::constructor]] void AttachDebugger() {
  const char* wanted = std::getenv("ASCSIM_DEBUGGER");
  if (wanted == nullptr || std::string_view(wanted) != "1") return;
  static const auto& layout = *new std::string(LayoutAsJson());
  ascsim_debugger_layout = layout.c_str();
  debugger = StopAtNewError;
}

}  // namespace
}  // namespace ascsim
