// The driver includes this ahead of every source: what the device compiler has built in.
#pragma once

#include "ascsim/hide_short_macros.h"

#include "ascsim/abi/flows.h"
#include "ascsim/abi/launch.h"
#include "ascsim/abi/print.h"
#include "ascsim/abi/scalar_work.h"
#include "ascsim/abi/sides.h"
#include "ascsim/api/qualifiers.h"

// Tells the rewriter which arrays live in device memory.
#ifdef ASCSIM_REWRITER
#undef __gm__
#define __gm__ __ascsim_gm__
#endif

#ifdef ASCSIM_DEVICE_LANGUAGE
#include "ascsim/api/builtins.h"
#endif

#include "ascsim/restore_short_macros.h"

namespace ascsim {
#ifdef ASCSIM_SOC_NAME
[[maybe_unused]] static const bool kTargetDeclared = DeclareChip(kTargetArch, ASCSIM_SOC_NAME);
#endif
}  // namespace ascsim
