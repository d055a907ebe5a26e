// The Ascend C kernel API. These headers only lower calls to instructions; the runtime does the
// work.
#pragma once

#include "ascsim/hide_short_macros.h"

#include "ascsim/api/atomic.h"
#include "ascsim/api/builtins.h"
#include "ascsim/api/constants.h"
#include "ascsim/api/copy.h"
#include "ascsim/api/copy_layout.h"
#include "ascsim/api/copy_pad.h"
#include "ascsim/api/cross_core.h"
#include "ascsim/api/crosslane.h"
#include "ascsim/api/cube/fixpipe.h"
#include "ascsim/api/cube/load.h"
#include "ascsim/api/cube/mmad.h"
#include "ascsim/api/cube/older_fixpipe.h"
#include "ascsim/api/data_cache.h"
#include "ascsim/api/elementwise.h"
#include "ascsim/api/events.h"
#include "ascsim/api/fill_global.h"
#include "ascsim/api/global_tensor.h"
#include "ascsim/api/intrinsics/copies.h"
#include "ascsim/api/intrinsics/registers.h"
#include "ascsim/api/intrinsics/vector.h"
#include "ascsim/api/library.h"
#include "ascsim/api/local_tensor.h"
#include "ascsim/api/pipe.h"
#include "ascsim/api/qualifiers.h"
#include "ascsim/api/queue.h"
#include "ascsim/api/scalar.h"
#include "ascsim/api/system.h"
#include "ascsim/api/tiling.h"
#include "ascsim/api/unqualified.h"
#include "ascsim/api/unsupported/collectives.h"
#include "ascsim/api/unsupported/cube.h"
#include "ascsim/api/unsupported/intrinsics.h"
#include "ascsim/api/unsupported/only_950.h"
#include "ascsim/api/unsupported/simt.h"
#include "ascsim/api/workspace.h"
#include "kernel_tiling/kernel_tiling.h"
#include "utils/debug/asc_assert.h"
#include "utils/debug/asc_dump.h"
#include "utils/debug/asc_printf.h"

// Last, since the driver rewrites the assignments that follow it.
#ifdef ASCSIM_REWRITER
#include "ascsim/api/assigned_fields.h"
#endif

#include "ascsim/restore_short_macros.h"
