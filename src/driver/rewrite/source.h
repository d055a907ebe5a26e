// A tokenised source with a list of edits. Edits keep every token on its line.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "driver/rewrite/lexer.h"

namespace ascsim {

// Its message has the form of a compiler's: "file:line: error: ...".
struct SourceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The file's name in a line marker.
std::string Unquote(std::string_view quoted);

class Source {
 public:
  static constexpr size_t kNone = static_cast<size_t>(-1);

  using Pragmas = std::vector<const char*>;

  explicit Source(std::string_view text);

  size_t size() const { return tokens_.size(); }
  // Out of range, this gives an empty token, so that callers need not check their look-ahead.
  const Token& operator[](size_t index) const;
  // Whether `count` tokens from `first` on are `c`, with nothing between them.
  bool IsRun(size_t first, char c, size_t count) const;
  // The bracket that pairs with the one at `index`, in either direction. Fails without one.
  size_t Partner(size_t index) const;
  // The markers that stand for __gm__ are erased at once, and are not among the tokens.
  bool HasGlobalMemoryMarkers() const { return !after_markers_.empty(); }
  bool FollowsGlobalMemoryMarker(size_t index) const;
  // The same goes for those of __kfc_workspace__. These are the tokens that follow one.
  const std::vector<size_t>& AfterWorkspaceMarkers() const { return after_workspace_markers_; }
  // The tokens from `first` up to `end`, on one line.
  std::string Spell(size_t first, size_t end) const;
  // Lines that hold the pragmas, and then a marker that returns to the line of the token.
  std::string Directives(size_t index, const Pragmas& pragmas) const;

  void InsertBefore(size_t index, std::string text);
  void InsertAfter(size_t index, std::string text);
  void Replace(size_t index, std::string text);
  void Erase(size_t first, size_t end);
  // Empties the lines of the pragmas that start with one of these.
  void ErasePragmas(std::initializer_list<std::string_view> names);
  std::string Edited();

  // As "file:line".
  std::string Locate(size_t index) const;
  [[noreturn]] void Fail(size_t index, const std::string& message) const;

 private:
  struct Edit {
    size_t offset;
    size_t erased;
    std::string text;
  };
  struct Position {
    std::string_view quoted_file;  // As a line marker spells it, or empty before the first marker.
    uint64_t line;
  };
  Position PositionOf(size_t index) const;
  size_t OffsetOf(size_t index) const { return tokens_[index].text.data() - text_.data(); }

  std::string_view text_;
  std::vector<Token> tokens_;
  std::vector<size_t> partners_;
  std::vector<size_t> after_markers_;
  std::vector<size_t> after_workspace_markers_;
  std::vector<Edit> edits_;
};

}  // namespace ascsim
