#include "driver/rewrite/work_counter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace ascsim {
namespace {

constexpr uint32_t kBranch = 1;

bool EndsOperand(const Token& token) {
  const bool names_type =
      token.IsAnyOf({"auto", "const", "void", "char", "int", "float", "half"}) ||
      (token.text.size() > 2 && token.text.substr(token.text.size() - 2) == "_t");
  return (IsName(token) && !names_type) || token.kind == Token::Kind::kLiteral ||
         token.IsAnyOf({")", "]"});
}

// Goes by the usual spellings, TILE_LENGTH and kTileLength.
bool LooksConstant(const Token& token) {
  const std::string_view text = token.text;
  if (token.kind != Token::Kind::kIdentifier) return token.kind == Token::Kind::kLiteral;
  const auto is_lower = [](unsigned char letter) { return std::islower(letter) != 0; };
  return token.Is("sizeof") || std::none_of(text.begin(), text.end(), is_lower) ||
         (text.size() > 1 && text[0] == 'k' &&
          std::isupper(static_cast<unsigned char>(text[1])) != 0);
}

// Of an operator with several characters, only the first counts.
bool StartsOperation(const Source& source, size_t at) {
  if (source.IsRun(at, '+', 2) || source.IsRun(at, '-', 2)) return true;
  if (!EndsOperand(source[at - 1])) return false;
  if (source[at].Is("[") || source.IsRun(at, '=', 2)) return true;
  if (!source[at].IsAnyOf({"+", "-", "*", "/", "%", "&", "|", "^", "<", ">", "!", "?"}))
    return false;
  const Token& right = source[at + (source[at + 1].Is(source[at].text) ? 2 : 1)];
  return !right.IsAnyOf({")", ">", ","}) &&
         !(LooksConstant(source[at - 1]) && LooksConstant(right));
}

// The opening brace of the lambda that starts at `at`, or kNone.
size_t LambdaBody(const Source& source, size_t at, size_t end) {
  if (!source[at].Is("[") || source[at + 1].Is("[") ||
      source[at - 1].IsAnyOf({")", "]", ">", "&"}) || IsName(source[at - 1]))
    return Source::kNone;
  at = source.Partner(at) + 1;
  if (!source[at].IsAnyOf({"(", "{"})) return Source::kNone;
  for (; at < end && !source[at].IsAnyOf({";", ",", "=", ")"});
       at = SkipGroup(source, at, end) + 1) {
    if (source[at].Is("{")) return at;
  }
  return Source::kNone;
}

size_t AfterAttributes(const Source& source, size_t at) {
  while (source[at].Is("[") && source[at + 1].Is("[")) at = source.Partner(at) + 1;
  return at;
}

size_t AfterLabels(const Source& source, size_t at, size_t limit) {
  while (source[at].Is("case") || (IsName(source[at]) && source[at + 1].Is(":"))) {
    while (at < limit && !source[at].Is(":")) ++at;
    ++at;
  }
  return at;
}

}  // namespace

void WorkCounter::CountInside(const Function& function) {
  for (size_t at = function.first; at < function.parameters; ++at) {
    if (source_[at].IsAnyOf({"constexpr", "consteval"})) return;  // Mostly folded away.
  }
  if (counted_.insert(function.body).second) entries_[function.body] = Block(function.body);
}

void WorkCounter::CountEntries() {
  for (const auto& [open, operations] : entries_) {
    if (operations != 0) source_.InsertAfter(open, Call(operations, false));
  }
}

std::string WorkCounter::Call(uint32_t operations, bool turns) const {
  return fmt::format(" ::ascsim::Count{}{}({});", watched_ ? "Watched" : "",
                     turns ? "Turn" : "Work", operations);
}

uint32_t WorkCounter::Block(size_t open) {
  const size_t close = source_.Partner(open);
  uint32_t operations = 0;
  for (size_t at = open + 1; at < close;) at = Statement(at, close, operations);
  return operations;
}

uint32_t WorkCounter::Expression(size_t first, size_t end) {
  uint32_t operations = 0;
  for (size_t at = first; at < end; ++at) {
    if (const size_t body = LambdaBody(source_, at, end); body != Source::kNone) {
      if (counted_.insert(body).second) entries_[body] = Block(body);
      at = source_.Partner(body);
    } else if (source_[at].Is("<") && SkipGroup(source_, at, end) != at) {
      at = SkipGroup(source_, at, end);
    } else if (StartsOperation(source_, at)) {
      ++operations;
    }
  }
  return operations;
}

size_t WorkCounter::Body(size_t head, size_t limit, uint32_t turn) {
  const size_t first = AfterAttributes(source_, head + 1);
  uint32_t operations = turn;
  if (source_[first].Is("{")) {
    operations += Block(first);
    if (operations != 0) source_.InsertAfter(first, Call(operations, turn != 0));
    return source_.Partner(first) + 1;
  }
  const size_t end = Statement(first, limit, operations);
  if (operations != 0 && end <= limit && source_[end - 1].IsAnyOf({";", "}"})) {
    source_.InsertAfter(first - 1, " {" + Call(operations, turn != 0));
    source_.InsertAfter(end - 1, " }");
  }
  return end;
}

size_t WorkCounter::Choice(size_t at, size_t limit, uint32_t& operations) {
  const size_t open = at + (source_[at + 1].Is("constexpr") ? 2 : 1);
  const size_t close = source_.Partner(open);
  if (open == at + 1) operations += Expression(open + 1, close) + kBranch;
  const size_t end = Body(close, limit);
  if (!source_[end].Is("else")) return end;
  return source_[end + 1].Is("if") ? Statement(end + 1, limit, operations) : Body(end, limit);
}

size_t WorkCounter::SimpleStatement(size_t at, size_t limit, uint32_t& operations) {
  size_t end = at;
  for (; end < limit && !source_[end].Is(";"); ++end) {
    if (source_[end].IsOpener()) end = source_.Partner(end);
  }
  if (!source_[at].IsAnyOf({"constexpr", "static", "static_assert", "using", "typedef", "struct",
                            "class", "union", "enum", "asm", "__asm__"})) {
    operations += Expression(at, end);
  }
  return end + 1;
}

size_t WorkCounter::Statement(size_t at, size_t limit, uint32_t& operations) {
  at = AfterAttributes(source_, AfterLabels(source_, at, limit));
  if (at >= limit) return limit + 1;
  const Token& word = source_[at];
  if (word.Is("{")) return Body(at - 1, limit);
  if (word.Is("try") && source_[at + 1].Is("{")) {
    at = Body(at, limit);
    while (source_[at].Is("catch") && source_[at + 1].Is("("))
      at = Body(source_.Partner(at + 1), limit);
    return at;
  }
  if (word.Is("do")) {
    // Its condition comes last, and in a macro it is mostly no loop at all.
    const size_t after = source_[at + 1].Is("{") ? source_.Partner(at + 1) + 1 : at;
    const bool once = source_[after + 2].IsAnyOf({"0", "false"}) && source_[after + 3].Is(")");
    return SimpleStatement(Body(at, limit, once ? 0 : 2 * kBranch), limit, operations);
  }
  if (word.Is("if") && source_[at + (source_[at + 1].Is("constexpr") ? 2 : 1)].Is("("))
    return Choice(at, limit, operations);
  if (!word.IsAnyOf({"for", "while", "switch"}) || !source_[at + 1].Is("("))
    return SimpleStatement(at, limit, operations);
  const size_t close = source_.Partner(at + 1);
  const uint32_t head = Expression(at + 2, close) + kBranch;
  if (!word.Is("switch")) return Body(close, limit, head);
  // Nothing can stand before the first case, so only the blocks inside the cases count.
  operations += head;
  uint32_t of_all_cases = 0;
  if (!source_[close + 1].Is("{")) return Statement(close + 1, limit, of_all_cases);
  Block(close + 1);
  return source_.Partner(close + 1) + 1;
}

}  // namespace ascsim
