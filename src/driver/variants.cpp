#include "driver/variants.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "driver/compile_options.h"

namespace ascsim {
namespace {

constexpr size_t kMostVariants = 10'000;
constexpr std::string_view kOpeners = "([{<";
constexpr std::string_view kClosers = ")]}>";

bool IsIdentifier(const std::string& name) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
         std::all_of(name.begin(), name.end(), is_letter);
}

// Whether a bracket opens here that is closed later. A shift is none.
bool Opens(const std::string& text, size_t at) {
  const size_t kind = kOpeners.find(text[at]);
  const bool shifts = text[at] == '<' && (text[at + 1] == '<' || (at != 0 && text[at - 1] == '<'));
  return kind != std::string::npos && !shifts && text.find(kClosers[kind], at) != std::string::npos;
}

// A comma within brackets belongs to the value, as in Shape<64,128>.
Command SplitValues(const std::string& list) {
  Command values(1);
  std::string awaited;
  for (size_t at = 0; at < list.size(); ++at) {
    if (Opens(list, at)) awaited += kClosers[kOpeners.find(list[at])];
    if (!awaited.empty() && list[at] == awaited.back()) awaited.pop_back();
    if (list[at] == ',' && awaited.empty()) {
      values.emplace_back();
    } else {
      values.back() += list[at];
    }
  }
  return values;
}

// One pass, so that a value which looks like {NAME} stays as it is.
std::string Substituted(const std::string& argument, const Variant& variant) {
  std::string result;
  for (size_t at = 0; at < argument.size();) {
    const auto named = std::find_if(variant.values.begin(), variant.values.end(), [&](auto& each) {
      return argument.compare(at, each.first.size() + 2, "{" + each.first + "}") == 0;
    });
    result += named == variant.values.end() ? argument.substr(at, 1) : named->second;
    at += named == variant.values.end() ? 1 : named->first.size() + 2;
  }
  return result;
}

}  // namespace

std::vector<Variant> Combine(const Command& settings, const Command& arguments) {
  std::vector<Variant> variants(1);
  for (const std::string& setting : settings) {
    const auto refuse = [&](const char* why) {
      return UsageError(fmt::format("--vary {}: {}", setting, why));
    };
    const std::string name = setting.substr(0, setting.find('='));
    if (name == setting || !IsIdentifier(name))
      throw refuse("expected a name and its values, such as TILE=1024,4096");
    for (const auto& [earlier, value] : variants.front().values) {
      if (earlier == name) throw refuse("this name is varied already");
    }
    const Command values = SplitValues(setting.substr(name.size() + 1));
    for (const std::string& value : values) {
      if (value.empty()) throw refuse("a value is empty");
      if (std::count(values.begin(), values.end(), value) > 1) throw refuse("a value comes twice");
    }
    if (variants.size() * values.size() > kMostVariants)
      throw UsageError(fmt::format("--vary gives more than {} combinations", kMostVariants));
    const bool is_macro = std::none_of(arguments.begin(), arguments.end(), [&](auto& argument) {
      return argument.find("{" + name + "}") != std::string::npos;
    });
    for (const Variant& earlier : std::exchange(variants, {})) {
      for (const std::string& value : values) {
        variants.push_back(earlier);
        variants.back().values.emplace_back(name, value);
        if (is_macro) variants.back().definitions.push_back(fmt::format("{}={}", name, value));
      }
    }
  }
  for (Variant& variant : variants) {
    for (const std::string& argument : arguments)
      variant.arguments.push_back(Substituted(argument, variant));
  }
  return variants;
}

std::set<std::string> UnfilledNames(const Command& arguments, const Variant& variant) {
  std::set<std::string> names;
  for (const std::string& argument : arguments) {
    for (size_t at = argument.find('{'); at != std::string::npos; at = argument.find('{', at + 1)) {
      const size_t end = argument.find('}', at);
      if (end == std::string::npos || (at != 0 && argument[at - 1] == '$')) continue;
      const std::string name = argument.substr(at + 1, end - at - 1);
      if (IsIdentifier(name)) names.insert(name);
    }
  }
  for (const auto& [name, value] : variant.values) names.erase(name);
  return names;
}

}  // namespace ascsim
