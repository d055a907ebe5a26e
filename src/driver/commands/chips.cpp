#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "driver/commands/commands.h"
#include "machine/chip.h"

namespace ascsim {
namespace {

void PrintChips() {
  constexpr const char* kRow = "{:<16}{:<10}{:>6}{:>8}{:>8}{:>8}{:>7}{:>11}\n";
  fmt::print(kRow, "chip", "arch", "cores", "UB KiB", "L2 MiB", "GM GiB", "MHz", "event ids");
  for (const Chip& chip : AllChips()) {
    fmt::print(kRow, chip.name, chip.ArchName(), chip.vector_cores, chip.BytesOf(Memory::kUb) >> 10,
               chip.l2_bytes >> 20, chip.gm_bytes >> 30, chip.clock_mhz,
               chip.architecture->event_ids);
  }
}

void AddChipsCommand(CLI::App& app, const Command& /*trailing*/) {
  app.add_subcommand("chips", "List the chips that --soc accepts")
      ->footer("The first chip is the default. \"cores\" counts those that run a vector kernel.")
      ->callback(PrintChips);
}

const Subcommand kChips(50, AddChipsCommand);

}  // namespace
}  // namespace ascsim
