// Tiling keys and the registration of tiling structs. GET_TILING_DATA exists only in operator
// projects, as with the vendor: see ascsim/op/kernel.h.
#pragma once

#include "ascsim/abi/tiling.h"

// `ascsim op build` first reads a kernel with these left as they are written.
#ifndef ASCSIM_OPERATOR_SCAN

#ifndef TILING_KEY_IS
#ifdef TILING_KEY_VAR
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#else
#define TILING_KEY_IS(key) (static_cast<uint64_t>(key) == ::ascsim::TilingKey())
#endif
#endif

#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))
#define KERNEL_TASK_TYPE(key, kind)
#define REGISTER_TILING_DEFAULT(...) static_assert(sizeof(__VA_ARGS__) != 0)
#define REGISTER_TILING_FOR_TILINGKEY(expression, ...) static_assert(sizeof(__VA_ARGS__) != 0)
#define REGISTER_NONE_TILING

#endif
