#include "timing/report/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <map>

namespace ascsim::timing {

std::string Printable(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return text;
}

std::string Count(uint64_t count, std::string_view singular, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", singular);
  return plural.empty() ? fmt::format("{} {}s", count, singular)
                        : fmt::format("{} {}", count, plural);
}

std::string ShortName(const SourceLine& line) {
  return fmt::format("{}:{}", line.file.substr(line.file.rfind('/') + 1), line.line);
}

std::string Describe(const BriefFinding& finding) {
  const std::string place = finding.place.line > 0 ? ShortName(finding.place) + ": " : "";
  return Printable(
      fmt::format("{}{}: {} [{}]", place, finding.severity, finding.message, finding.rule));
}

std::string SignalName(int signal) {
  static const std::map<int, const char*> names = {{0, ""},
                                                   {SIGABRT, "SIGABRT"},
                                                   {SIGALRM, "SIGALRM"},
                                                   {SIGBUS, "SIGBUS"},
                                                   {SIGFPE, "SIGFPE"},
                                                   {SIGHUP, "SIGHUP"},
                                                   {SIGILL, "SIGILL"},
                                                   {SIGINT, "SIGINT"},
                                                   {SIGKILL, "SIGKILL"},
                                                   {SIGPIPE, "SIGPIPE"},
                                                   {SIGQUIT, "SIGQUIT"},
                                                   {SIGSEGV, "SIGSEGV"},
                                                   {SIGTERM, "SIGTERM"},
                                                   {SIGTRAP, "SIGTRAP"},
                                                   {SIGXCPU, "SIGXCPU"},
                                                   {SIGXFSZ, "SIGXFSZ"}};
  const auto known = names.find(signal);
  return known != names.end() ? known->second : fmt::format("signal {}", signal);
}

std::string DescribeEnding(int exit_code, const std::string& signal) {
  if (signal.empty()) return fmt::format("the program ended with status {}", exit_code);
  return fmt::format("the program was ended by {} (status {})", Printable(signal), exit_code);
}

std::string Table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment) {
  std::vector<size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = Printable(row[i]);
      line += alignment[i] == '<' ? fmt::format("  {:<{}}", cell, widths[i])
                                  : fmt::format("  {:>{}}", cell, widths[i]);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

}  // namespace ascsim::timing
