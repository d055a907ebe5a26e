#include "utils/other_formats.h"

#include <algorithm>
#include <cctype>
#include <string>

namespace custom_ops {
namespace {

using namespace std::string_view_literals;

constexpr size_t kNone = std::string_view::npos;
// Fewer characters than this occur in raw elements by chance.
constexpr size_t kShortestText = 8;

// A short magic string counts only with a word that follows it closely.
struct Signature {
  size_t offset;
  std::string_view magic;
  std::string_view word;
  const char* format;
};

constexpr Signature kSignatures[] = {
    {0, "PK\3\4", ".npy", "a .npz archive"},       {0, "PK\3\4", "data.pkl", "a PyTorch file"},
    {0, "PK\3\4", "\0"sv, "a zip archive"},        {0, "\x1F\x8B\x08\0"sv, "", "a gzip archive"},
    {0, "\x1F\x8B\x08\x08", "", "a gzip archive"},  // With the name of the original.
    {0, "\x89HDF\r\n", "", "an HDF5 file"},        {0, "MATLAB ", "MAT-file", "a MATLAB file"},
    {0, "\x80", "numpy.", "a Python pickle"},      {0, "\x80", "torch.", "a Python pickle"},
    {8, "{\"", "\":{\"", "a safetensors file"},
};

// Without a byte-order mark. UTF-16 loses its zero bytes, which leaves its digits readable.
std::string Characters(std::string_view start) {
  if (start.substr(0, 3) == "\xEF\xBB\xBF") return std::string(start.substr(3));
  if (start.substr(0, 2) != "\xFF\xFE" && start.substr(0, 2) != "\xFE\xFF") {
    return std::string(start);
  }
  std::string text(start.substr(2));
  text.erase(std::remove(text.begin(), text.end(), '\0'), text.end());
  return text;
}

bool IsPrintable(std::string_view text) {
  const auto is_text = [](unsigned char c) { return std::isprint(c) || std::isspace(c); };
  return text.size() >= kShortestText && text.find_first_of("\n,") != kNone &&
         std::all_of(text.begin(), text.end(), is_text);
}

bool IsListOfNumbers(std::string_view text) {
  return text.size() >= kShortestText && text.find_first_of(",; \t\n") != kNone &&
         text.find_first_of("0123456789") != kNone &&
         text.find_first_not_of("0123456789+-.eE,; \t\r\n") == kNone;
}

}  // namespace

const char* ContainerFormat(std::string_view start) {
  start = start.substr(0, 300);
  for (const auto& [offset, magic, word, format] : kSignatures) {
    if (start.find(magic, offset) == offset && start.find(word) != kNone) return format;
  }
  return nullptr;
}

bool LooksLikeText(std::string_view start) {
  const std::string text = Characters(start);
  // A table's first line may be a heading in any language and encoding.
  const std::string_view after_heading = std::string_view(text).substr(text.find('\n') + 1);
  return IsPrintable(text) || IsListOfNumbers(text) || IsListOfNumbers(after_heading);
}

}  // namespace custom_ops
