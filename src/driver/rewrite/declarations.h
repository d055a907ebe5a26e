// Just enough of C++'s declaration syntax to take a kernel apart.
#pragma once

#include <string>
#include <vector>

#include "driver/rewrite/source.h"

namespace ascsim {

// What ascsim/api/qualifiers.h makes of the vendor's qualifiers.
inline constexpr std::string_view kGlobalMarker = "__ascsim_global__";
inline constexpr std::string_view kDeviceMarker = "__ascsim_device__";
inline constexpr std::string_view kKindMarker = "__ascsim_kind__";

// All are indices of tokens.
struct Function {
  size_t first = Source::kNone;       // Of the declaration.
  size_t parameters = Source::kNone;  // The opening parenthesis.
  size_t body = Source::kNone;        // The opening brace.
  size_t end = Source::kNone;         // The closing brace.

  bool Holds(size_t at) const { return first <= at && at < end; }
};

struct Parameter {
  enum class Kind : uint8_t { kPointer, kScalar, kOther };
  Kind kind;
  std::string name;  // Empty if it has none, or is a pack or an array.
  std::string scalar_type;
  std::string use{};  // How a call would pass it on, as `x` or `rest...`. Empty if it has no name.
  std::string spelling{};  // Its declaration, without a default value.
};

// An identifier, but no marker, and no keyword that can stand before an expression.
bool IsName(const Token& token);
bool EndsStatement(const Token& token);
// The `<` that opens the template arguments which end at `close`.
size_t OpeningAngle(const Source& source, size_t close);

// The last token of the brackets or template arguments that start at `at`, or `at` itself.
size_t SkipGroup(const Source& source, size_t at, size_t limit);

// The closing bracket if `at` starts [aicore] or [host, aicore], which is how the device compiler
// itself spells __aicore__. Otherwise kNone.
size_t ExecutionSpaceEnd(const Source& source, size_t at);
// The function whose declaration holds the qualifier at `at`. Without a body, `end` is kNone.
Function FunctionAround(const Source& source, size_t at);
size_t NameOf(const Source& source, const Function& function);
bool IsTemplate(const Source& source, const Function& function);
// Follows aliases to tell their kinds, which costs a search through the source.
std::vector<Parameter> ParametersOf(const Source& source, const Function& function);

}  // namespace ascsim
