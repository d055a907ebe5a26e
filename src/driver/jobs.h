// Runs pieces of work side by side, each in a forked copy of this process.
#pragma once

#include <cstddef>
#include <functional>

namespace ascsim {

// Calls work(index) in a child, whose exit code is the result, and then ended(index, status) here.
// The status is 128 plus the signal if the child died. This process must have one thread.
// After a signal, or if `ended` throws, it stops the children and waits for them before it throws.
void RunJobs(size_t count, size_t at_once, const std::function<int(size_t)>& work,
             const std::function<void(size_t, int)>& ended);

// How many processors this process may use.
unsigned UsableProcessors();

}  // namespace ascsim
