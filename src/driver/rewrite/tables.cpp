#include "driver/rewrite/tables.h"

#include <fmt/core.h>

#include <set>

#include "driver/rewrite/declarations.h"

namespace ascsim {
namespace {

class Tables {
 public:
  Tables(Source& source, Side side) : source_(source), side_(side) {}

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
    // One that was declared before is visible to the linker, and is shared like any variable.
    if (side_ == Side::kExtra && !declared) {
      source_.InsertAfter(end, LateReference(table, type, image, name));
      return end;
    }
    source_.InsertAfter(
        end,
        fmt::format(" [[maybe_unused]] {0} {1} {2} = *static_cast<std::remove_reference_t<{1}>*>("
                    "::ascsim::PlaceInGlobalMemory({3}, sizeof({3})));",
                    shared     ? "inline"
                    : internal ? "static"
                               : "",
                    type, table, image));
    if (side_ == Side::kMain && !declared) {
      source_.InsertAfter(end,
                          fmt::format(" [[maybe_unused]] static const bool ascsim_shares_{0} = "
                                      "::ascsim::ShareTable(::ascsim_extra_sides, \"{0}\", {0});",
                                      table));
    }
    return end;
  }

  // An extra side runs no initialisers, and C++ cannot bind a reference later. So the reference and
  // a pointer that the runtime sets are two names for one word, which the assembler defines.
  static std::string LateReference(std::string_view table, const std::string& type,
                                   const std::string& image, size_t serial) {
    return fmt::format(
        " __asm__(\".local ascsim_table{3}\\n.comm ascsim_table{3},8,8\");"
        " extern {1} {0} __asm__(\"ascsim_table{3}\");"
        " extern void* ascsim_address{3} __asm__(\"ascsim_table{3}\");"
        " __attribute__((constructor)) static void AscsimRegisterTable{3}() {{"
        " ::ascsim::AddSideTable(::ascsim_extra_sides, \"{0}\", &ascsim_address{3}, {2}, "
        "sizeof({2})); }}",
        table, type, image, serial);
  }

  Source& source_;
  Side side_;
  std::set<std::string_view> declared_;  // By an extern declaration, which fixes the type.
};

}  // namespace

void PlaceTablesInGlobalMemory(Source& source, Side side) {
  if (source.HasGlobalMemoryMarkers()) Tables(source, side).Run();
}

}  // namespace ascsim
