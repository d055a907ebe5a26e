// ascsim's own interface, for programs that embed it, such as test runners and language bindings.
// It is plain C. docs/embedding.md has an example.
//
// A function that returns int gives 0, or -1 after a failure. One that returns text gives NULL
// after a failure, and its text lasts until the thread's next call of this interface.
#pragma once

#include <stddef.h>  // NOLINT(modernize-deprecated-headers): this is a C header.

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

// Why the thread's last call failed.
const char* ascsim_last_error(void);

// Sets an option, at any time between launches. An empty value restores the default.
//
//   fast, threads, soc, checks, report, timeout   As the variables ASCSIM_FAST, ASCSIM_THREADS, ...
//   coarse_math, trace_nan                        Likewise.
//   print   0 keeps findings off stderr.
//   exit    0 leaves the exit code alone, and makes a launch fail where it would end the process.
int ascsim_configure(const char* name, const char* value);

// The findings since the last call, as the JSON of a report file. They stay in the report file, but
// no longer count towards the exit code, and one that happens again is given again.
const char* ascsim_take_findings(void);
// One of the findings that this thread took last, from 0, as it would be printed.
const char* ascsim_finding_text(size_t index);

// Makes the caller's memory GM, with these exact bounds and with all of it written. Its cache
// lines count from `address`, however that is aligned.
int ascsim_adopt(void* address, size_t bytes);
// Takes it back. The launches that use it must have been waited for.
int ascsim_release(void* address);

// Frees memory from aclrtMalloc as a framework's allocator does: after the work that has been
// issued on it, and without waiting for that.
int ascsim_free_in_order(void* address);

typedef enum ascsim_use {  // NOLINT(modernize-use-using)
  ASCSIM_READS,
  // Its elements, in order, go into those of the result, or all go into the result's only one. What
  // comes from unwritten memory then counts as unwritten. The result is the last access.
  ASCSIM_READS_INTO_RESULT,
  ASCSIM_WRITES
} ascsim_use;

// `count` runs of `bytes`, whose starts lie `stride` bytes apart.
typedef struct ascsim_access {  // NOLINT(modernize-use-using)
  const void* address;
  size_t bytes;
  size_t stride;
  size_t count;
  size_t element_bytes;
  ascsim_use use;
} ascsim_access;

// Says that the caller has computed on GM in place, where a device would have run a kernel on the
// stream. Findings name the file, which must outlast them, and the line.
int ascsim_note_work(void* stream, const char* file, int line, const ascsim_access* accesses,
                     size_t count);

// Records the launches from now on.
int ascsim_begin_profile(void);
// Predicts their times, and gives the profile's summary.json. Unless `folder` is NULL, the whole
// profile is written there too.
const char* ascsim_end_profile(const char* folder);

// Writes the report file and the closing count of findings. Gives the exit code that they call for:
// 66 or 0. It is called for every process as that exits.
int ascsim_finish(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
