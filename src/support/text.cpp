#include "support/text.h"

#include <iconv.h>

#include <algorithm>
#include <cstdint>

namespace ascsim {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kReplacement = "\xEF\xBF\xBD";

class Decoder {
 public:
  explicit Decoder(const char* encoding) : handle_(iconv_open("UTF-8", encoding)) {}
  ~Decoder() {
    if (available()) iconv_close(handle_);
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  std::string Decode(std::string_view text) {
    std::string result(text.size() * kReplacement.size(), '\0');
    char* in = const_cast<char*>(text.data());
    char* out = result.data();
    for (size_t left = text.size(); left != 0; ++in, --left) {
      size_t room = result.data() + result.size() - out;
      if (available()) iconv(handle_, &in, &left, &out, &room);
      if (left == 0) break;
      const bool ascii = static_cast<uint8_t>(*in) < 0x80;
      const std::string_view stand_in = ascii ? std::string_view(in, 1) : kReplacement;
      out = std::copy(stand_in.begin(), stand_in.end(), out);
    }
    result.resize(out - result.data());
    return result;
  }

 private:
  // A small system may lack the table.
  bool available() const { return reinterpret_cast<intptr_t>(handle_) != -1; }

  iconv_t handle_;
};

// Two bytes of GBK often pass for a letter of UTF-8, but hardly for a Chinese one, which has three.
bool HasWideCharacter(std::string_view utf8) {
  return std::any_of(utf8.begin(), utf8.end(), [](uint8_t byte) { return byte >= 0xE0; });
}

}  // namespace

std::string ToUtf8(std::string_view text) {
  if (text.substr(0, kByteOrderMark.size()) == kByteOrderMark)
    text.remove_prefix(kByteOrderMark.size());
  if (std::all_of(text.begin(), text.end(), [](uint8_t byte) { return byte < 0x80; }))
    return std::string(text);
  Decoder utf8("UTF-8");
  if (utf8.Decode(text) == text) return std::string(text);
  Decoder gbk("GB18030");  // It holds GBK.
  std::string result;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    result +=
        HasWideCharacter(line) && utf8.Decode(line) == line ? std::string(line) : gbk.Decode(line);
    text.remove_prefix(line.size());
  }
  return result;
}

}  // namespace ascsim
