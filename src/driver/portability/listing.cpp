#include "driver/portability/listing.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>
#include <optional>
#include <unordered_map>

#include "driver/flag_text.h"

namespace ascsim {
namespace {

using Step = Listing::Step;
using Number = Outline::Number;
using Text = std::string_view;

constexpr size_t kNowhere = Text::npos;

// Cuts off the text up to the separator, or all of it.
Text Take(Text& text, Text separator) {
  const Text part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), part.size() + separator.size()));
  return part;
}

// Empty if `before` is missing.
Text Between(Text text, Text before, Text after_any_of) {
  const size_t at = text.find(before);
  if (at == kNowhere) return {};
  text.remove_prefix(at + before.size());
  return text.substr(0, text.find_first_of(after_any_of));
}

// Empty if the separator is missing.
Text AfterLast(Text text, Text separator) {
  const size_t at = text.rfind(separator);
  return at == kNowhere ? Text() : text.substr(at + separator.size());
}

int NumberIn(Text text, int base = 10) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

bool IsConstant(Text operand) {
  return !operand.empty() &&
         (std::isdigit(static_cast<uint8_t>(operand[0])) != 0 || operand[0] == '-');
}

bool IsDeviceCode(const Outline& outline, const FileLine& place) {
  const Outline::Definition* function = outline.Around(place);
  return function != nullptr && function->runs_on_device();
}

//   ;; Function scale (_Z5scalej, funcdef_no=3, ...)
//   float scale (uint32_t count)
//   {
//     float _1;
//     [add.asc:7:19] _1 = (float) count_2(D);
//     [add.asc:8:10] _Z3usef (_1);
class GimpleReader {
 public:
  explicit GimpleReader(const Outline& outline) : outline_(outline) {}

  Listing Read(Text text) {
    for (Text previous; !text.empty();) {
      const Text row = Take(text, "\n");
      if (StartsWith(row, ";; Function ")) {
        symbol_ = AfterLast(row.substr(0, row.rfind(", funcdef_no")), "(");
        types_.clear();
      } else if (row == "{") {
        for (Text list = AfterLast(previous.substr(0, previous.size() - 1), " ("); !list.empty();)
          Declare(Take(list, ", "));
      } else if (StartsWith(row, "  [")) {
        ReadStatement(row.substr(3));
      } else if (StartsWith(row, "  ") && row.back() == ';' && row.find('=') == kNowhere) {
        Declare(row.substr(2, row.size() - 3));
      }
      previous = row;
    }
    return std::move(listing_);
  }

 private:
  void Declare(Text declaration) {
    const size_t space = declaration.rfind(' ');
    if (space != kNowhere)
      types_.emplace(declaration.substr(space + 1), declaration.substr(0, space));
  }

  // A value is a temporary, or a version of a variable, such as count_2. Variables of several
  // scopes may share a name.
  Number KindOf(Text value) const {
    value = value.substr(0, value.find('('));
    auto found = types_.equal_range(value);
    if (found.first == found.second) found = types_.equal_range(value.substr(0, value.rfind('_')));
    std::optional<Number> kind;
    for (auto each = found.first; each != found.second; ++each) {
      const Number next = outline_.KindOf(each->second);
      kind = kind.value_or(next) == next ? next : Number::kOther;
    }
    return kind.value_or(Number::kOther);
  }

  // From after the opening bracket of its place.
  void ReadStatement(Text row) {
    size_t close = row.find("] ");
    // A file's name may hold a bracket too.
    while (close != kNowhere && close != 0 && !IsConstant(row.substr(close - 1)))
      close = row.find("] ", close + 1);
    if (close == kNowhere) return;
    Text where = row.substr(0, close);
    where = where.substr(0, where.rfind(':'));
    const Text file = where.substr(0, where.rfind(':'));
    const int line = NumberIn(AfterLast(where, ":"));
    if (!symbol_.empty()) listing_.definitions[std::string(symbol_)] = {std::string(file), line};
    symbol_ = {};
    std::optional<Step> step = StepOf(row.substr(close + 2));
    if (!step) return;
    step->place = {std::string(file), line};
    if (IsDeviceCode(outline_, step->place)) listing_.steps.push_back(std::move(*step));
  }

