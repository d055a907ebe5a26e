// The calls and casts in a compiler's listing of a source, before any optimisation. Templates are
// instantiated there, overloads resolved, implicit casts spelled out, and constants folded.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "driver/portability/outline.h"

namespace ascsim {

struct Listing {
  struct Step {
    enum class Kind : uint8_t { kCall, kCastFromUnsigned, kCastToUnsigned };
    Kind kind;
    FileLine place;
    std::string callee{};  // Its symbol.
    bool last_argument_is_constant = false;
  };

  std::vector<Step> steps;                      // Only those in device code.
  std::map<std::string, FileLine> definitions;  // By symbol: a line of the function's body.
};

// From g++ -fdump-tree-ssa-lineno-asmname.
Listing ReadGimple(std::string_view text, const Outline& outline);
// From clang -S -emit-llvm -gline-tables-only.
Listing ReadLlvm(std::string_view text, const Outline& outline);

}  // namespace ascsim
