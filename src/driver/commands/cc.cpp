#include <fmt/core.h>

#include <algorithm>

#include "driver/commands/commands.h"
#include "driver/compiler.h"

namespace ascsim {
namespace {

constexpr const char* kHelp = R"(Compile and link Ascend C, like a C++ compiler.
Usage: ascsim cc [OPTIONS] FILES

FILES are .asc, .cpp and .c sources, objects and libraries. Options:
  -o FILE                Write the program, library or object here
  -c                     Compile without linking
  -D NAME[=VALUE]        Define a macro
  -I DIR                 Look for headers here
  --soc CHIP             The chip to compile for (default Ascend910B1)
  --npu-arch=ARCH        The same by architecture, such as dav-2201
  --cce-auto-sync=off    Check as if the device compiler added no synchronisation
  --cce-no-dcache-flush  Check as if it did not flush the data cache after a kernel

Other options go to the host compiler, after -O2 -g. ASCSIM_CXX chooses that compiler.

Example:
  ascsim cc add.asc main.cpp -o add && ./add
)";

}  // namespace

void CompileCommand(const Command& arguments) {
  const auto has = [&](const char* flag) {
    return std::count(arguments.begin(), arguments.end(), flag) != 0;
  };
  if (has("--help") || has("-h")) return fmt::print("{}", kHelp);
  if (has("--version")) return fmt::print("ascsim {}\n", ASCSIM_VERSION);
  const CompileOptions options = CompileOptions::Parse(arguments);
  Compiler compiler(options);
  compiler.Prepare();
  compiler.Build(options.output);
}

}  // namespace ascsim
