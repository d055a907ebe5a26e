// The options that every command which builds and runs a program shares.
#pragma once

#include <filesystem>
#include <string>

#include "driver/supervisor.h"

namespace CLI {
class App;
}

namespace ascsim {

struct ProgramOptions {
  Command sources;
  Command definitions;
  Command include_directories;
  Command checks;
  std::string soc;
  std::string arch;
  std::string auto_sync;
  std::string report;
  std::string timeout;
  bool no_dcache_flush = false;
  bool check_pointers = true;
  unsigned threads = 0;
  bool optimise = true;

  void AddTo(CLI::App& command);
  // Compiles the sources, or finds them compiled, and gives the program.
  std::filesystem::path Build() const;
  // The command that starts the program: a built one, a script, or what Build gives.
  Command FindOrBuild() const;
  // Sets the variables that the program reads.
  void Export() const;
  // Runs it, with one report for all its processes. An error in any turns status 0 into 66.
  Ending Run(const Command& program) const;
  // Calls `work`, with one report for all the programs that its child processes run.
  void ShareReport(const std::function<void()>& work) const;
};

}  // namespace ascsim
