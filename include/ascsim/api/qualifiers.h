// Function and address-space qualifiers. Under the driver some become markers for its rewriter.
#pragma once

#include <cstdint>

#ifdef ASCSIM_REWRITER
#define __global__ __ascsim_global__
#define __aicore__ __ascsim_device__
#define __vector__ __ascsim_device__ __ascsim_kind__(KERNEL_TYPE_AIV_ONLY)
#define __cube__ __ascsim_kind__(KERNEL_TYPE_AIC_ONLY)
#define __mix__(cubes, vectors) __ascsim_kind__(KERNEL_TYPE_MIX_AIC_##cubes##_##vectors)
#define KERNEL_TASK_TYPE_DEFAULT(kind) __ascsim_kind__(kind)
#define __kfc_workspace__ __ascsim_workspace__
#else
#define __kfc_workspace__
#define __global__
#define __aicore__
#define __vector__
#define __cube__
#define __mix__(cubes, vectors)
#define KERNEL_TASK_TYPE_DEFAULT(kind)
#endif

// A project's own compiler builds a kernel once, and the run mode cpu learns a kernel's type only
// at its launch. So there, if the chip has two kinds of core, code asks at run time which one it is
// on.
#if (!defined(ASCSIM_REWRITER) || defined(ASCENDC_CPU_DEBUG)) && \
    (!defined(__NPU_ARCH__) || defined(__DAV_VEC__) || defined(__DAV_CUBE__))
#define ASCSIM_SIDE_AT_RUN_TIME
#endif

#define __host__
#define __host_aicore__ __host__ __aicore__
#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __biasbuf__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __schedmode__(mode)
#define __forceinline__ inline

#ifndef GM_ADDR
#define GM_ADDR __gm__ uint8_t*
#endif
