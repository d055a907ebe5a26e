// What the chip that this is compiled for can do. host/chip.cpp has the host's view of the same.
#pragma once

#include "kernel_operator.h"

// __NPU_ARCH__ is undefined while the compiler reads the host's half of a source.
#if !defined(__NPU_ARCH__) || __NPU_ARCH__ == 2201 || __NPU_ARCH__ == 3002
#define ADD_HAS_COPY_PAD 1
#define ADD_HAS_VECTOR_COPY 1
#define ADD_HAS_BFLOAT16 1
#define ADD_HAS_INT64 1  // It takes shifts, and a cast from int32.
#define ADD_HAS_INT16_TO_FLOAT 1
#elif __NPU_ARCH__ == 2002 || __NPU_ARCH__ == 1001
#define ADD_HAS_COPY_PAD 0
#define ADD_HAS_VECTOR_COPY 0
#define ADD_HAS_BFLOAT16 0
#define ADD_HAS_INT64 0
#define ADD_HAS_INT16_TO_FLOAT 0
#else
#error "The Add operator supports dav-2201, dav-2002, dav-3002 and dav-1001"
#endif

// The 910A has no Gather, no int16 arithmetic and no integer Muls, and transposes at most 16 bits.
#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 1001
#define ADD_HAS_GATHER 0
#define ADD_HAS_ALL_INTEGER_OPS 0
#define ADD_HAS_WIDE_TRANSPOSE 0
#else
#define ADD_HAS_GATHER 1
#define ADD_HAS_ALL_INTEGER_OPS 1
#define ADD_HAS_WIDE_TRANSPOSE 1
#endif

#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 2201
#define ADD_HAS_L2_HINT 1
#define ADD_HAS_BRCB 1
#else
#define ADD_HAS_L2_HINT 0
#define ADD_HAS_BRCB 0
#endif
