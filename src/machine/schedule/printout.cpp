#include "machine/schedule/printout.h"

#include <algorithm>
#include <cstdio>

namespace ascsim {

void Printout::Add(Task task, std::string_view text) {
  const std::lock_guard lock(mutex_);
  pending_[task] += text;
}

template <typename IsUnfinished>
void Printout::Write(Task last, IsUnfinished is_unfinished) {
  const std::lock_guard lock(mutex_);
  if (pending_.empty()) return;
  for (auto entry = pending_.begin(); entry != pending_.end() && !(last < entry->first);) {
    std::string& text = entry->second;
    const size_t ready = is_unfinished(entry->first) ? text.rfind('\n') + 1 : text.size();
    std::fwrite(text.data(), 1, ready, stdout);
    entry = text.erase(0, ready).empty() ? pending_.erase(entry) : std::next(entry);
  }
  std::fflush(stdout);
}

void Printout::WriteUpTo(Task unfinished) {
  Write(unfinished, [&](Task task) { return task == unfinished; });
}

void Printout::EndStretch(const std::vector<Task>& unfinished) {
  Write({INT32_MAX / kCoreKindCount}, [&](Task task) {
    return std::find(unfinished.begin(), unfinished.end(), task) != unfinished.end();
  });
}

}  // namespace ascsim
