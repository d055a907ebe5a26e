// params.blockLen = n
#pragma once

#include "driver/rewrite/source.h"

namespace ascsim {

// Routes assignments to the narrow members of parameter structs through
// ascsim/api/assigned_fields.h, from where the source includes that on. Call it after all other
// edits, which take precedence.
void WatchAssignedFields(Source& source);

}  // namespace ascsim
