// Tiling keys that stand for a kernel's template arguments. Both sides include this. Valid C++11.
#pragma once

#include <cstdint>

#include "graph/c_types.h"

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8

#ifdef __CCE_AICORE__

// The build reads the declarations from the host's side.
#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)

#else

#include "ascsim/op/template_key.h"

#define ASCSIM_TPL(name, kind, bits, ...) \
  ::ascsim::op::TemplateParameter { name, ::ascsim::op::TemplateParameter::kind, bits, __VA_ARGS__ }

#define ASCENDC_TPL_DTYPE_DECL(name, ...) ASCSIM_TPL(#name, kNumber, 8, {__VA_ARGS__})
#define ASCENDC_TPL_FORMAT_DECL(name, ...) ASCSIM_TPL(#name, kNumber, 8, {__VA_ARGS__})
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) ASCSIM_TPL(#name, kElementType, 8, {__VA_ARGS__})
#define ASCENDC_TPL_BOOL_DECL(name, ...) ASCSIM_TPL(#name, kBool, 1, {__VA_ARGS__})
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) \
  ASCSIM_TPL(#name, kKernelTypeArgument, 8, {__VA_ARGS__})
#define ASCENDC_TPL_UINT_DECL(name, bits, mode, ...) \
  ASCSIM_TPL(#name, kNumber, bits, ::ascsim::op::ExpandRanges(mode, {__VA_ARGS__}))
// "Whatever that parameter allows": the selections name the values.
#define ASCENDC_TPL_INPUT(index) ::ascsim::op::kAnyTemplateValue
#define ASCENDC_TPL_OUTPUT(index) ::ascsim::op::kAnyTemplateValue

#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_FORMAT_DECL
#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DATATYPE_DECL
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_BOOL_DECL
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL ASCENDC_TPL_KERNEL_TYPE_DECL
#define ASCENDC_TPL_UINT_SEL(name, mode, ...) \
  ASCSIM_TPL(#name, kNumber, 0, ::ascsim::op::ExpandRanges(mode, {__VA_ARGS__}))
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) ASCSIM_TPL("", kKernelType, 0, {__VA_ARGS__})
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) ASCSIM_TPL("", kIgnored, 0, {})
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) ASCSIM_TPL("", kIgnored, 0, {})
#define ASCENDC_TPL_ARGS_SEL(...) \
  ::ascsim::op::TemplateParameters { __VA_ARGS__ }

#define ASCENDC_TPL_ARGS_DECL(op_type, ...)               \
  static const char* const ascsim_template_op = #op_type; \
  static const ::ascsim::op::TemplateParameters ascsim_template_declared { __VA_ARGS__ }
#define ASCENDC_TPL_SEL(...)                                                                     \
  static const std::vector<::ascsim::op::TemplateParameters> ascsim_template_selections{         \
      __VA_ARGS__};                                                                              \
  static const bool ascsim_template_registered __attribute__((unused)) = ::ascsim::op::Register( \
      ::ascsim::op::Registered().templates,                                                      \
      {ascsim_template_op, &ascsim_template_declared, &ascsim_template_selections})

#define GET_TPL_TILING_KEY(...) ::ascsim::op::TemplateKeyOf(ascsim_template_declared, __VA_ARGS__)
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

#endif
