#include "driver/rewrite/source.h"

#include <algorithm>
#include <charconv>

namespace ascsim {

const Token& Source::operator[](size_t index) const {
  static const Token kNothing{Token::Kind::kPunctuation, ""};
  return index < tokens_.size() ? tokens_[index] : kNothing;
}

bool Source::IsRun(size_t first, char c, size_t count) const {
  return first < size() && text_.substr(OffsetOf(first), count) == std::string(count, c);
}

size_t Source::Partner(size_t index) const {
  constexpr std::string_view kBrackets = "()[]{}";
  const std::string_view bracket = (*this)[index].text;
  const size_t kind = bracket.size() == 1 ? kBrackets.find(bracket[0]) : kNone;
  if (kind == kNone) return kNone;
  const std::string_view partner = kBrackets.substr(kind ^ 1, 1);
  size_t depth = 0;
  for (size_t at = index; at < size(); kind % 2 == 0 ? ++at : --at) {
    if (tokens_[at].Is(bracket)) ++depth;
    if (tokens_[at].Is(partner) && --depth == 0) return at;
  }
  return kNone;
}

std::string Source::Spell(size_t first, size_t end) const {
  std::string text;
  for (size_t at = first; at < end; ++at) {
    if (at != first && OffsetOf(at) != OffsetOf(at - 1) + tokens_[at - 1].text.size()) text += ' ';
    text += tokens_[at].text;
  }
  return text;
}

void Source::InsertBefore(size_t index, std::string text) {
  edits_.push_back({OffsetOf(index), 0, std::move(text)});
}

void Source::InsertAfter(size_t index, std::string text) {
  edits_.push_back({OffsetOf(index) + tokens_[index].text.size(), 0, std::move(text)});
}

void Source::Replace(size_t index, std::string text) {
  edits_.push_back({OffsetOf(index), tokens_[index].text.size(), std::move(text)});
}

void Source::Erase(size_t first, size_t end) {
  for (size_t at = first; at < end; ++at) Replace(at, " ");
}

std::string Source::Edited() {
  std::stable_sort(edits_.begin(), edits_.end(), [](const Edit& a, const Edit& b) {
    return std::pair(a.offset, a.erased) < std::pair(b.offset, b.erased);
  });
  std::string result;
  size_t copied = 0;
  for (const Edit& edit : edits_) {
    if (edit.offset < copied) continue;  // The token is already gone.
    result.append(text_.substr(copied, edit.offset - copied)).append(edit.text);
    copied = edit.offset + edit.erased;
  }
  return result.append(text_.substr(copied));
}

void Source::Fail(size_t index, const std::string& message) const {
  std::string_view file = "<source>";
  uint64_t line = 1;
  const std::string_view before = text_.substr(0, OffsetOf(std::min(index, size() - 1)));
  for (size_t start = 0, end = 0; (end = before.find('\n', start)) != kNone; start = end + 1) {
    const std::string_view row = before.substr(start, end - start);
    const size_t quote = row.find('"');
    ++line;
    if (row.substr(0, 2) != "# " || quote == row.rfind('"')) continue;
    std::from_chars(row.data() + 2, row.data() + quote, line);
    file = row.substr(quote + 1, row.rfind('"') - quote - 1);
  }
  throw SourceError(std::string(file) + ":" + std::to_string(line) + ": error: " + message);
}

}  // namespace ascsim
