// The calls of the cube unit that ascsim lacks. See refusal.h.
#pragma once

#include "ascsim/api/unsupported/refusal.h"

// No kernel would define these names for itself.
#define BroadCastVecToMM ASCSIM_STOP_CUBE
#define CreateCubeResGroup ASCSIM_STOP_CUBE
#define CubeResGroupHandle ASCSIM_STOP_CUBE
#define FixpipeParams ASCSIM_STOP_CUBE
#define FixpipeParamsM300 ASCSIM_STOP_CUBE
#define KfcWorkspace ASCSIM_STOP_CUBE
#define LoadData2DParamsV2 ASCSIM_STOP_CUBE
#define LoadData3DParamsV1 ASCSIM_STOP_CUBE
#define LoadDataUnzip ASCSIM_STOP_CUBE
#define LoadImageToLocal ASCSIM_STOP_CUBE
#define LoadUnzipIndex ASCSIM_STOP_CUBE
#define SetAippFunctions ASCSIM_STOP_CUBE
