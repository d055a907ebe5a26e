#pragma once

#include "ascsim/api/unsupported/simt.h"
