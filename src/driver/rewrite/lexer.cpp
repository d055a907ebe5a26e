#include "driver/rewrite/lexer.h"

#include <algorithm>
#include <string>

namespace ascsim {
namespace {

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

// g++ preprocesses letters beyond ASCII into escapes, which start with a backslash.
bool IsWordCharacter(char c) {
  return IsDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
         c == '\\' || static_cast<unsigned char>(c) >= 0x80;
}

class Lexer {
 public:
  explicit Lexer(std::string_view source) : source_(source) {}

  std::vector<Token> Run() {
    std::vector<Token> tokens;
    while (SkipBlanks()) {
      const size_t start = at_;
      const Token::Kind kind = ScanToken();
      tokens.push_back({kind, source_.substr(start, at_ - start)});
    }
    return tokens;
  }

 private:
  char Peek(size_t ahead = 0) const {
    return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0';
  }

  void SkipPast(std::string_view end, size_t from) {
    const size_t found = source_.find(end, from);
    at_ = found == std::string_view::npos ? source_.size() : found + end.size();
  }

  bool SkipBlanks() {
    while (at_ < source_.size()) {
      if (static_cast<unsigned char>(Peek()) <= ' ') {
        ++at_;
      } else if (Peek() == '#' || (Peek() == '/' && Peek(1) == '/')) {
        SkipPast("\n", at_);
      } else if (Peek() == '/' && Peek(1) == '*') {
        SkipPast("*/", at_ + 2);
      } else {
        return true;
      }
    }
    return false;
  }

  void ScanQuoted() {
    const char quote = source_[at_++];
    while (at_ < source_.size() && Peek() != quote && Peek() != '\n') at_ += Peek() == '\\' ? 2 : 1;
    at_ = std::min(at_ + 1, source_.size());
  }

  void ScanRawString() {
    const size_t open = std::min(source_.find('(', at_), source_.size());
    SkipPast(")" + std::string(source_.substr(at_ + 1, open - at_ - 1)) + "\"", open);
  }

  Token::Kind ScanToken() {
    const size_t start = at_;
    if (IsDigit(Peek())) {
      while (IsWordCharacter(Peek()) || Peek() == '.' ||
             (Peek() == '\'' && IsWordCharacter(Peek(1))))
        ++at_;
      return Token::Kind::kLiteral;
    }
    if (IsWordCharacter(Peek())) {
      while (IsWordCharacter(Peek())) ++at_;
      const std::string_view word = source_.substr(start, at_ - start);
      const bool raw_prefix =
          word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
      if (!raw_prefix || Peek() != '"') return Token::Kind::kIdentifier;
      ScanRawString();
      return Token::Kind::kLiteral;
    }
    if (Peek() == '"' || Peek() == '\'') {
      ScanQuoted();
      return Token::Kind::kLiteral;
    }
    const std::string_view pair = source_.substr(at_, 2);
    at_ += pair == "::" || pair == "->" ? 2 : 1;
    return Token::Kind::kPunctuation;
  }

  std::string_view source_;
  size_t at_ = 0;
};

}  // namespace

std::vector<Token> Tokenize(std::string_view source) { return Lexer(source).Run(); }

}  // namespace ascsim
