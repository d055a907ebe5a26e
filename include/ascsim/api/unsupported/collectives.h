// The library's calls between chips. See refusal.h.
#pragma once

#include "ascsim/api/unsupported/refusal.h"

#define GetHcclContext ASCSIM_NOT_YET(GetHcclContext)
#define HCCL_SERVER_TYPE_AICPU ASCSIM_NOT_YET(HCCL_SERVER_TYPE_AICPU)
#define Mc2InitTiling ASCSIM_NOT_YET(Mc2InitTiling)
#define HcclHandle ASCSIM_NOT_YET(HcclHandle)
#define Mc2CcTilingConfig ASCSIM_NOT_YET(Mc2CcTilingConfig)
