#include "driver/rewrite/tables.h"

#include <fmt/core.h>

#include <set>

#include "driver/rewrite/declarations.h"

namespace ascsim {
namespace {

class Tables {
 public:
  explicit Tables(Source& source) : source_(source) {}

  void Run() {
    size_t first = 0;
    for (size_t at = 0; at < source_.size(); ++at) {
      if (source_.FollowsGlobalMemoryMarker(at)) at = TakeDeclaration(first, at);
      const bool opens_scope =
          source_[at].Is("{") && (Has(first, at, {"namespace"}) || source_[at - 2].Is("extern"));
      if (source_[at].IsOpener() && !opens_scope) at = source_.Partner(at);
      if (EndsStatement(source_[at])) first = at + 1;
    }
  }

 private:
  bool Has(size_t first, size_t end, std::initializer_list<std::string_view> words) const {
    while (first < end && !source_[first].IsAnyOf(words)) ++first;
    return first < end;
  }

  // Gives the semicolon if the declaration is one of a single array, and otherwise `marked`.
  size_t TakeDeclaration(size_t first, size_t marked) {
    size_t open = marked;
    while (IsName(source_[open]) || source_[open].Is("::")) ++open;
    const size_t name = open - 1;
    if (!source_[open].Is("[") || open == marked || !IsName(source_[name]) ||
        source_[name - 1].Is("::") || Has(first, name, {"typedef", "using", "template", "="})) {
      return marked;
    }
    size_t end = open;
    for (; !source_[end].Is(";"); ++end) {
      if (source_[end].IsAnyOf({",", ""}) || source_[end].IsCloser()) return marked;
      if (source_[end].IsOpener()) end = source_.Partner(end);
    }
    const std::string_view table = source_[name].text;
    const bool external = Has(first, name, {"extern"});
    if (external && !Has(open, end, {"=", "{"})) {
      source_.Replace(name, fmt::format("(&{})", table));
      declared_.insert(table);
      return end;
    }
    const std::string image = fmt::format("ascsim_image_of_{}", table);
    const bool declared = declared_.count(table) != 0;
    const std::string type =
        declared ? fmt::format("decltype({})", table) : fmt::format("decltype(({}))", image);
    // Unlike the array, a reference to constants would be visible to other files.
    const bool shared = Has(first, name, {"inline"});
    const bool internal =
        !declared && !external && Has(first, name, {"static", "const", "constexpr"});
    source_.Replace(name, image);
    source_.InsertAfter(
        end,
        fmt::format(" [[maybe_unused]] {0} {1} {2} = *static_cast<std::remove_reference_t<{1}>*>("
                    "::ascsim::PlaceInGlobalMemory({3}, sizeof({3})));",
                    shared     ? "inline"
                    : internal ? "static"
                               : "",
                    type, table, image));
    return end;
  }

  Source& source_;
  std::set<std::string_view> declared_;  // By an extern declaration, which fixes the type.
};

}  // namespace

void PlaceTablesInGlobalMemory(Source& source) {
  if (source.HasGlobalMemoryMarkers()) Tables(source).Run();
}

}  // namespace ascsim
