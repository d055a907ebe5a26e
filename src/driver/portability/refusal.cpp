#include "driver/portability/refusal.h"

#include <fmt/core.h>

#include "driver/process.h"

namespace ascsim {

std::string Describe(const Refusal& refusal) {
  return fmt::format("{}:{}: warning: {} [not-on-device]\n  fix: {}\n", refusal.file, refusal.line,
                     refusal.message, refusal.fix);
}

std::string SourceThatReports(const std::vector<Refusal>& refusals) {
  // src/host/refusals.cpp defines it.
  std::string source =
      "extern \"C\" __attribute__((visibility(\"default\"))) void ascsim_note_refusal(\n"
      "    const char*, int, int, bool, const char*, const char*, const char*);\n"
      "__attribute__((constructor)) static void AscsimNoteRefusals() {\n";
  for (const Refusal& each : refusals) {
    source += fmt::format("  ascsim_note_refusal({}, {}, {}, {}, {}, {}, {});\n",
                          Literal(each.file), each.line, each.guard_line, each.on_host,
                          Literal(each.kernel), Literal(each.message), Literal(each.fix));
  }
  return source + "}\n";
}

}  // namespace ascsim
