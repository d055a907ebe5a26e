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

// `alignment` has '<' or '>' for each column. Rows may be short.
std::string Table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);

}  // namespace ascsim::timing
