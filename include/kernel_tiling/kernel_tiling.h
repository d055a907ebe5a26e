// The tiling structures of the high-level library, which is not supported yet. Valid C++11.
#pragma once

#include <cstdint>
