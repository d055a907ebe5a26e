// The vector operations that work lane by lane.
#pragma once

#include "ascsim/api/vector/arithmetic.h"
#include "ascsim/api/vector/cast.h"
#include "ascsim/api/vector/fill.h"
#include "ascsim/api/vector/mask.h"
