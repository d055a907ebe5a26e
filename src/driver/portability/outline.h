// What a source's tokens say about its functions and type names. The compiler's listing, which has
// the types and the resolved calls, knows nothing of __aicore__.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "driver/portability/line_map.h"
#include "driver/rewrite/declarations.h"

namespace ascsim {

class Outline {
 public:
  enum class Number : uint8_t { kOther, kUnsigned, kFloating };

  struct Definition {
    // kEither may serve the device too: it is constexpr, or a declaration of its name is qualified.
    enum class Kind : uint8_t { kKernel, kDevice, kEither, kHost };
    Kind kind;
    std::string file;  // As the compiler was given it.
    std::string name;  // Without its class. "operator" for any operator.
    int first_line;
    int last_line;
    std::set<std::string, std::less<>> words{};  // In device code: each name, and each `std::name`.

    bool runs_on_device() const { return kind == Kind::kKernel || kind == Kind::kDevice; }
  };

  explicit Outline(std::string_view preprocessed);

  // The user's function that holds the line. Of several, one that runs on the device.
  const Definition* Around(const FileLine& place) const;
  bool IsDeclaredForDevice(const std::string& name) const { return declared_.count(name) != 0; }
  // Follows aliases. A name that stands for several kinds of type is kOther.
  Number KindOf(std::string_view type) const { return KindOf(type, 0); }

 private:
  // Gives the last token that it has dealt with.
  size_t AddFunction(const Source& source, const LineMap& lines, size_t open);
  void AddAlias(const Source& source, size_t keyword);
  Number KindOf(std::string_view type, int depth) const;

  std::map<std::string, std::vector<Definition>> definitions_;  // By file.
  mutable std::map<std::string, std::string> normal_paths_;
  std::set<std::string> declared_;
  std::map<std::string, std::set<std::string>, std::less<>> aliases_;
};

}  // namespace ascsim
