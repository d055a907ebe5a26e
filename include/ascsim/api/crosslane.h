// The vector operations that move or combine data across lanes.
#pragma once

#include "ascsim/api/vector/gather.h"
#include "ascsim/api/vector/reduce.h"
#include "ascsim/api/vector/reduce_groups.h"
#include "ascsim/api/vector/sort.h"
#include "ascsim/api/vector/spread.h"
#include "ascsim/api/vector/transpose.h"
