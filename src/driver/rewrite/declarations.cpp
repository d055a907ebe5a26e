#include "driver/rewrite/declarations.h"

#include <algorithm>

namespace ascsim {
namespace {

constexpr size_t kNone = Source::kNone;

struct Range {
  size_t first;
  size_t end;
};

bool IsQualifier(const Token& token) {
  return token.IsAnyOf({"const", "volatile", "__restrict", "__restrict__"});
}

// Those that a C header knows after <stdint.h>, <stddef.h> and <stdbool.h>.
bool IsScalarWord(const Token& token) {
  return token.IsAnyOf({"bool", "char", "short", "int", "long", "signed", "unsigned", "float",
                        "double", "size_t", "int8_t", "int16_t", "int32_t", "int64_t", "uint8_t",
                        "uint16_t", "uint32_t", "uint64_t"});
}

// Whether the parenthesis at `open` belongs to a specifier, rather than opening parameters.
bool OpensSpecifier(const Source& source, size_t open) {
  return source[open - 1].IsAnyOf({"__attribute__", "__attribute", "alignas", "noexcept", "throw",
                                   "decltype", "requires", kKindMarker});
}

// What the nearest earlier `using`, `typedef` or `enum` says that the name at `use` stands for.
// An enum without a stated type gives its own keyword. Empty for anything else.
Range DefinitionOf(const Source& source, size_t use) {
  for (size_t at = use - 1; at < use; --at) {
    if (!source[at].Is(source[use].text)) continue;
    const Token& before = source[at - 1];
    const bool is_enum = before.Is("enum") || source[at - 2].Is("enum");
    if ((before.Is("using") && source[at + 1].Is("=")) || (is_enum && source[at + 1].Is(":"))) {
      size_t end = at + 2;
      while (!EndsStatement(source[end])) ++end;
      return end <= use ? Range{at + 2, end} : Range{};
    }
    if (is_enum && source[at + 1].Is("{")) {
      const size_t keyword = before.Is("enum") ? at - 1 : at - 2;
      return {keyword, keyword + 1};
    }
    if (before.IsAnyOf({"struct", "class", "union", "typename"})) break;
    if (!source[at + 1].Is(";")) continue;
    size_t first = at;
    while (!EndsStatement(source[first - 1])) --first;
    if (source[first].Is("typedef")) return {first + 1, at};
    if (before.Is("}") && source[source.Partner(at - 1) - 1].Is("enum")) {
      const size_t keyword = source.Partner(at - 1) - 1;
      return {keyword, keyword + 1};
    }
  }
  return {};
}

Parameter Classify(const Source& source, Range type) {
  constexpr int kMaxAliases = 8;
  for (int aliases = 0; aliases < kMaxAliases; ++aliases) {
    std::string words;
    size_t last = kNone;
    for (size_t at = type.first; at < type.end; ++at) {
      if (IsScalarWord(source[at]))
        words += (words.empty() ? "" : " ") + std::string(source[at].text);
      at = SkipGroup(source, at, type.end);
      if (!IsQualifier(source[at]) && !source[at].Is("&")) last = at;
    }
    if (source[last].Is("*")) return {Parameter::Kind::kPointer, "", ""};
    if (source[last].Is("enum")) return {Parameter::Kind::kScalar, "", "int"};
    if (IsScalarWord(source[last])) return {Parameter::Kind::kScalar, "", words};
    if (!IsName(source[last])) break;
    type = DefinitionOf(source, last);
  }
  return {Parameter::Kind::kOther, "", ""};
}

// Whether a declaration's `last` token is the name that it declares, rather than a part of a type.
bool IsDeclaredName(const Source& source, size_t first, size_t last) {
  size_t type_end = last;
  while (type_end > first && IsQualifier(source[type_end - 1])) --type_end;
  return type_end > first && IsName(source[last]) && !IsQualifier(source[last]) &&
         !IsScalarWord(source[last]) &&
         !source[last - 1].IsAnyOf({"::", "struct", "class", "enum"});
}

// An array, a function, or a pointer to either, such as `int rows[2][3]` or `void (*f)(int)`.
Parameter ParseDecayingParameter(const Source& source, Range declaration) {
  size_t last = declaration.end - 1;
  while (last > declaration.first && source[last].IsAnyOf({")", "]"})) {
    const size_t open = source.Partner(last);
    if (open <= declaration.first) break;
    last = source[last].Is(")") && source[open + 1].IsAnyOf({"*", "&"}) ? last - 1 : open - 1;
  }
  const bool named = IsDeclaredName(source, declaration.first, last);
  return {Parameter::Kind::kPointer, "", "", std::string(named ? source[last].text : "")};
}

// `declaration` holds no default value.
Parameter ParseParameter(const Source& source, Range declaration) {
  while (source[declaration.first].Is("["))
    declaration.first = source.Partner(declaration.first) + 1;
  while (declaration.end > declaration.first && source[declaration.end - 1].IsAnyOf({")", "]"})) {
    const size_t open = source.Partner(declaration.end - 1);
    const bool attribute =
        source[open].Is("(") ? OpensSpecifier(source, open) : source[open + 1].Is("[");
    if (!attribute || open <= declaration.first) return ParseDecayingParameter(source, declaration);
    declaration.end = source[open].Is("(") ? open - 1 : open;
  }
  const size_t last = declaration.end - 1;
  const bool declared =
      declaration.end > declaration.first && IsDeclaredName(source, declaration.first, last);
  const bool pack = source[last - 1].Is(".");
  const bool named = declared && !pack;
  Parameter parameter = Classify(source, {declaration.first, named ? last : declaration.end});
  if (named) parameter.name = source[last].text;
  if (declared) parameter.use = std::string(source[last].text) + (pack ? "..." : "");
  return parameter;
}

}  // namespace

bool IsName(const Token& token) {
  return token.kind == Token::Kind::kIdentifier &&
         !token.IsAnyOf({"return", "co_return", "else", "do", "if", "while", "for", "switch",
                         "constexpr", "throw", kGlobalMarker, kDeviceMarker, kKindMarker});
}

bool EndsStatement(const Token& token) { return token.IsAnyOf({";", "{", "}", ""}); }

size_t OpeningAngle(const Source& source, size_t close) {
  size_t depth = 0;
  for (size_t at = close; !source[at].Is(";") && at < source.size(); --at) {
    if (source[at].IsCloser()) at = source.Partner(at);
    if (source[at].Is(">") && !source[at + 1].Is("=")) ++depth;
    if (source.IsRun(at - 1, '<', 2)) {
      --at;  // A shift.
    } else if (source[at].Is("<") && IsName(source[at - 1]) && !source[at + 1].Is("=") &&
               --depth == 0) {
      return at;
    }
  }
  source.Fail(close, "cannot find the start of these template arguments");
}

size_t SkipGroup(const Source& source, size_t at, size_t limit) {
  if (source[at].IsOpener()) return source.Partner(at);
  if (!source[at].Is("<") || !IsName(source[at - 1])) return at;
  size_t depth = 0;
  for (size_t next = at; next < limit && !source[next].Is("="); ++next) {
    if (source[next].IsOpener()) next = source.Partner(next);
    if (source.IsRun(next, '<', 2)) {
      ++next;  // A shift.
    } else if (source[next].Is("<")) {
      ++depth;
    } else if (source[next].Is(">") && --depth == 0) {
      return next;
    }
  }
  return at;  // A comparison.
}

size_t ExecutionSpaceEnd(const Source& source, size_t at) {
  if (!source[at].Is("[") || !source[at + 1].IsAnyOf({"aicore", "host"})) return kNone;
  const size_t close = at + (source[at + 2].Is(",") ? 4 : 2);
  if (!source[close].Is("]")) return kNone;
  const std::string spaces = std::string(source[at + 1].text).append(source[close - 1].text);
  if (spaces != "aicoreaicore" && spaces != "hostaicore" && spaces != "aicorehost") return kNone;
  // A subscript or a lambda's capture is not followed by more of a declaration.
  const Token& next = source[close + 1];
  const bool declares =
      next.Is("~") || (next.kind == Token::Kind::kIdentifier &&
                       !next.IsAnyOf({"and", "or", "xor", "bitand", "bitor", "not_eq", "mutable"}));
  return declares ? close : kNone;
}

Function FunctionAround(const Source& source, size_t at) {
  Function function{at};
  while (!EndsStatement(source[function.first - 1])) --function.first;
  bool in_initializers = false;  // A constructor's, which may have braces.
  for (; !source[at].IsAnyOf({";", ""}) && !source[at].IsCloser(); ++at) {
    if (source[at].Is(":") && function.parameters != kNone) in_initializers = true;
    if (source[at].Is("{") && !(in_initializers && !source[at - 1].IsAnyOf({")", "}", "."}))) {
      if (function.parameters == kNone) break;
      function.body = at;
      function.end = source.Partner(at);
      break;
    }
    if (source[at].Is("(") && !in_initializers && !OpensSpecifier(source, at))
      function.parameters = at;
    if (source[at].IsOpener()) at = source.Partner(at);
  }
  return function;
}

size_t NameOf(const Source& source, const Function& function) {
  size_t name = function.parameters - 1;
  if (source[name].Is(">")) name = OpeningAngle(source, name) - 1;
  if (!IsName(source[name])) source.Fail(function.parameters, "cannot find this kernel's name");
  return name;
}

bool IsTemplate(const Source& source, const Function& function) {
  for (size_t at = function.first; at < function.parameters; ++at) {
    if (source[at].Is("template")) return true;
  }
  return false;
}

std::vector<Parameter> ParametersOf(const Source& source, const Function& function) {
  std::vector<Parameter> parameters;
  const size_t close = source.Partner(function.parameters);
  if (close == function.parameters + 2 && source[close - 1].Is("void")) return parameters;
  for (size_t at = function.parameters + 1; at < close; ++at) {
    Range declaration{at, kNone};
    for (; at < close && !source[at].Is(","); at = SkipGroup(source, at, close) + 1) {
      if (source[at].Is("=")) declaration.end = std::min(declaration.end, at);
    }
    declaration.end = std::min({declaration.end, at, close});
    parameters.push_back(ParseParameter(source, declaration));
    parameters.back().spelling = source.Spell(declaration.first, declaration.end);
  }
  return parameters;
}

}  // namespace ascsim
