// The vector calls of the high-level library.
#pragma once

#include "ascsim/api/library/filter.h"
#include "ascsim/api/library/math.h"
#include "ascsim/api/library/normalize.h"
#include "ascsim/api/library/quantize.h"
#include "ascsim/api/library/reduce.h"
#include "ascsim/api/library/shape.h"
#include "ascsim/api/library/softmax.h"
#include "ascsim/api/library/sort.h"
