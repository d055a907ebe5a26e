// kernel<<<configuration>>>(arguments)
#pragma once

#include "driver/rewrite/source.h"

namespace ascsim {

bool StartsLaunch(const Source& source, size_t at);
// Rewrites the launch whose `<<<` is at `open`. Gives the last token of its `>>>`.
size_t RewriteLaunch(Source& source, size_t open);
// Erases the body of the function around that launch instead. Gives the last token it dealt with.
size_t EmptyLaunchingFunction(Source& source, size_t open);

}  // namespace ascsim
