// What `profile` and `tune` share: their options, and profiling one program.
#pragma once

#include "driver/commands/program_options.h"
#include "support/files.h"

namespace ascsim {

struct Prediction {
  int status = 0;  // The program's.
  int signal = 0;  // That ended it, if one did.
  bool has_launches = false;
  bool has_chosen = false;
  FileSet files;
  std::string text;
};

struct Profiling {
  ProgramOptions program;
  std::string folder;
  std::string l2 = "warm";
  unsigned clock_mhz = 0;
  bool with_checker = false;
  Command launches;
  Command kernels;

  // `chosen` says what becomes of the launches that --launch and --kernel choose.
  void AddTo(CLI::App& command, const std::string& chosen);
  // Throws UsageError.
  void Validate() const;
  // Runs the program, and makes the files of its profile without writing them.
  Prediction Run(const Command& command) const;
};

}  // namespace ascsim
