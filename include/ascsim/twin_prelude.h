// The twin's CMake targets include this ahead of every source.
#pragma once

// The vendor's twin brings these along, and programs have come to rely on that.
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "ascsim/prelude.h"
