// A subcommand is one file in this folder, which defines a Subcommand.
#pragma once

#include <map>

#include "driver/process.h"

namespace CLI {
class App;
}

namespace ascsim {

struct Subcommand {
  // Adds it to the application. `trailing` holds the arguments after "--". The callback fails by
  // throwing: UsageError exits 2, CLI::RuntimeError its own code, and anything else 1.
  using Adder = void (*)(CLI::App& app, const Command& trailing);

  // `rank` is its place in the help.
  Subcommand(int rank, Adder add) { All().emplace(rank, add); }

  static std::multimap<int, Adder>& All() {
    static std::multimap<int, Adder> all;
    return all;
  }
};

// `cc` takes a compiler's flags, which no option parser should see.
void CompileCommand(const Command& arguments);

}  // namespace ascsim
