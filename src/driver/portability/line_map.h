#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim {

struct FileLine {
  std::string file;
  int line = 0;

  bool operator<(const FileLine& other) const {
    return line != other.line ? line < other.line : file < other.file;
  }
};

// Where each part of a preprocessed text came from, by its line markers.
class LineMap {
 public:
  explicit LineMap(std::string_view preprocessed);

  // `at` points into the text.
  FileLine Find(const char* at) const;
  // Whether it is from neither the system's headers nor the toolkit's.
  bool IsUsers(const char* at) const;
  std::vector<std::string> UsersFiles() const;

 private:
  struct Marker {
    const char* next_line;
    int number;
    const std::pair<const std::string, bool>* file;
  };
  const Marker* MarkerBefore(const char* at) const;

  std::map<std::string, bool> is_users_;  // By file.
  std::vector<Marker> markers_;
};

}  // namespace ascsim
