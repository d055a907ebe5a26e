#include "driver/op/kernel_scan.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <optional>

#include "driver/rewrite/declarations.h"

namespace ascsim::op {
namespace {

struct Span {
  size_t first;
  size_t end;
};

// The comma-separated parts between the parenthesis at `open` and its partner.
std::vector<Span> ArgumentsAt(const Source& source, size_t open) {
  const size_t close = source.Partner(open);
  std::vector<Span> arguments;
  for (size_t first = open + 1, at = first; at <= close && close > open + 1; ++at) {
    if (source[at].Is("(")) at = source.Partner(at);
    if (at != close && !source[at].Is(",")) continue;
    arguments.push_back({first, at});
    first = at + 1;
  }
  return arguments;
}

std::optional<uint64_t> NumberIn(const Source& source, Span span) {
  while (source[span.first].Is("(") && source.Partner(span.first) == span.end - 1)
    span = {span.first + 1, span.end - 1};
  std::string text(source[span.first].text);
  if (span.end != span.first + 1 || std::isdigit(text[0]) == 0) return std::nullopt;
  text.erase(std::remove(text.begin(), text.end(), '\''), text.end());
  const bool binary = text.rfind("0b", 0) == 0 || text.rfind("0B", 0) == 0;
  return std::strtoull(text.c_str() + (binary ? 2 : 0), nullptr, binary ? 2 : 0);
}

}  // namespace

KernelScan ScanKernel(const std::string& preprocessed, const std::string& file,
                      const std::string& entry, size_t parameter_count, bool has_tiling_class) {
  const Source source(preprocessed);
  KernelScan scan;
  Function kernel;
  size_t first_read = Source::kNone;
  for (size_t at = 0; at < source.size(); ++at) {
    const Token& token = source[at];
    if (token.Is("ASCSIM_DEFAULT_TILING")) first_read = std::min(first_read, at);
    if (token.Is(kGlobalMarker)) {
      const Function function = FunctionAround(source, at);
      if (function.end != Source::kNone && source[NameOf(source, function)].Is(entry))
        kernel = function;
    }
    if (!source[at + 1].Is("(")) continue;
    if (token.Is("TILING_KEY_IS") || token.Is("TILING_KEY_LIST")) {
      for (const Span& argument : ArgumentsAt(source, at + 1)) {
        const std::optional<uint64_t> key = NumberIn(source, argument);
        if (key) scan.keys.insert(*key);
        scan.has_symbolic_keys |= !key;
      }
    } else if (token.Is("KERNEL_TASK_TYPE")) {
      const std::vector<Span> arguments = ArgumentsAt(source, at + 1);
      const auto key = arguments.size() == 2 ? NumberIn(source, arguments[0]) : std::nullopt;
      if (!key) source.Fail(at, "KERNEL_TASK_TYPE takes a number and a kernel type");
      scan.kinds[*key] = source[arguments[1].end - 1].text;
    } else if (token.Is(kKindMarker)) {
      scan.default_kind = source[source.Partner(at + 1) - 1].text;
    } else if (token.Is("REGISTER_TILING_DEFAULT")) {
      const std::vector<Span> arguments = ArgumentsAt(source, at + 1);
      if (arguments.empty()) source.Fail(at, "REGISTER_TILING_DEFAULT takes a struct");
      scan.tiling_struct = source.Spell(at + 2, arguments.back().end);
    }
  }
  if (kernel.end == Source::kNone) {
    throw SourceError(
        fmt::format("{}:1: error: there is no kernel named {}, the operator's name in snake case",
                    file, entry));
  }
  scan.is_template = IsTemplate(source, kernel);
  for (const ascsim::Parameter& each : ParametersOf(source, kernel)) {
    scan.parameters.push_back(each.name.empty() ? fmt::format("argument_{}", scan.parameters.size())
                                                : each.name);
  }
  if (scan.parameters.size() != parameter_count) {
    source.Fail(kernel.parameters,
                fmt::format("the kernel takes {} arguments, but its definition gives it "
                            "{}: the inputs, the outputs, the workspace and the tiling",
                            scan.parameters.size(), parameter_count));
  }
  if (first_read != Source::kNone && !has_tiling_class && scan.tiling_struct.empty()) {
    source.Fail(first_read,
                "GET_TILING_DATA has no struct to read; use REGISTER_TILING_DATA_CLASS with this "
                "operator's name on the host, or REGISTER_TILING_DEFAULT here");
  }
  return scan;
}

}  // namespace ascsim::op
