// Sources include this in the run mode cpu. Launches need nothing more here than in any other mode.
#pragma once

#include "tikicpulib.h"
