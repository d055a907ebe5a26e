// What the chip that this is compiled for can do. host/tiling.cpp has the host's view of the same.
#pragma once

#include "kernel_operator.h"

// __NPU_ARCH__ is undefined while the compiler reads the host's half of a source.
#if !defined(__NPU_ARCH__) || __NPU_ARCH__ == 2201 || __NPU_ARCH__ == 3002
#define ADD_HAS_COPY_PAD 1
#define ADD_HAS_BFLOAT16 1
#elif __NPU_ARCH__ == 2002 || __NPU_ARCH__ == 1001
#define ADD_HAS_COPY_PAD 0
#define ADD_HAS_BFLOAT16 0
#else
#error "The Add operator supports dav-2201, dav-2002, dav-3002 and dav-1001"
#endif

// The 910A has no Gather, no int16 arithmetic, and no integer Adds or Muls.
#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 1001
#define ADD_HAS_GATHER 0
#define ADD_HAS_ALL_INTEGER_OPS 0
#else
#define ADD_HAS_GATHER 1
#define ADD_HAS_ALL_INTEGER_OPS 1
#endif

#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 2201
#define ADD_HAS_L2_HINT 1
#else
#define ADD_HAS_L2_HINT 0
#endif
