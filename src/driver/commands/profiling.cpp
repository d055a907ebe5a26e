#include "driver/commands/profiling.h"

#include <fmt/core.h>
#include <malloc.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdlib>
#include <memory>

#include "driver/compile_options.h"
#include "driver/toolkit.h"
#include "timing/report/reports.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;

timing::ProfileOptions OptionsOf(const Profiling& request) {
  timing::ProfileOptions options;
  const std::string& soc = request.program.soc;
  options.chip = soc.empty() ? &AllChips().front() : &ChipNamed(soc);
  options.clock_mhz = request.clock_mhz;
  options.cold_l2 = request.l2 == "cold";
  options.choice.kernels = request.kernels;
  for (const std::string& list : request.launches) {
    try {
      for (const timing::LaunchRange range : timing::ParseLaunchNumbers(list))
        options.choice.launches.push_back(range);
    } catch (const std::invalid_argument& error) {
      throw UsageError(fmt::format("--launch {}: {}", list, error.what()));
    }
  }
  return options;
}

// Recording and replaying fill and free the same buffers for each launch. If malloc gave them back
// to the system each time, page faults would take as long as all the rest.
void KeepFreedMemory() {
  constexpr int kKeptBytes = 32 << 20;
  for (const char* name : {"MALLOC_TRIM_THRESHOLD_", "MALLOC_MMAP_THRESHOLD_"})
    setenv(name, std::to_string(kKeptBytes).c_str(), 0);
  mallopt(M_TRIM_THRESHOLD, kKeptBytes);
  mallopt(M_MMAP_THRESHOLD, kKeptBytes);
  mallopt(M_TOP_PAD, 1 << 20);
}

}  // namespace

void Profiling::AddTo(CLI::App& command, const std::string& chosen) {
  command.add_option("-o,--output", folder, "The folder for the reports")
      ->required()
      ->type_name("DIR");
  program.AddTo(command);
  command.add_option("--clock-mhz", clock_mhz, "The cores' clock (default: the chip's)")
      ->check(CLI::Range(1, 100'000).description(""))
      ->type_name("N");
  command
      .add_option("--l2", l2,
                  "warm (default): L2 keeps what earlier launches left; cold: it starts empty")
      ->check(CLI::IsMember({"warm", "cold"}))
      ->type_name("");
  command.add_option("--launch", launches, chosen + " these launches, such as 4 or 3,7-9")
      ->type_name("NUMBERS")
      ->allow_extra_args(false);
  command.add_option("--kernel", kernels, chosen + " this kernel's launches; * matches any text")
      ->type_name("NAME")
      ->allow_extra_args(false);
}

void Profiling::Validate() const {
  OptionsOf(*this);
  if (folder.empty()) throw UsageError("-o needs the name of a folder");
}

Prediction Profiling::Run(const Command& command) const {
  const TemporaryDirectory recording;
  program.Export();
  setenv("ASCSIM_RECORDING", fs::absolute(recording.path()).c_str(), 1);
  setenv("ASCSIM_FAST", with_checker ? "0" : "1", 1);
  KeepFreedMemory();
  const Ending ending = program.Run(command);
  if (ending.was_stopped) {
    raise(ending.signal);  // It takes effect once the recording has been removed.
    throw Interruption{ending.signal};
  }
  const fs::path assets = ToolkitRoot() / "share" / "profile";
  timing::ProfileOptions options = OptionsOf(*this);
  options.parameters_file = assets / "parameters.json";
  const auto prediction = std::make_shared<Prediction>();
  // A long run takes minutes, and until they are over Ctrl-C must leave an earlier profile alone.
  RunInterruptibly([=, from = recording.path(), to = folder] {
    timing::Profile profile = timing::Predict(from, options);
    profile.exit_code = ending.status;
    profile.signal = ending.signal;
    *prediction = {ending.status,
                   ending.signal,
                   profile.all.launches != 0,
                   !profile.chosen || profile.chosen->launches != 0,
                   timing::FolderFiles(profile, to, assets),
                   timing::TerminalReport(profile)};
  });
  return std::move(*prediction);
}

}  // namespace ascsim
