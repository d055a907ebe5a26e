// For the tests that guard a short way. A compiler takes each test to fail half of the time, and so
// would treat whatever lies behind a dozen of them as code that never runs.
#pragma once

#define ASCSIM_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), true)
