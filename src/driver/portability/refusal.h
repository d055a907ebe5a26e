// Code that compiles here, and that the vendor's compiler refuses or leaves out.
#pragma once

#include <string>
#include <vector>

namespace ascsim {

struct Refusal {
  std::string file;
  int line;
  std::string message;
  std::string fix;
  std::string kernel{};  // If the line is in a kernel's own body.
  bool on_host = false;
  int guard_line = 0;  // Of the #if that leaves a launch out, if that is known.
};

// As a compiler's warning.
std::string Describe(const Refusal& refusal);
// A C++ source that makes each a not-on-device finding when its program loads. So they reach the
// report however the program was built, and also when it comes from the cache.
std::string SourceThatReports(const std::vector<Refusal>& refusals);

}  // namespace ascsim
