#pragma once

namespace ascsim {

// A line of the user's source. Every API call takes one as a trailing `Site site = {}`, which the
// compiler fills in at the caller. A call made of other calls forwards it.
struct Site {
  const char* file;
  int line;
  int unused = 0;  // Padding would be stored in part and then loaded whole, which stalls.

  constexpr Site(const char* file_name = __builtin_FILE(), int line_number = __builtin_LINE())
      : file(file_name), line(line_number) {}
};

inline constexpr Site kNoSite{"", 0};

// For a site that another thread may read meanwhile.
[[gnu::always_inline]] inline void NoteLastCall(Site& last, Site site) {
  __atomic_store_n(&last.file, site.file, __ATOMIC_RELAXED);
  __atomic_store_n(&last.line, site.line, __ATOMIC_RELAXED);
}

}  // namespace ascsim
