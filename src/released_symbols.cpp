// A program that was built for an earlier release must load before it can be told to rebuild, and
// the loader wants every function that it names. So each released function has a weak stand-in
// that refuses, which the linker uses once the real one is gone or has other parameters.
#include "host/guard.h"

extern "C" {

static void RefuseReleasedCall() { ascsim::RefuseOtherVersion(__builtin_return_address(0)); }

#define ASCSIM_RELEASED(symbol) \
  __attribute__((weak, visibility("default"), alias("RefuseReleasedCall"))) void symbol();
#include "released_symbols.def"
}
