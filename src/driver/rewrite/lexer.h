// Splits preprocessed C++ into just enough tokens for the rewriter.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace ascsim {

struct Token {
  enum class Kind : uint8_t { kIdentifier, kLiteral, kPunctuation };
  Kind kind;
  std::string_view text;  // Points into the source. Punctuation is one character, or :: or ->.

  bool Is(std::string_view spelling) const { return text == spelling; }
  bool IsAnyOf(std::initializer_list<std::string_view> spellings) const {
    for (const std::string_view spelling : spellings) {
      if (Is(spelling)) return true;
    }
    return false;
  }
  bool IsOpener() const { return IsAnyOf({"(", "[", "{"}); }
  bool IsCloser() const { return IsAnyOf({")", "]", "}"}); }
};

// Skips white space, comments and directives such as line markers. Accepts any bytes.
std::vector<Token> Tokenize(std::string_view source);

}  // namespace ascsim
