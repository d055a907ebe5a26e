/* Written by `ascsim op build` from the definition of KeepAbove. */
#ifndef ACLNN_KEEP_ABOVE_H_
#define ACLNN_KEEP_ABOVE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

ACL_FUNC_VISIBILITY aclnnStatus aclnnKeepAboveGetWorkspaceSize(
    aclTensor* xRef, const aclScalar* limit, const aclIntArray* step, const aclTensor* keptOut,
    uint64_t* workspaceSize, aclOpExecutor** executor);

ACL_FUNC_VISIBILITY aclnnStatus aclnnKeepAbove(void* workspace, uint64_t workspaceSize,
                                               aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
