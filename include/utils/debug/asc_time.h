// A kernel's clock() is the C library's, so it measures the host.
#pragma once

#include <ctime>

#include "utils/debug/asc_dump.h"
