// Arm's intrinsics have a bfloat16_t of their own. This renames it before Highway includes them.
#pragma once

#if defined(__aarch64__)
#define bfloat16_t arm_bfloat16_t
#include <arm_neon.h>
#undef bfloat16_t
#endif
