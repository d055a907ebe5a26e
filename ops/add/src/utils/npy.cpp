#include "utils/npy.h"

#include <algorithm>
#include <charconv>

namespace custom_ops {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kLengthOffset = kMagic.size() + 2;  // After the major and minor version.
constexpr size_t kMostAxes = 64;                     // NumPy's limit.
constexpr size_t kDataAlignment = 64;
constexpr char kNativeOrder = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';

std::string TypeCode(const TypeInfo& info) { return info.kind + std::to_string(info.bytes); }

[[noreturn]] void RefuseType(const std::string& name) {
  throw Error("unsupported type " + name + "; the types are " + TypeNames());
}

// "f16" is float128 to those who saved it.
std::string NameOfTypeCode(std::string_view code) {
  if (code == "f16") return "float128";
  if (code == "O") return "object";
  std::string shown(code.substr(0, 32));
  const auto is_garbage = [](unsigned char c) { return c < ' ' || c > '~'; };
  std::replace_if(shown.begin(), shown.end(), is_garbage, '?');
  return "'" + shown + "'";
}

// Reads a Python literal such as {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }.
class DictionaryParser {
 public:
  explicit DictionaryParser(std::string_view text) : rest_(text) {}

  NpyHeader Parse() {
    NpyHeader header{};
    bool has_type = false;
    bool has_order = false;
    bool has_shape = false;
    Expect("{");
    while (!Accept("}")) {
      const std::string_view key = String();
      Expect(":");
      if (key == "descr") {
        Type(header);
        has_type = true;
      } else if (key == "fortran_order") {
        header.fortran_order = Accept("True");
        if (!header.fortran_order) Expect("False");
        has_order = true;
      } else if (key == "shape") {
        header.layout.shape = Tuple();
        has_shape = true;
      } else {
        Fail("'descr', 'fortran_order' or 'shape'");
      }
      if (!Sees("}")) Expect(",");
    }
    SkipSpace();
    if (!rest_.empty()) Fail("nothing after }");
    if (!has_type || !has_order || !has_shape) Fail("'descr', 'fortran_order' and 'shape'");
    return header;
  }

 private:
  [[noreturn]] static void Fail(std::string_view expected) {
    throw Error("damaged .npy header: expected " + std::string(expected));
  }

  void SkipSpace() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }
  bool Sees(std::string_view word) {
    SkipSpace();
    return rest_.substr(0, word.size()) == word;
  }
  bool Accept(std::string_view word) {
    if (!Sees(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }
  void Expect(std::string_view word) {
    if (!Accept(word)) Fail(word);
  }

  std::string_view String() {
    if (!Sees("'") && !Sees("\"")) Fail("a string");
    const size_t end = rest_.find(rest_[0], 1);
    if (end == std::string_view::npos) Fail("a closing quote");
    const std::string_view text = rest_.substr(1, end - 1);
    rest_.remove_prefix(end + 1);
    return text;
  }

  void Type(NpyHeader& header) {
    if (Sees("[")) RefuseType("(a structured array)");
    std::string_view code = String();
    if (code.find_first_of("<>|=") == 0) {
      header.swapped = (code[0] == '<' || code[0] == '>') && code[0] != kNativeOrder;
      code.remove_prefix(1);
    }
    for (const TypeInfo& info : kTypes) {
      if (code != TypeCode(info)) continue;
      header.layout.type = info.type;
      return;
    }
    RefuseType(NameOfTypeCode(code));
  }

  Shape Tuple() {
    Shape shape;
    Expect("(");
    while (!Accept(")")) {
      uint64_t length = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), length);
      if (error != std::errc()) Fail("a length from 0 to 2^64 - 1");
      if (shape.size() == kMostAxes) Fail("at most 64 dimensions");
      shape.push_back(length);
      rest_.remove_prefix(end - rest_.data());
      Accept("L");  // Python 2 wrote long integers so.
      if (!Sees(")")) Expect(",");
    }
    return shape;
  }

  std::string_view rest_;
};

}  // namespace

bool HasNpyMagic(std::string_view start) { return start.substr(0, kMagic.size()) == kMagic; }

NpyHeader ParseNpyHeader(std::string_view start) {
  const auto require = [&](uint64_t bytes) {
    if (start.size() < bytes) throw Error("truncated: the file ends inside its .npy header");
  };
  const auto byte = [&](size_t index) { return static_cast<uint8_t>(start[index]); };
  if (start.substr(0, kMagic.size()) != kMagic.substr(0, start.size())) {
    throw Error("not a .npy file: it lacks NumPy's magic string");
  }
  require(kLengthOffset);
  const int major = byte(kLengthOffset - 2);
  const int minor = byte(kLengthOffset - 1);
  if (major < 1 || major > 3 || minor != 0) {
    throw Error("unsupported .npy version " + std::to_string(major) + "." + std::to_string(minor));
  }
  const size_t text_offset = kLengthOffset + (major == 1 ? 2 : 4);
  require(text_offset);
  uint64_t length = 0;
  for (size_t i = text_offset; i-- > kLengthOffset;) length = length << 8 | byte(i);
  if (text_offset + length > kLongestNpyHeader) {
    throw Error("damaged .npy header: it claims to be " + std::to_string(length) + " bytes long");
  }
  require(text_offset + length);

  NpyHeader header = DictionaryParser(start.substr(text_offset, length)).Parse();
  header.data_offset = text_offset + length;
  header.layout.bytes();  // Refuses a size that overflows.
  return header;
}

std::string FormatNpyHeader(const Layout& layout) {
  const TypeInfo& info = InfoOf(layout.type);
  std::string text = "{'descr': '";
  text += (info.bytes == 1 ? '|' : kNativeOrder) + TypeCode(info);
  text += "', 'fortran_order': False, 'shape': " + ToString(layout.shape) + ", }";
  const size_t unpadded = kLengthOffset + 2 + text.size() + 1;
  text.append((kDataAlignment - unpadded % kDataAlignment) % kDataAlignment, ' ').push_back('\n');
  const char version_and_length[] = {1, 0, static_cast<char>(text.size() & 0xFF),
                                     static_cast<char>(text.size() >> 8)};
  return std::string(kMagic).append(version_and_length, sizeof version_and_length) + text;
}

}  // namespace custom_ops
