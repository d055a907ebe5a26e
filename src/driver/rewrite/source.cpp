#include "driver/rewrite/source.h"

#include <algorithm>
#include <charconv>

namespace ascsim {

// Line markers escape quotes and backslashes, and clang's spell bytes beyond ASCII in octal.
std::string Unquote(std::string_view quoted) {
  const std::string_view text = quoted.substr(1, quoted.size() - 2);
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\' || at + 1 == text.size()) {
      plain += text[at];
      continue;
    }
    const std::string_view digits = text.substr(++at, 3);
    unsigned byte = static_cast<unsigned char>(digits[0]);
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 8).ptr;
    if (end != digits.data()) at += end - digits.data() - 1;
    plain += static_cast<char>(byte);
  }
  return plain;
}

// Pairs nest properly, so a walk that skips from a bracket to its partner stays in its own pair.
Source::Source(std::string_view text) : text_(text) {
  for (const Token& token : Tokenize(text)) {
    if (token.IsAnyOf({"__ascsim_gm__", "__ascsim_workspace__"})) {
      edits_.push_back(
          {static_cast<size_t>(token.text.data() - text.data()), token.text.size(), " "});
      (token.Is("__ascsim_gm__") ? after_markers_ : after_workspace_markers_).push_back(size());
    } else {
      tokens_.push_back(token);
    }
  }
  partners_.assign(size(), kNone);
  constexpr std::string_view kBrackets = "()[]{}";
  std::vector<size_t> open;
  for (size_t at = 0; at < size(); ++at) {
    const Token& token = tokens_[at];
    if (token.kind != Token::Kind::kPunctuation) continue;
    if (token.IsOpener()) open.push_back(at);
    if (!token.IsCloser() || open.empty()) continue;
    if (tokens_[open.back()].text[0] == kBrackets[kBrackets.find(token.text[0]) - 1]) {
      partners_[at] = open.back();
      partners_[open.back()] = at;
    }
    open.pop_back();
  }
}

const Token& Source::operator[](size_t index) const {
  static const Token kNothing{Token::Kind::kPunctuation, ""};
  return index < tokens_.size() ? tokens_[index] : kNothing;
}

bool Source::IsRun(size_t first, char c, size_t count) const {
  return first < size() && tokens_[first].text[0] == c &&
         text_.substr(OffsetOf(first), count) == std::string(count, c);
}

size_t Source::Partner(size_t index) const {
  if (partners_[index] == kNone)
    Fail(index, "unbalanced '" + std::string(tokens_[index].text) + "'");
  return partners_[index];
}

bool Source::FollowsGlobalMemoryMarker(size_t index) const {
  return std::binary_search(after_markers_.begin(), after_markers_.end(), index);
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

void Source::ErasePragmas(std::initializer_list<std::string_view> names) {
  constexpr std::string_view kStart = "\n#pragma ";
  for (size_t at = 0; (at = text_.find(kStart, at)) != kNone;) {
    const std::string_view line = text_.substr(at + 1, text_.find('\n', at + 1) - at - 1);
    const std::string_view rest = line.substr(kStart.size() - 1);
    ++at;
    const auto after = std::partition_point(
        tokens_.begin(), tokens_.end(),
        [&](const Token& token) { return token.text.data() + token.text.size() <= line.data(); });
    const bool in_raw_string = after != tokens_.end() && after->text.data() < line.data();
    const auto starts = [&](std::string_view name) { return rest.substr(0, name.size()) == name; };
    if (!in_raw_string && std::any_of(names.begin(), names.end(), starts))
      edits_.push_back({at, line.size(), ""});
  }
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

Source::Position Source::PositionOf(size_t index) const {
  const std::string_view before = text_.substr(0, OffsetOf(index));
  uint64_t lines = 0;
  for (size_t end = before.rfind('\n'); end != kNone; ++lines) {
    const size_t previous = end == 0 ? kNone : before.rfind('\n', end - 1);
    const std::string_view row = before.substr(previous + 1, end - previous - 1);
    const size_t quote = row.find('"');
    uint64_t line = 0;
    if (row.substr(0, 2) == "# " && quote != row.rfind('"') &&
        std::from_chars(row.data() + 2, row.data() + quote, line).ec == std::errc()) {
      return {row.substr(quote, row.rfind('"') - quote + 1), line + lines};
    }
    end = previous;
  }
  return {"", lines + 1};
}

std::string Source::Directives(size_t index, const Pragmas& pragmas) const {
  std::string text;
  for (const char* pragma : pragmas) text += std::string("\n#pragma ") + pragma;
  const Position position = PositionOf(index);
  return text + "\n# " + std::to_string(position.line) + " " + std::string(position.quoted_file) +
         "\n";
}

std::string Source::Locate(size_t index) const {
  const Position position = PositionOf(std::min(index, size() - 1));
  return (position.quoted_file.empty() ? "<source>" : Unquote(position.quoted_file)) + ":" +
         std::to_string(position.line);
}

void Source::Fail(size_t index, const std::string& message) const {
  throw SourceError(Locate(index) + ": error: " + message);
}

}  // namespace ascsim
