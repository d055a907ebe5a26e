// The logging calls on which projects build their own macros. They print on stderr. Valid C++11.
#pragma once

#include <cstdarg>
#include <cstdint>
#include <cstdio>

#include "ascsim/op/log_level.h"

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3
#define DLOG_NULL 4
#define DLOG_EVENT 16
#define MSG_LENGTH 1024

enum { OP = 63 };  // The module of operators.
enum { DLOG_TYPE_DEBUG, DLOG_TYPE_RUN };

namespace ascsim {
namespace op {

// An event counts as information.
inline LogLevel LevelOf(int32_t level) {
  return level >= DLOG_DEBUG && level <= DLOG_ERROR ? static_cast<LogLevel>(level)
                                                    : LogLevel::kInfo;
}

inline void Record(int32_t level, const char* format, va_list values) {
  if (!Logs(LevelOf(level))) return;
  std::fprintf(stderr, "[%s] ", NameOf(LevelOf(level)));
  std::vfprintf(stderr, format, values);
  std::fputc('\n', stderr);
}

}  // namespace op
}  // namespace ascsim

inline int32_t CheckLogLevel(int32_t /*moduleId*/, int32_t level) {
  return ascsim::op::Logs(ascsim::op::LevelOf(level)) ? 1 : 0;
}
inline int32_t AlogCheckDebugLevel(uint32_t /*moduleId*/, int32_t level) {
  return CheckLogLevel(OP, level);
}

inline void DlogRecord(int32_t /*moduleId*/, int32_t level, const char* format, ...) {
  va_list values;
  va_start(values, format);
  ascsim::op::Record(level, format, values);
  va_end(values);
}
inline int32_t AlogRecord(uint32_t /*moduleId*/, uint32_t /*logType*/, int32_t level,
                          const char* format, ...) {
  va_list values;
  va_start(values, format);
  ascsim::op::Record(level, format, values);
  va_end(values);
  return 0;
}

#define dlog_debug(moduleId, ...) DlogRecord(moduleId, DLOG_DEBUG, __VA_ARGS__)
#define dlog_info(moduleId, ...) DlogRecord(moduleId, DLOG_INFO, __VA_ARGS__)
#define dlog_warn(moduleId, ...) DlogRecord(moduleId, DLOG_WARN, __VA_ARGS__)
#define dlog_error(moduleId, ...) DlogRecord(moduleId, DLOG_ERROR, __VA_ARGS__)
#define DlogSub(moduleId, submodule, level, ...) DlogRecord(moduleId, level, __VA_ARGS__)
