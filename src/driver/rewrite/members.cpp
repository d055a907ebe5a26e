#include "driver/rewrite/members.h"

#include <unordered_map>
#include <vector>

#include "driver/rewrite/declarations.h"

namespace ascsim {
namespace {

struct Tokens {
  size_t first;
  size_t end;
};
using Definitions = std::unordered_multimap<std::string_view, Tokens>;

bool IsClassKey(const Token& token) { return token.IsAnyOf({"struct", "class", "union"}); }

bool IsIdentifier(const Token& token) { return token.kind == Token::Kind::kIdentifier; }

// The brace that opens the body of the class whose key is at `key`, or kNone.
size_t ClassBody(const Source& source, size_t key) {
  if (source[key - 1].Is("enum") || source[key - 1].IsAnyOf({"<", ",", "("})) return Source::kNone;
  size_t at = key;
  for (; !EndsStatement(source[at]) && !source[at].Is("="); ++at) {
    if (!source[at].Is("(")) continue;
    if (!source[at - 1].IsAnyOf({"alignas", "__attribute__"})) return Source::kNone;
    at = source.Partner(at);
  }
  return source[at].Is("{") ? at : Source::kNone;
}

size_t StatementEnd(const Source& source, size_t at) {
  for (; !source[at].IsAnyOf({";", ""}); ++at) {
    if (source[at].IsOpener()) at = source.Partner(at);
  }
  return at;
}

// The tokens that define each name of a class or of an alias.
Definitions FindDefinitions(const Source& source) {
  Definitions definitions;
  for (size_t at = 0; at < source.size(); ++at) {
    if (source[at].Is("using") && source[at + 2].Is("=")) {
      definitions.emplace(source[at + 1].text, Tokens{at + 3, StatementEnd(source, at)});
    } else if (source[at].Is("typedef")) {
      const size_t end = StatementEnd(source, at);
      definitions.emplace(source[end - 1].text, Tokens{at + 1, end - 1});
    } else if (const size_t body = IsClassKey(source[at]) ? ClassBody(source, at) : Source::kNone;
               body != Source::kNone) {
      size_t name = at + 1;
      while (source[name].IsAnyOf({"alignas", "__attribute__"}) && source[name + 1].Is("("))
        name = source.Partner(name + 1) + 1;
      while (source[name + 1].Is("::")) name += 2;
      definitions.emplace(source[name].text, Tokens{at, source.Partner(body) + 1});
    }
  }
  return definitions;
}

bool MayBeMemberName(const Source& source, size_t at) {
  const bool ends_declarator = source[at + 1].IsAnyOf({";", ",", "=", "[", "{", "__attribute__"});
  // A keyword may be followed by the same tokens, as in `Pair<int, int>` or `Size() const;`.
  const bool keyword = source[at].IsAnyOf(
      {"const",    "volatile", "noexcept", "operator", "default",  "delete",   "struct",   "class",
       "union",    "enum",     "typename", "true",     "false",    "nullptr",  "this",     "void",
       "bool",     "char",     "short",    "int",      "long",     "signed",   "unsigned", "float",
       "double",   "auto",     "wchar_t",  "char8_t",  "char16_t", "char32_t", "static",   "inline",
       "explicit", "mutable",  "friend",   "typedef",  "try",      "virtual"});
  return ends_declarator && IsName(source[at]) && !keyword && source[at].text.substr(0, 2) != "__";
}

}  // namespace

std::set<std::string> PossibleMembers(const Source& source, std::string_view text) {
  const Definitions definitions = FindDefinitions(source);
  std::set<std::string_view> seen;
  std::vector<std::string_view> pending;
  const auto mention = [&](const Token& token) {
    if (IsIdentifier(token) && seen.insert(token.text).second) pending.push_back(token.text);
  };
  for (const Token& token : Tokenize(text)) mention(token);

  std::set<std::string> members;
  while (!pending.empty()) {
    const auto [first, last] = definitions.equal_range(pending.back());
    pending.pop_back();
    for (auto definition = first; definition != last; ++definition) {
      size_t class_body = Source::kNone;
      for (size_t at = definition->second.first; at < definition->second.end; ++at) {
        if (IsClassKey(source[at])) class_body = ClassBody(source, at);
        // Parameters, functions' bodies and initial values declare no members.
        if (source[at].IsOpener() && at != class_body) at = source.Partner(at);
        mention(source[at]);
        if (MayBeMemberName(source, at)) members.emplace(source[at].text);
      }
    }
  }
  return members;
}

}  // namespace ascsim
