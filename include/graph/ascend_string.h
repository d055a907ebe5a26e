// A string whose layout is the same under both of libstdc++'s ABIs. Valid C++11.
#pragma once

#include <cstring>
#include <vector>

namespace ge {

class AscendString {
 public:
  AscendString() = default;
  AscendString(const char* text) {
    if (text != nullptr) characters_.assign(text, text + std::strlen(text) + 1);
  }

  const char* GetString() const { return characters_.empty() ? "" : characters_.data(); }
  size_t GetLength() const { return std::strlen(GetString()); }
  bool operator==(const AscendString& other) const { return Compare(other) == 0; }
  bool operator!=(const AscendString& other) const { return Compare(other) != 0; }
  bool operator<(const AscendString& other) const { return Compare(other) < 0; }

 private:
  int Compare(const AscendString& other) const {
    return std::strcmp(GetString(), other.GetString());
  }

  std::vector<char> characters_;
};

}  // namespace ge
