// The arguments of add_host.
#pragma once

#include <optional>
#include <string>

#include "custom_ops/add.h"

namespace custom_ops {

struct UsageError : Error {
  using Error::Error;
};

struct CommandLine {
  bool help = false;
  std::string x;
  std::string y;
  std::string z;
  std::optional<DataType> type;
  std::optional<DataType> cast;
  AddOptions options;
};

extern const char kUsage[];

// With no files named, gives those that scripts/gen_data.py writes, and their type.
CommandLine ParseCommandLine(int argc, char** argv);

}  // namespace custom_ops
