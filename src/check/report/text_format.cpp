#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "check/report/formats.h"
#include "support/text.h"

namespace ascsim {
namespace {

constexpr const char* kBold = "1";
constexpr const char* kRed = "1;31";
constexpr const char* kGreen = "1;32";
constexpr const char* kMagenta = "1;35";
constexpr const char* kCyan = "36";

std::string SourceLine(const Place& place) {
  // One line is too short to show its encoding.
  std::ostringstream whole;
  whole << std::ifstream(place.file).rdbuf();
  std::istringstream file(ToUtf8(whole.str()));
  std::string text;
  for (int line = 0; line < place.line; ++line) {
    if (!std::getline(file, text)) return "";
  }
  // Control characters in someone's source must not reach the terminal.
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' '; }, ' ');
  text.erase(text.find_last_not_of(' ') + 1);
  return text.erase(0, text.find_first_not_of(' '));
}

std::string Location(const Place& place) {
  return place.line == 0 ? "ascsim" : fmt::format("{}:{}", place.file, place.line);
}

}  // namespace

std::string ActorOf(const Place& place) {
  if (place.task == kHost) return "the host";
  return fmt::format("{} {}, pipe {}", BlockWord(place.task.kind), place.task.block,
                     NameOf(place.pipe));
}

std::string FormatText(const Finding& finding, bool colour) {
  const auto paint = [&](const char* code, const std::string& text) {
    return colour ? fmt::format("\033[{}m{}\033[0m", code, text) : text;
  };
  const bool error = finding.severity == Severity::kError;
  std::string text =
      fmt::format("{} {} {} [{}]\n", paint(kBold, Location(finding.places.front()) + ":"),
                  paint(error ? kRed : kMagenta, std::string(NameOf(finding.severity)) + ":"),
                  paint(kBold, ToUtf8(finding.message)), NameOf(finding.rule));
  for (const Place& place : finding.places) {
    text += fmt::format("  {}{}{}{}\n", place.line == 0 ? "" : Location(place) + ": ",
                        paint(kCyan, ActorOf(place)), place.note.empty() ? "" : ": ", place.note);
    const std::string source = SourceLine(place);
    if (!source.empty()) text += fmt::format("  {:>5} | {}\n", place.line, source);
    for (size_t i = 0; &place == &finding.places.front() && i < finding.stack.size(); ++i)
      text += fmt::format("        called from {}\n", Location(finding.stack[i]));
  }
  if (!finding.kernel.empty()) {
    text += fmt::format("  in kernel {}{}\n", finding.kernel,
                        finding.count > 1 ? fmt::format(", {} times", finding.count) : "");
  }
  if (!finding.fix.empty()) text += fmt::format("  {} {}\n", paint(kGreen, "fix:"), finding.fix);
  return text;
}

}  // namespace ascsim
