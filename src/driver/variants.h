// The combinations that `ascsim tune` tries.
#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "driver/process.h"

namespace ascsim {

struct Variant {
  std::vector<std::pair<std::string, std::string>> values;
  Command definitions;  // As NAME=VALUE, for the names that the arguments do not hold.
  Command arguments;    // With each {NAME} replaced.
};

// Each setting is NAME=V1,V2,..., and the last changes fastest. Throws UsageError.
std::vector<Variant> Combine(const Command& settings, const Command& arguments);

// Each {NAME} in the arguments that the variant has no value for. A shell's ${NAME} is none.
std::set<std::string> UnfilledNames(const Command& arguments, const Variant& variant);

}  // namespace ascsim
