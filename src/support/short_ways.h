// What compilers need to be told about the short ways of the commonest calls.
#pragma once

// For the tests that guard one. A compiler takes each test to fail half of the time, and so would
// treat whatever lies behind a dozen of them as code that never runs.
#define ASCSIM_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), true)

// For one that an entry point tries before it goes the long way. Without optimisation it would
// swell that function's frame, which then counts as the kernel's own stack.
#ifdef __OPTIMIZE__
#define ASCSIM_SHORT_WAY [[gnu::always_inline]] inline
#else
#define ASCSIM_SHORT_WAY inline
#endif
