// The library's calls between chips. See refusal.h.
#pragma once

#include "ascsim/api/unsupported/refusal.h"

#define GetHcclContext ASCSIM_STOP_LIBRARY
#define HCCL_SERVER_TYPE_AICPU ASCSIM_STOP_LIBRARY
#define Mc2InitTiling ASCSIM_STOP_LIBRARY
