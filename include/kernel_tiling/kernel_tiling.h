// The tiling structures of the high-level library. Valid C++11.
#pragma once

#include "ascsim/abi/library_tilings.h"