  std::optional<Step> StepOf(Text statement) const {
    Text value = statement.substr(0, statement.rfind(';'));
    if (const size_t equals = value.find(" = "); equals < value.find(" ("))
      value.remove_prefix(equals + 3);
    if (StartsWith(value, "(")) {
      const Number from = KindOf(AfterLast(value, ") "));
      if (from == Number::kOther) return std::nullopt;
      const Number to = outline_.KindOf(Between(value, "(", ")"));
      if (to == Number::kOther || to == from) return std::nullopt;
      return Step{
          to == Number::kUnsigned ? Step::Kind::kCastToUnsigned : Step::Kind::kCastFromUnsigned,
          {}};
    }
    const Text callee = value.substr(0, value.find(' '));
    if (value.substr(callee.size(), 2) != " (" || value.back() != ')' ||
        IsAnyOf(callee, {"if", "switch"})) {
      return std::nullopt;
    }
    return Step{Step::Kind::kCall, {}, std::string(callee), IsConstant(AfterLast(value, ", "))};
  }

  const Outline& outline_;
  Listing listing_;
  Text symbol_;  // Until its first line is known.
  std::multimap<Text, Text> types_;
};

//   define float @_Z5scalej(i32 %0) !dbg !5 {
//     %1 = uitofp i32 %0 to float, !dbg !7
//   !7 = !DILocation(line: 7, column: 19, scope: !5)
//   !5 = distinct !DISubprogram(name: "scale", file: !1, line: 6, ...)
//   !1 = !DIFile(filename: "add.asc", directory: "/work")
class LlvmReader {
 public:
  explicit LlvmReader(const Outline& outline) : outline_(outline) {}

  Listing Read(Text text) {
    for (Text rest = text; !rest.empty();) {
      const Text row = Take(rest, "\n");
      if (StartsWith(row, "!")) nodes_.emplace(row.substr(0, row.find(' ')), row);
    }
    Listing listing;
    for (Text symbol, unfinished; !text.empty();) {
      Text row = Take(text, "\n");
      if (StartsWith(row, "define ")) symbol = Between(row, "@", "(");
      if (!StartsWith(row, "  ")) continue;
      const Text node = Between(row, ", !dbg ", ",");
      // A call that may throw has its place on a second line.
      if (StartsWith(row, "          to label")) row = unfinished;
      unfinished = row;
      if (node.empty()) continue;
      if (!symbol.empty()) listing.definitions[std::string(symbol)] = PlaceOf(node);
      symbol = {};
      std::optional<Step> step = StepOf(row);
      if (!step) continue;
      step->place = PlaceOf(node);
      if (IsDeviceCode(outline_, step->place)) listing.steps.push_back(std::move(*step));
    }
    return listing;
  }

 private:
  static std::optional<Step> StepOf(Text row) {
    if (row.find(" = fptoui ") != kNowhere) return Step{Step::Kind::kCastToUnsigned, {}};
    if (const Text from = Between(row, " = uitofp ", " "); !from.empty())
      return from == "i1" ? std::nullopt : std::optional(Step{Step::Kind::kCastFromUnsigned, {}});
    if (row.find(" call ") == kNowhere && row.find(" invoke ") == kNowhere) return std::nullopt;
    return Step{Step::Kind::kCall,
                {},
                std::string(Between(row, " @", "( ")),
                IsConstant(AfterLast(row.substr(0, row.rfind(')')), " "))};
  }

  Text Field(Text node, Text name, Text ends = ",)") const {
    const auto found = nodes_.find(node);
    return found == nodes_.end() ? Text() : Between(found->second, name, ends);
  }

  static std::string Unescape(Text text) {
    std::string plain(Take(text, "\\"));
    while (!text.empty()) {
      const bool backslash = text[0] == '\\';
      plain += backslash ? '\\' : static_cast<char>(NumberIn(text.substr(0, 2), 16));
      text.remove_prefix(std::min<size_t>(text.size(), backslash ? 1 : 2));
      plain += Take(text, "\\");
    }
    return plain;
  }

  FileLine PlaceOf(Text location) const {
    const Text file = Field(Field(location, "scope: "), "file: ");
    // clang moves the part of a path that it shares with the working directory to `directory`.
    const std::filesystem::path folder = Unescape(Field(file, "directory: \"", "\""));
    return {folder / Unescape(Field(file, "filename: \"", "\"")),
            NumberIn(Field(location, "line: "))};
  }

  const Outline& outline_;
  std::unordered_map<Text, Text> nodes_;
};

}  // namespace

Listing ReadGimple(std::string_view text, const Outline& outline) {
  return GimpleReader(outline).Read(text);
}

Listing ReadLlvm(std::string_view text, const Outline& outline) {
  return LlvmReader(outline).Read(text);
}

}  // namespace ascsim
