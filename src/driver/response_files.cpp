#include "driver/response_files.h"

#include <utility>

#include "driver/compile_options.h"
#include "support/files.h"

namespace ascsim {
namespace {

// As compilers split them: at blanks, except within quotes or after a backslash.
Command SplitWords(const std::string& text) {
  Command words;
  bool in_word = false;
  bool escaped = false;
  char quote = '\0';
  for (const char c : text) {
    const bool blank = !escaped && quote == '\0' && static_cast<unsigned char>(c) <= ' ';
    if (!blank && !in_word) words.emplace_back();
    in_word = !blank;
    if (blank) continue;
    const bool plain = std::exchange(escaped, !escaped && c == '\\');
    if (!plain && (quote == '\0' ? c == '"' || c == '\'' : c == quote)) {
      quote = quote == '\0' ? c : '\0';
    } else if (!escaped) {
      words.back() += c;
    }
  }
  return words;
}

Command ExpandNested(const Command& arguments, int depth) {
  constexpr int kMaxDepth = 16;
  Command expanded;
  for (const std::string& argument : arguments) {
    if (argument.rfind('@', 0) != 0 || !std::filesystem::exists(argument.substr(1))) {
      expanded.push_back(argument);
      continue;
    }
    if (depth == kMaxDepth) throw UsageError(argument + " includes itself");
    Append(expanded, ExpandNested(SplitWords(ReadFile(argument.substr(1))), depth + 1));
  }
  return expanded;
}

}  // namespace

Command ExpandResponseFiles(const Command& arguments) { return ExpandNested(arguments, 0); }

}  // namespace ascsim
