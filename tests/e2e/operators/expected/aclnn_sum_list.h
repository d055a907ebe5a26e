/* Written by `ascsim op build` from the definition of SumList. */
#ifndef ACLNN_SUM_LIST_H_
#define ACLNN_SUM_LIST_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

ACL_FUNC_VISIBILITY aclnnStatus aclnnSumListGetWorkspaceSize(
    const aclTensorList* list, bool reserve, int64_t base, const aclFloatArray* terms,
    const aclBoolArray* chosen, const aclTensor* out, uint64_t* workspaceSize,
    aclOpExecutor** executor);

ACL_FUNC_VISIBILITY aclnnStatus aclnnSumList(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
