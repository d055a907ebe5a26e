// The workflow commands that make GitHub Actions show a finding beside its line.
#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <string_view>

#include "check/report/formats.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;

std::string Escaped(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    const bool plain = special.find(c) == std::string_view::npos;
    escaped += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<int>(c));
  }
  return escaped;
}

// GitHub knows a file by its path in the checkout.
std::string PathInCheckout(const std::string& file) {
  const char* checkout = std::getenv("GITHUB_WORKSPACE");
  std::error_code error;
  if (checkout == nullptr || !fs::exists(file, error)) return file;
  const fs::path path = fs::relative(file, checkout, error);
  return path.empty() || *path.begin() == ".." ? file : path.string();
}

}  // namespace

bool IsOnGitHubActions() {
  const char* value = std::getenv("GITHUB_ACTIONS");
  return value != nullptr && std::string_view(value) == "true";
}

std::string FormatAnnotation(const Finding& finding) {
  const Place& place = finding.places.front();
  const std::string where =
      place.line == 0 ? ""
                      : fmt::format("file={},line={},",
                                    Escaped(PathInCheckout(place.file), "%\r\n:,"), place.line);
  std::string text = FormatText(finding, false);
  text.pop_back();
  return fmt::format("::{} {}title={}::{}\n", NameOf(finding.severity), where, NameOf(finding.rule),
                     Escaped(text, "%\r\n"));
}

}  // namespace ascsim
