#include "driver/portability/outline.h"

#include <algorithm>
#include <filesystem>

namespace ascsim {
namespace {

using Kind = Outline::Definition::Kind;

// Compilers spell the same path differently in their line markers and in their listings.
std::string Normal(const std::string& file) {
  return std::filesystem::absolute(file.empty() ? "." : file).lexically_normal();
}

// From the first token of a declaration to its end or its body.
Kind KindOfDeclaration(const Source& source, size_t first) {
  Kind kind = Kind::kHost;
  for (size_t at = first; !EndsStatement(source[at]); ++at) {
    if (source[at].Is(kGlobalMarker)) return Kind::kKernel;
    if (source[at].IsAnyOf({kDeviceMarker, kKindMarker}) ||
        ExecutionSpaceEnd(source, at) != Source::kNone) {
      kind = Kind::kDevice;
    }
    if (source[at].IsAnyOf({"constexpr", "consteval"}) && kind == Kind::kHost) kind = Kind::kEither;
  }
  return kind;
}

// Empty for a lambda, and for what only looks like a function.
std::string NameBefore(const Source& source, size_t first, size_t open) {
  for (size_t at = first; at < open; ++at) {
    if (source[at].Is("operator")) return "operator";
  }
  const size_t name = source[open - 1].Is(">") ? OpeningAngle(source, open - 1) - 1 : open - 1;
  return IsName(source[name]) ? std::string(source[name].text) : "";
}

}  // namespace

Outline::Outline(std::string_view preprocessed) {
  const Source source(preprocessed);
  const LineMap lines(preprocessed);
  for (size_t at = 0, handled = 0; at < source.size(); ++at) {
    if (source[at].IsAnyOf({"typedef", "using"})) AddAlias(source, at);
    if (at <= handled || !source[at].Is("(") || !lines.IsUsers(source[at].text.data())) continue;
    try {
      handled = AddFunction(source, lines, at);
    } catch (const SourceError&) {
      // The compiler has accepted it, so it is only more than these few rules can follow.
    }
  }
}

size_t Outline::AddFunction(const Source& source, const LineMap& lines, size_t open) {
  const Function function = FunctionAround(source, open);
  if (function.parameters == Source::kNone) return open;
  const Kind kind = KindOfDeclaration(source, function.first);
  Definition definition{kind, "", NameBefore(source, function.first, function.parameters), 0, 0};
  if (function.end == Source::kNone) {
    if (definition.runs_on_device()) declared_.insert(definition.name);
    return source.Partner(open);
  }
  if (definition.name.empty() && !definition.runs_on_device()) return open;
  if (kind == Kind::kHost && IsDeclaredForDevice(definition.name)) definition.kind = Kind::kEither;
  const FileLine first = lines.Find(source[function.parameters].text.data());
  definition.file = first.file;
  definition.first_line = first.line;
  definition.last_line = lines.Find(source[function.end].text.data()).line;
  for (size_t at = function.parameters; definition.runs_on_device() && at < function.end; ++at) {
    if (source[at].kind != Token::Kind::kIdentifier) continue;
    definition.words.emplace(source[at].text);
    if (source[at - 2].Is("std")) definition.words.insert("std::" + std::string(source[at].text));
  }
  definitions_[Normal(first.file)].push_back(std::move(definition));
  return function.end;
}

void Outline::AddAlias(const Source& source, size_t keyword) {
  size_t end = keyword;
  while (!EndsStatement(source[end])) ++end;
  if (source[keyword].Is("typedef") && IsName(source[end - 1])) {
    aliases_[std::string(source[end - 1].text)].insert(source.Spell(keyword + 1, end - 1));
  } else if (source[keyword + 2].Is("=")) {
    aliases_[std::string(source[keyword + 1].text)].insert(source.Spell(keyword + 3, end));
  }
}

const Outline::Definition* Outline::Around(const FileLine& place) const {
  const auto [spelling, is_new] = normal_paths_.try_emplace(place.file);
  if (is_new) spelling->second = Normal(place.file);
  const auto file = definitions_.find(spelling->second);
  if (file == definitions_.end()) return nullptr;
  const Definition* found = nullptr;
  for (const Definition& each : file->second) {
    if (place.line < each.first_line || place.line > each.last_line) continue;
    if (found == nullptr || each.kind < found->kind) found = &each;
  }
  return found;
}

Outline::Number Outline::KindOf(std::string_view type, int depth) const {
  constexpr int kMaxAliases = 8;
  std::string_view name;
  for (const Token& token : Tokenize(type)) {
    if (token.kind != Token::Kind::kIdentifier && !token.Is("::")) return Number::kOther;
    if (!token.IsAnyOf({"const", "volatile"}) && name != "unsigned") name = token.text;
  }
  if (name == "unsigned") return Number::kUnsigned;
  if (name == "float" || name == "double") return Number::kFloating;
  const auto meanings = aliases_.find(name);
  if (meanings == aliases_.end() || depth == kMaxAliases) return Number::kOther;
  std::set<Number> kinds;
  for (const std::string& meaning : meanings->second) {
    // As in `typedef std::size_t size_t`.
    const std::vector<Token> words = Tokenize(meaning);
    if (!words.empty() && words.back().Is(name)) continue;
    const Number kind = KindOf(meaning, depth + 1);
    if (kind == Number::kOther) return kind;
    kinds.insert(kind);
  }
  return kinds.size() == 1 ? *kinds.begin() : Number::kOther;
}

}  // namespace ascsim
