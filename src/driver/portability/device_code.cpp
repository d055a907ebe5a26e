#include "driver/portability/device_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <optional>
#include <set>
#include <tuple>

#include "driver/flag_text.h"

namespace ascsim {
namespace {

using Step = Listing::Step;
using Definition = Outline::Definition;

struct Complaint {
  std::string message;
  std::string fix;
  bool once_per_function = false;
};

Complaint UnsignedCast(bool from_unsigned) {
  if (from_unsigned) {
    return {"the device compiler refuses a cast from an unsigned integer to a floating type",
            "go through a signed integer, as in static_cast<float>(static_cast<int32_t>(count))"};
  }
  return {"the device compiler refuses a cast from a floating type to an unsigned integer",
          "go through a signed integer, as in static_cast<uint32_t>(static_cast<int32_t>(value))"};
}

// half and bfloat16_t are classes here, so their casts are calls. A constructor's symbol ends in
// the letter for the type that it converts.
std::optional<Complaint> Float16Cast(const Step& call) {
  const std::string& symbol = call.callee;
  if (StartsWith(symbol, "_ZNK6ascsim7Float16I10bfloat16_tLi7EEcvf")) {
    return Complaint{"the device compiler refuses a scalar cast from bfloat16_t",
                     "write AscendC::ToFloat(value), or use a vector Cast"};
  }
  const bool bfloat16 = StartsWith(symbol, "_ZN10bfloat16_tCI");
  const size_t end = symbol.rfind("Li0EEET_");
  if ((!bfloat16 && !StartsWith(symbol, "_ZN4halfCI")) || end == std::string::npos ||
      symbol[end - 2] != 'I' || call.last_argument_is_constant) {
    return std::nullopt;
  }
  const auto is_from = [&](std::string_view letters) {
    return letters.find(symbol[end - 1]) != std::string_view::npos;
  };
  if (is_from("htjmy")) return UnsignedCast(true);
  if (!bfloat16 || !is_from("fd")) return std::nullopt;
  return Complaint{"the device compiler refuses a scalar cast to bfloat16_t",
                   "write AscendC::ToBfloat16(value), or use a vector Cast"};
}

// The class or function of namespace std that a symbol belongs to. Empty for any other symbol, and
// for the library's private names.
std::string StandardName(std::string_view symbol) {
  const auto skip = [&](std::string_view prefix) {
    const bool found = StartsWith(symbol, prefix);
    if (found) symbol.remove_prefix(prefix.size());
    return found;
  };
  if (!skip("_ZNK") && !skip("_ZN") && !skip("_Z")) return "";
  if (skip("So") || skip("Stls")) return "ostream";
  if (skip("Ss")) return "string";
  if (!skip("St")) return "";
  if (!skip("7__cxx11")) skip("3__1");
  size_t length = 0;
  const char* digits_end =
      std::from_chars(symbol.data(), symbol.data() + symbol.size(), length).ptr;
  symbol = symbol.substr(digits_end - symbol.data(), length);
  skip("basic_");
  return StartsWith(symbol, "_") ? "" : std::string(symbol);
}

// The device compiler has these built in, for scalars. Here they may resolve to the host's.
bool IsBuiltIn(std::string_view name) { return IsAnyOf(name, {"abs", "max", "min", "sqrt"}); }

std::string Replacement(const std::string& name) {
  if (IsBuiltIn(name)) return fmt::format("write {}(...) without std::", name);
  if (name == "ostream") return "print with AscendC::printf";
  return "write a loop or a small __aicore__ function, keep data in a tensor or a plain array, or "
         "compute the value on the host";
}

std::optional<Complaint> LibraryCall(const std::string& symbol, const Definition& caller,
                                     const Outline& outline) {
  if (StartsWith(symbol, "_Znw") || StartsWith(symbol, "_Zna")) {
    if (caller.words.count("new") == 0 || symbol.find("Pv") != std::string::npos)
      return std::nullopt;
    return Complaint{"the chip has no heap for new", "use a local variable, or a TBuf"};
  }
  const bool is_c = !StartsWith(symbol, "_Z");
  const std::string name = is_c ? symbol : StandardName(symbol);
  // These leave no code behind, are the same on the chip, or get a finding when they run.
  if (IsAnyOf(name, {"", "addressof", "allocator", "forward", "initializer_list",
                     "integral_constant", "is_constant_evaluated", "launder", "move",
                     "numeric_limits", "abort", "clock", "exit", "printf"})) {
    return std::nullopt;
  }
  const bool qualified = caller.words.count("std::" + name) != 0;
  // Here, the tuples of AscendC::Std are the host's.
  if ((IsBuiltIn(name) || IsAnyOf(name, {"get", "make_tuple", "tie", "tuple"})) && !qualified)
    return std::nullopt;
  // The compiler makes calls of its own, and so do the macros of assert and of the toolkit.
  if (is_c && (caller.words.count(name) == 0 || StartsWith(name, "_") ||
               StartsWith(name, "ascsim") || outline.IsDeclaredForDevice(name))) {
    return std::nullopt;
  }
  return Complaint{is_c && !qualified
                       ? fmt::format("the device compiler refuses the host's C function {}", name)
                       : fmt::format("the device compiler refuses the C++ library's std::{}", name),
                   Replacement(name), true};
}

// A constructor or destructor is called by one symbol, and defined by another.
const Definition* DefinitionOf(std::string symbol, const Listing& listing, const Outline& outline) {
  auto found = listing.definitions.find(symbol);
  for (size_t at = 1; found == listing.definitions.end() && at < symbol.size(); ++at) {
    if (symbol[at] != '1' || (symbol[at - 1] != 'C' && symbol[at - 1] != 'D')) continue;
    symbol[at] = '2';
    found = listing.definitions.find(symbol);
    symbol[at] = '1';
  }
  return found == listing.definitions.end() ? nullptr : outline.Around(found->second);
}

// The toolkit's macros define functions too, which have __aicore__ in the vendor's version.
bool IsWrittenOut(const Definition& function) {
  std::ifstream file(function.file);
  std::string line;
  for (int number = 0; number < function.first_line; ++number) {
    if (!std::getline(file, line)) return false;
  }
  return line.find(function.name) != std::string::npos;
}

std::optional<Complaint> Judge(const Step& step, const Definition& caller, const Listing& listing,
                               const Outline& outline) {
  if (step.kind != Step::Kind::kCall)
    return UnsignedCast(step.kind == Step::Kind::kCastFromUnsigned);
  const Definition* callee = DefinitionOf(step.callee, listing, outline);
  if (callee == nullptr) {
    const std::optional<Complaint> cast = Float16Cast(step);
    return cast ? cast : LibraryCall(step.callee, caller, outline);
  }
  // A member that the compiler writes may share its line with another function.
  const bool is_named =
      step.callee == callee->name ||
      step.callee.find(fmt::format("{}{}", callee->name.size(), callee->name)) != std::string::npos;
  if (callee->kind != Definition::Kind::kHost || (!is_named && callee->name != "operator") ||
      !IsWrittenOut(*callee)) {
    return std::nullopt;
  }
  return Complaint{fmt::format("the device compiler refuses a call of {}, which is a host function",
                               is_named ? callee->name : "an operator"),
                   fmt::format("write __aicore__ inline before its definition at {}:{}",
                               callee->file, callee->first_line),
                   true};
}

}  // namespace

std::vector<Refusal> RefusalsIn(const Listing& listing, const Outline& outline) {
  std::vector<Step> steps = listing.steps;
  std::stable_sort(steps.begin(), steps.end(),
                   [](const Step& a, const Step& b) { return a.place.line < b.place.line; });
  std::vector<Refusal> refusals;
  std::set<std::tuple<const Definition*, int, std::string>> said;
  for (const Step& step : steps) {
    const Definition& caller = *outline.Around(step.place);
    const std::optional<Complaint> complaint = Judge(step, caller, listing, outline);
    if (!complaint) continue;
    const int line = complaint->once_per_function ? 0 : step.place.line;
    if (!said.emplace(&caller, line, complaint->message).second) continue;
    refusals.push_back({caller.file, step.place.line, complaint->message, complaint->fix,
                        caller.kind == Definition::Kind::kKernel ? caller.name : ""});
  }
  return refusals;
}

}  // namespace ascsim
