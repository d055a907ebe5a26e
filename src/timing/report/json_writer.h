// Writes JSON straight into text. A profile holds hundreds of thousands of numbers, and building a
// document first, or parsing format strings, would take longer than many programs run.
#pragma once

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace ascsim::timing {

template <typename Integer>
void AppendInteger(std::string& text, Integer number) {
  char digits[24];
  text.append(digits, std::to_chars(std::begin(digits), std::end(digits), number).ptr - digits);
}
// With all four decimals.
void AppendDecimal(std::string& text, double number);
// Invalid UTF-8 is replaced.
std::string JsonString(std::string_view text);
// The same JSON, with nothing in it that could end a script element.
std::string ScriptSafe(const std::string& json);

class JsonWriter {
 public:
  // `spaced` puts a space after each comma and colon.
  explicit JsonWriter(bool spaced = false) : spaced_(spaced) {}

  // The bracket is '[' or '{'.
  JsonWriter& Open(char bracket) {
    Separate();
    text += bracket;
    closers_ += bracket == '[' ? ']' : '}';
    follows_value_ = false;
    return *this;
  }
  JsonWriter& Close() {
    text += closers_.back();
    closers_.pop_back();
    follows_value_ = true;
    return *this;
  }
  // The next item starts a line.
  JsonWriter& Break() {
    breaks_ = true;
    return *this;
  }
  // The key is not escaped.
  JsonWriter& Key(std::string_view key) {
    Separate();
    text.append(1, '"').append(key).append(spaced_ ? "\": " : "\":");
    follows_value_ = false;
    return *this;
  }
  // Takes a value that is JSON already.
  JsonWriter& Raw(std::string_view json) {
    Separate();
    text += json;
    return *this;
  }
  template <typename Type>
  JsonWriter& Value(const Type& value) {
    Separate();
    if constexpr (std::is_same_v<Type, bool>) {
      text += value ? "true" : "false";
    } else if constexpr (std::is_integral_v<Type>) {
      AppendInteger(text, value);
    } else if constexpr (std::is_floating_point_v<Type>) {
      AppendDecimal(text, value);
      while (text.back() == '0' && text[text.size() - 2] != '.') text.pop_back();
    } else {
      text += JsonString(value);
    }
    return *this;
  }
  template <typename Type>
  JsonWriter& Field(std::string_view key, const Type& value) {
    return Key(key).Value(value);
  }

  std::string text;

 private:
  void Separate() {
    if (follows_value_) text += ',';
    if (breaks_) text.append(1, '\n').append(spaced_ ? closers_.size() : 0, ' ');
    if (!breaks_ && follows_value_ && spaced_) text += ' ';
    breaks_ = false;
    follows_value_ = true;
  }

  bool spaced_;
  bool follows_value_ = false;
  bool breaks_ = false;
  std::string closers_;
};

}  // namespace ascsim::timing
