// What a launch prints, in an order that no thread count changes.
//
// A launch is cut into stretches by the number of calls that its cores have made. Within a stretch,
// text comes task by task. Most launches are one stretch.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "machine/task.h"

namespace ascsim {

class Printout {
 public:
  void Add(Task task, std::string_view text);
  // Writes the text that nothing can precede any more, given the first task that has not ended.
  void WriteUpTo(Task unfinished);
  // Writes all text, except the last line of an unfinished task if that line has no end yet.
  void EndStretch(const std::vector<Task>& unfinished);

 private:
  template <typename IsUnfinished>
  void Write(Task last, IsUnfinished is_unfinished);

  std::mutex mutex_;
  std::map<Task, std::string> pending_;
};

}  // namespace ascsim
