// The logging and checking macros of the vendor's operator repositories. Valid C++11.
#pragma once

// It includes more than it needs, because programs rely on the vendor's header to.
#include <algorithm>
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "ascsim/op/log_level.h"
#include "exe_graph/runtime/tiling_context.h"
#include "graph/utils/type_utils.h"
#include "securec.h"
#include "toolchain/slog.h"

using std::string;  // Programs rely on this too.

namespace Ops {
namespace Base {

// The name by which a message knows an operator.
inline std::string GetOpInfo(const std::string& name) { return name; }
inline std::string GetOpInfo(const char* name) { return name != nullptr ? name : "nil"; }
inline std::string GetOpInfo(const gert::ComputeNodeInfo* context) {
  return GetOpInfo(context != nullptr ? context->GetNodeName() : nullptr);
}
inline std::string GetOpInfo(std::nullptr_t) { return "nil"; }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }
inline const char* GetSafeStr(const char* text) { return text != nullptr ? text : "nil"; }

inline std::string ToString(ge::DataType type) {
  return ge::TypeUtils::DataTypeToSerialString(type);
}
inline std::string ToString(ge::Format format) {
  return ge::TypeUtils::FormatToSerialString(format);
}
inline std::string ToString(const gert::Shape& shape) {
  std::string text;
  for (size_t index = 0; index < shape.GetDimNum(); ++index)
    text += (index == 0 ? "" : ", ") + std::to_string(shape[index]);
  return "[" + text + "]";
}

}  // namespace Base
}  // namespace Ops

namespace ascsim {
namespace op {

inline void Log(LogLevel level, const char* file, int line, const std::string& op,
                const char* format, ...) {
  std::fprintf(stderr, "[%s] %s:%d: %s: ", NameOf(level), file, line, op.c_str());
  va_list values;
  va_start(values, format);
  std::vfprintf(stderr, format, values);
  va_end(values);
  std::fputc('\n', stderr);
}

template <typename Name, typename Value, typename Remark>
std::string DescribeInvalid(const char* property, const Name& name, const Value& value,
                            const char* link, const Remark& remark) {
  std::ostringstream text;
  text << "invalid " << property << " of " << name << ": " << value << link << remark;
  return text.str();
}

}  // namespace op
}  // namespace ascsim

#define ASCSIM_OP_LOG(level, op_name, ...)                                 \
  do {                                                                     \
    if (::ascsim::op::Logs(::ascsim::op::LogLevel::level)) {               \
      ::ascsim::op::Log(::ascsim::op::LogLevel::level, __FILE__, __LINE__, \
                        ::Ops::Base::GetOpInfo(op_name), __VA_ARGS__);     \
    }                                                                      \
  } while (0)
#define OP_LOGD(op_name, ...) ASCSIM_OP_LOG(kDebug, op_name, __VA_ARGS__)
#define OP_LOGI(op_name, ...) ASCSIM_OP_LOG(kInfo, op_name, __VA_ARGS__)
#define OP_LOGW(op_name, ...) ASCSIM_OP_LOG(kWarning, op_name, __VA_ARGS__)
#define OP_LOGE(op_name, ...) ASCSIM_OP_LOG(kError, op_name, __VA_ARGS__)
#define OpLogSub(module, level, op_name, ...) DlogRecord(module, level, __VA_ARGS__)
#define D_OP_LOGD OP_LOGD
#define D_OP_LOGI OP_LOGI
#define D_OP_LOGW OP_LOGW
#define D_OP_LOGE OP_LOGE
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
// On the chip's host this files a second copy of a message with the error manager.
#define REPORT_INNER_ERR_MSG(code, ...) ASCSIM_OP_LOG(kInfo, code, __VA_ARGS__)
#define REPORT_INNER_ERROR REPORT_INNER_ERR_MSG
#define REPORT_CALL_ERROR REPORT_INNER_ERR_MSG

#define OP_CHECK_IF(condition, log, action) \
  do {                                      \
    if (condition) {                        \
      log;                                  \
      action;                               \
    }                                       \
  } while (0)
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                          \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), \
              return ge::GRAPH_FAILED)

// Each takes the operator, the parameter's name, what it was, and what was expected or why not.
#define ASCSIM_INVALID(property, link, op_name, name, value, remark) \
  OP_LOGE(op_name, "%s", ::ascsim::op::DescribeInvalid(property, name, value, link, remark).c_str())
#define ASCSIM_EXPECTED(property, ...) ASCSIM_INVALID(property, "; expected ", __VA_ARGS__)
#define ASCSIM_BECAUSE(property, ...) ASCSIM_INVALID(property, "; ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) ASCSIM_EXPECTED("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) ASCSIM_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) ASCSIM_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(...) ASCSIM_EXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) ASCSIM_EXPECTED("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) ASCSIM_EXPECTED("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) ASCSIM_EXPECTED("stride", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(...) ASCSIM_EXPECTED("tensor count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) ASCSIM_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(...) ASCSIM_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) ASCSIM_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) ASCSIM_EXPECTED("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) ASCSIM_BECAUSE("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) ASCSIM_BECAUSE("types", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) ASCSIM_BECAUSE("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) ASCSIM_BECAUSE("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) ASCSIM_BECAUSE("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) ASCSIM_BECAUSE("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) ASCSIM_BECAUSE("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) ASCSIM_BECAUSE("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) ASCSIM_BECAUSE("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) ASCSIM_BECAUSE("sizes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) ASCSIM_BECAUSE("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) ASCSIM_BECAUSE("values", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) ASCSIM_BECAUSE("tensor counts", __VA_ARGS__)

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif
