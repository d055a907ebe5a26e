#include "driver/portability/line_map.h"

#include <algorithm>
#include <charconv>

#include "driver/rewrite/source.h"

namespace ascsim {

LineMap::LineMap(std::string_view preprocessed) {
  for (size_t begin = 0, end = 0; begin < preprocessed.size(); begin = end + 1) {
    end = std::min(preprocessed.find('\n', begin), preprocessed.size());
    const std::string_view row = preprocessed.substr(begin, end - begin);
    if (row.substr(0, 2) != "# ") continue;
    const size_t open = row.find('"');
    const size_t close = row.rfind('"');
    int number = 0;
    if (open == close || std::from_chars(&row[2], &row[open], number).ec != std::errc()) continue;
    // Flag 3 means a system header. Later markers also have it around a system header's macro.
    const bool system = row.find('3', close) != std::string_view::npos;
    const auto file = is_users_.emplace(Unquote(row.substr(open, close - open + 1)), !system).first;
    markers_.push_back({row.data() + row.size() + 1, number, &*file});
  }
}

const LineMap::Marker* LineMap::MarkerBefore(const char* at) const {
  const auto after = std::partition_point(markers_.begin(), markers_.end(),
                                          [&](const Marker& each) { return each.next_line <= at; });
  return after == markers_.begin() ? nullptr : &after[-1];
}

FileLine LineMap::Find(const char* at) const {
  const Marker* marker = MarkerBefore(at);
  if (marker == nullptr) return {};
  return {marker->file->first,
          marker->number + static_cast<int>(std::count(marker->next_line, at, '\n'))};
}

bool LineMap::IsUsers(const char* at) const {
  const Marker* marker = MarkerBefore(at);
  return marker != nullptr && marker->file->second;
}

std::vector<std::string> LineMap::UsersFiles() const {
  std::vector<std::string> files;
  for (const auto& [file, is_users] : is_users_) {
    if (is_users) files.push_back(file);
  }
  return files;
}

}  // namespace ascsim
