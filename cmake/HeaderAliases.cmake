# The other paths under which the vendor's toolkit offers what one of our headers holds.

# Each alias of `header` becomes a file that only includes it. A header in include/ wins over an
# alias of the same name.
function(ascsim_header_aliases header)
  foreach(alias IN LISTS ARGN)
    if(NOT EXISTS "${PROJECT_SOURCE_DIR}/include/${alias}")
      ascsim_toolkit_header("${alias}" "#pragma once\n\n#include <${header}>\n")
    endif()
  endforeach()
endfunction()

# The aliases `pattern`, with each further argument in place of its %.
function(ascsim_header_family header pattern)
  foreach(name IN LISTS ARGN)
    string(REPLACE "%" "${name}" alias "${pattern}")
    ascsim_header_aliases(${header} ${alias})
  endforeach()
endfunction()

# The basic API.
foreach(folder "" basic_api/)
  ascsim_header_family(kernel_operator.h "${folder}kernel_%.h"
    basic_intf common event log macros operator_intf operator_layout operator_tensor_trait
    prof_trace_intf tensor tpipe type utils vec_intf)
  ascsim_header_family(kernel_operator.h "${folder}kernel_operator_%_intf.h"
    atomic block_sync cache common data_copy determine_compute_sync dump_tensor fixpipe limits mm
    proposal scalar set_atomic sys_var utils)
  ascsim_header_family(kernel_operator.h "${folder}kernel_operator_vec_%_intf.h"
    bilinearinterpolation binary binary_scalar brcb cmpsel createvecindex duplicate gather
    gather_mask mulcast reduce scatter ternary_scalar transpose unary vconv)
endforeach()
ascsim_header_aliases(kernel_operator_list_tensor_intf.h
  basic_api/kernel_operator_list_tensor_intf.h)
ascsim_header_aliases(kernel_operator.h
  impl/dav_c220/kernel_operator_reg_others_impl.h std/algorithm.h)
ascsim_header_family(ascsim/api/unsupported/simt.h simt_api/%.h
  asc_bf16 asc_fp16 asc_simt device_functions math_functions)

# The high-level library: a header for each call, and one for its host functions.
function(ascsim_library_headers group)
  foreach(folder "" adv_api/ lib/)
    ascsim_header_family(kernel_operator.h "${folder}${group}/%.h" ${ARGN})
    ascsim_header_family(tiling/tiling_api.h "${folder}${group}/%_tiling.h" ${ARGN})
  endforeach()
  ascsim_header_family(tiling/tiling_api.h "tiling/${group}/%_tiling.h" ${ARGN})
endfunction()
set(maths
  acos acosh asin asinh atan atanh axpy ceil clamp cos cosh cumsum digamma erf erfc exp floor fmod
  frac lgamma log power round sign sin sinh tan tanh trunc xor)
ascsim_library_headers(math ${maths})
ascsim_library_headers(activation
  geglu gelu logsoftmax reglu sigmoid silu simplesoftmax softmax softmaxflash softmaxflashv2
  softmaxgrad swiglu swish)
ascsim_library_headers(index arithprogression)
ascsim_library_headers(normalization layernorm normalize rmsnorm)
ascsim_library_headers(pad broadcast pad)
ascsim_library_headers(quantization ascend_antiquant ascend_dequant ascend_quant)
ascsim_library_headers(reduce mean reduce sum)
ascsim_library_headers(sort sort topk)
ascsim_header_family(kernel_operator.h lib/math/kernel_operator_%_intf.h ${maths})
ascsim_header_aliases(kernel_operator.h
  adv_api/utils/init_global_memory.h lib/pad/kernel_operator_pad_intf.h
  lib/sigmoid/kernel_operator_sigmoid_intf.h quantization/ascend_dequant_utils.h)
ascsim_header_aliases(lib/matmul_intf.h
  lib/matmul/matmul_intf.h lib/matrix/matmul/matmul.h lib/matrix/matmul/tiling.h)
ascsim_header_aliases(tiling/tiling_api.h lib/matmul/bmm_tiling.h lib/matmul/matmul_tiling.h
  tiling/broadcast/broadcast_tiling.h)
# What is not supported yet, so that its first use says so.
ascsim_header_aliases(kernel_operator.h lib/hccl/hccl.h adv_api/hccl/hccl.h)
ascsim_header_family(kernel_operator.h lib/conv/conv3d/conv3d_%.h api tiling)
ascsim_header_family(kernel_operator.h lib/conv_backprop/conv3d_bp_%.h
  filter_api filter_tiling input_api input_tiling)

# Operators' host code.
ascsim_header_aliases(ascendc/host_api/tiling/template_argument.h tiling/template_argument.h)
ascsim_header_aliases(tiling/platform/platform_ascendc.h platform/platform_ascendc.h
  aclnn/opdev/platform.h)
ascsim_header_aliases(graph/types.h graph/ge_error_codes.h
  register/register_types.h)
ascsim_header_aliases(graph/tensor.h graph/operator.h)
foreach(name continuous_vector infer_datatype_context infer_shape_context storage_shape
        tiling_context)
  ascsim_header_aliases(exe_graph/runtime/${name}.h runtime/${name}.h)
endforeach()
ascsim_header_aliases(exe_graph/runtime/tiling_context.h exe_graph/runtime/kernel_run_context.h
  exe_graph/runtime/tiling_parse_context.h)
ascsim_header_family(platform/platform_infos_def.h platform/platform_%.h info info_def)
ascsim_header_aliases(platform/platform_infos_def.h
  experiment/platform/platform/platform_infos_def.h)
ascsim_header_family(runtime/base.h runtime/%.h dev rt rt_external_base rt_ffts runtime/base)

# The helpers of the vendor's operator repositories.
ascsim_header_aliases(log/log.h base/err_msg.h err_mgr.h log/error_code.h op_common/log/log.h
  aclnn/opdev/op_log.h op_common/op_host/util/opbase_export.h)
ascsim_header_family(log/log.h %/error_manager.h
  error_manager common/util/error_manager experiment/metadef/common/util/error_manager)
ascsim_header_aliases(toolchain/slog.h slog.h alog_pub.h base/alog_pub.h base/dlog_pub.h)
ascsim_header_family(aclnn/opdev/fp16_t.h %.h op_host/util/fp16 opdev/fp16_t)
ascsim_header_aliases(aclnn/opdev/bfloat16.h opdev/bfloat16.h)
foreach(name const_util math_util platform_util shape_util)
  ascsim_header_family(util/${name}.h %/${name}.h op_common/op_host/util op_host/util)
endforeach()
ascsim_header_aliases(util/math_util.h op_kernel/math_util.h)
ascsim_header_aliases(util/platform_util.h op_kernel/platform_util.h)
foreach(folder "" op_host/ op_common/op_host/)
  ascsim_header_family(op_host/infershape_elewise_util.h "${folder}infershape_%_util.h"
    broadcast elewise)
endforeach()
