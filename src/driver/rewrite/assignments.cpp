#include "driver/rewrite/assignments.h"

#include <fmt/core.h>

namespace ascsim {
namespace {

bool NamesNarrowField(const Token& token) {
  return token.IsAnyOf({
#define ASCSIM_FIELD(name, reach) #name,
#include "ascsim/abi/narrow_fields.def"
#undef ASCSIM_FIELD
  });
}

bool IsAccess(const Token& token) { return token.Is(".") || token.Is("->"); }

bool StartsAssignment(const Source& source, size_t at) {
  if (source[at].IsAnyOf({"+", "-", "*"})) ++at;
  if (source.IsRun(at, '<', 2)) at += 2;
  return source[at].Is("=") && !source.IsRun(at, '=', 2);
}

// The start of a chain of names, members and subscripts, such as `this->copies[i]`, that ends
// before `end`. kNone for any other expression.
size_t StartOfObject(const Source& source, size_t end) {
  for (size_t at = end - 1;; at -= 2) {
    while (source[at].Is("]")) at = source.Partner(at) - 1;
    if (source[at].kind != Token::Kind::kIdentifier) return Source::kNone;
    // Designators, as in `{.inner.blockLen = 1}`, lead back to no name.
    if (IsAccess(source[at - 1])) continue;
    return source[at - 1].IsAnyOf({"::", "*", "template"}) ? Source::kNone : at;
  }
}

}  // namespace

void WatchAssignedFields(Source& source) {
  size_t at = 0;
  while (at < source.size() && !source[at].Is("assigned_fields")) ++at;
  for (; at < source.size(); ++at) {
    if (!IsAccess(source[at]) || !StartsAssignment(source, at + 2) ||
        !NamesNarrowField(source[at + 1]))
      continue;
    const size_t object = StartOfObject(source, at);
    if (object == Source::kNone) continue;
    source.Replace(object, fmt::format(" ::ascsim::assigned_fields::{}({}", source[at + 1].text,
                                       source[object].text));
    source.Replace(at, fmt::format("){}", source[at].text));
  }
}

}  // namespace ascsim
