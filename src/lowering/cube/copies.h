#pragma once

#include "exec/cube/details.h"

namespace ascsim {

// From GM to L1.
void CopyToNz(const TypedView& dst, const View& src, const NzCopy& copy, Site site);

}  // namespace ascsim
