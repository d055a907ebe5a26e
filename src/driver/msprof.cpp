#include "driver/msprof.h"

#include <fmt/core.h>

#include <sstream>

#include "driver/compile_options.h"

namespace ascsim {

Command TranslateMsprof(const Command& arguments) {
  // A script may use it for its only run, which must then be checked like any other.
  Command translated = {"profile", "--with-checker"};
  Command program;
  std::filesystem::path output = ".";
  auto argument = arguments.begin();
  for (const char* word : {"op", "simulator"}) {
    if (argument != arguments.end() && *argument == word) ++argument;
  }
  for (; argument != arguments.end(); ++argument) {
    const size_t equals = argument->find('=');
    const std::string name = argument->substr(0, equals);
    const auto value = [&] {
      if (equals != std::string::npos) return argument->substr(equals + 1);
      if (++argument == arguments.end()) throw UsageError(name + " needs a value");
      return *argument;
    };
    if (name == "--application") {
      std::istringstream words(value());
      for (std::string word; words >> word;) program.push_back(word);
    } else if (name == "--output") {
      output = value();
    } else if (name == "--soc-version") {
      Append(translated, {"--soc", ChipNamed(value()).name});
    } else if (program.empty() && (name == "--help" || name == "-h")) {
      return {"profile", "--help"};
    } else if (name.rfind("--", 0) == 0 && (program.empty() || equals != std::string::npos)) {
      fmt::print(stderr, "ascsim: warning: msprof's {} has no effect on a predicted profile\n",
                 name);
    } else {
      program.push_back(*argument);
    }
  }
  if (program.empty()) throw UsageError("msprof needs a program: msprof --application=PROGRAM");
  Append(translated, {"-o", output / "PROF_ascsim", program.front(), "--"});
  translated.insert(translated.end(), program.begin() + 1, program.end());
  return translated;
}

}  // namespace ascsim
