// The vector operations that work lane by lane.
#pragma once

#include "ascsim/api/vector/arithmetic.h"
#include "ascsim/api/vector/cast.h"
#include "ascsim/api/vector/compare.h"
#include "ascsim/api/vector/dequantize.h"
#include "ascsim/api/vector/fill.h"
#include "ascsim/api/vector/logic.h"
#include "ascsim/api/vector/mask.h"
#include "ascsim/api/vector/operators.h"
#include "ascsim/api/vector/saturation.h"
#include "ascsim/api/vector/select.h"
