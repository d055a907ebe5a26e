// Pieces of text that several reports share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "timing/record/finding_log.h"

namespace ascsim::timing {

// With control characters made harmless to a terminal.
std::string Printable(std::string text);
// "1 launch", "2 launches". The plural is the singular with an s, unless it is given.
std::string Count(uint64_t count, std::string_view singular, std::string_view plural = {});
// "add.asc:31"
std::string ShortName(const SourceLine& line);
// One line, as the checker begins it.
std::string Describe(const BriefFinding& finding);
// "SIGABRT", or "signal 40" for a rare one. Empty for 0.
std::string SignalName(int signal);
// "the program ended with status 3", or the signal's name if that is not empty.
std::string DescribeEnding(int exit_code, const std::string& signal);

// `alignment` has '<' or '>' for each column. Rows may be short.
std::string Table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);

}  // namespace ascsim::timing
