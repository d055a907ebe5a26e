// How the time model learns of scalar work that is no call of the API. The driver starts each block
// of statements in device code with one of these calls, and the recorder collects the count.
#pragma once

#include <cstdint>

#include "ascsim/abi/guard.h"
#include "ascsim/isa/core_state.h"

namespace ascsim {

// What the vendor's Matmul would have done on the scalar unit.
struct MatmulWork {
  uint16_t starts;
  uint16_t server_starts;
  uint16_t norm_steps;  // A step is one base tile's loads and product, or one request.
  uint16_t mdl_steps;
  bool constant_tiling;
  bool continues;  // The steps belong to a later tile of the same product.
};

// What a core has done since the recorder last looked.
struct ScalarWork {
  uint64_t operations;
  const char* loop_file;  // Of the loop that turned last, if any has.
  int loop_line;
  MatmulWork matmul;
};

extern ASCSIM_EXPORT ASCSIM_THREAD_LOCAL ScalarWork scalar_work;

// Nothing records a core whose accesses are direct. Its GetValue makes the same test, which the
// compiler can then share.
[[gnu::always_inline, gnu::artificial]] constexpr void CountWork(uint32_t operations) {
  if (!__builtin_is_constant_evaluated() && __builtin_expect(!core_state.direct, 0))
    scalar_work.operations += operations;
}
[[gnu::always_inline, gnu::artificial]] constexpr void CountTurn(
    uint32_t operations, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  if (__builtin_is_constant_evaluated() || __builtin_expect(core_state.direct, 1)) return;
  scalar_work.operations += operations;
  scalar_work.loop_file = file;
  scalar_work.loop_line = line;
}

// For code that is compiled with hooks, each of which would cost more than this call.
ASCSIM_EXPORT void AddScalarWork(uint32_t operations, const char* loop_file, int loop_line);
[[gnu::always_inline, gnu::artificial]] constexpr void CountWatchedWork(uint32_t operations) {
  if (!__builtin_is_constant_evaluated()) AddScalarWork(operations, nullptr, 0);
}
[[gnu::always_inline, gnu::artificial]] constexpr void CountWatchedTurn(
    uint32_t operations, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  if (!__builtin_is_constant_evaluated()) AddScalarWork(operations, file, line);
}

ASCSIM_GUARD_LAYOUTS(ScalarWork, MatmulWork, ScalarWork);

}  // namespace ascsim
