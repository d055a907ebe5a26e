// Stands in for the header that `ascsim op build` writes, so that the linter can read the caller.
#pragma once

#include "aclnn/acl_meta.h"

aclnnStatus aclnnMyOpCustomGetWorkspaceSize(const aclTensor* x, double scale, const aclTensor* out,
                                            uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnMyOpCustom(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                            aclrtStream stream);
