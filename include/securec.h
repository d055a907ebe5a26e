/* The bounds-checked memory calls of the toolkit's c_sec library. Valid C. */
#pragma once

#include <errno.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

typedef int errno_t;

#define EOK 0
#define EINVAL_AND_RESET 150
#define ERANGE_AND_RESET 162
#define EOVERLAP_AND_RESET 182
#define SECUREC_MEM_MAX_LEN 0x7fffffffUL

/* As in C11's Annex K, a failure fills a valid destination too. */
static inline errno_t memset_s(void* dest, size_t dest_max, int value, size_t count) {
  if (dest_max == 0 || dest_max > SECUREC_MEM_MAX_LEN) return ERANGE;
  if (!dest) return EINVAL;
  memset(dest, value, count < dest_max ? count : dest_max);
  return count > dest_max ? ERANGE_AND_RESET : EOK;
}

static inline errno_t memmove_s(void* dest, size_t dest_max, const void* src, size_t count) {
  if (dest_max == 0 || dest_max > SECUREC_MEM_MAX_LEN) return ERANGE;
  if (!dest) return EINVAL;
  if (!src || count > dest_max) {
    memset(dest, 0, dest_max);
    return src ? ERANGE_AND_RESET : EINVAL_AND_RESET;
  }
  memmove(dest, src, count);
  return EOK;
}

static inline errno_t memcpy_s(void* dest, size_t dest_max, const void* src, size_t count) {
  const size_t to = (size_t)dest;
  const size_t from = (size_t)src;
  const errno_t error = memmove_s(dest, dest_max, src, count);
  if (error != EOK || to == from || (to > from ? to - from : from - to) >= count) return error;
  memset(dest, 0, dest_max);
  return EOVERLAP_AND_RESET;
}

/* Text that does not fit is cut, and gives -1. */
#define snprintf_s(dest, dest_max, count, ...) \
  ascsim_bounded_print(                        \
      dest, (size_t)(count) < (size_t)(dest_max) ? (size_t)(count) + 1 : (dest_max), __VA_ARGS__)
#define sprintf_s ascsim_bounded_print
static inline int ascsim_bounded_print(char* dest, size_t dest_max, const char* format, ...) {
  if (!dest || !format || dest_max == 0) return -1;
  va_list values;
  va_start(values, format);
  const int length = vsnprintf(dest, dest_max, format, values);
  va_end(values);
  return length >= 0 && (size_t)length < dest_max ? length : -1;
}
