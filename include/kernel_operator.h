// The Ascend C kernel API. These headers only lower calls to instructions; the runtime does the
// work.
#pragma once

#include "ascsim/api/atomic.h"
#include "ascsim/api/builtins.h"
#include "ascsim/api/constants.h"
#include "ascsim/api/copy.h"
#include "ascsim/api/copy_pad.h"
#include "ascsim/api/cross_core.h"
#include "ascsim/api/crosslane.h"
#include "ascsim/api/data_cache.h"
#include "ascsim/api/elementwise.h"
#include "ascsim/api/events.h"
#include "ascsim/api/global_tensor.h"
#include "ascsim/api/local_tensor.h"
#include "ascsim/api/pipe.h"
#include "ascsim/api/qualifiers.h"
#include "ascsim/api/queue.h"
#include "ascsim/api/system.h"
#include "ascsim/api/workspace.h"
#include "utils/debug/asc_assert.h"
#include "utils/debug/asc_printf.h"
