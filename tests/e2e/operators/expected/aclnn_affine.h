/* Written by `ascsim op build` from the definition of Affine. */
#ifndef ACLNN_AFFINE_H_
#define ACLNN_AFFINE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

ACL_FUNC_VISIBILITY aclnnStatus aclnnAffineGetWorkspaceSize(
    const aclTensor* x, const aclTensor* biasOptional, double scale, bool negate,
    char* modeOptional, const aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);

ACL_FUNC_VISIBILITY aclnnStatus aclnnAffine(void* workspace, uint64_t workspaceSize,
                                            aclOpExecutor* executor, aclrtStream stream);

ACL_FUNC_VISIBILITY aclnnStatus aclnnAffineV1GetWorkspaceSize(
    const aclTensor* x, const aclTensor* biasOptional, double scale, bool negate,
    char* modeOptional, const aclIntArray* shiftsOptional, const aclTensor* out,
    uint64_t* workspaceSize, aclOpExecutor** executor);

ACL_FUNC_VISIBILITY aclnnStatus aclnnAffineV1(void* workspace, uint64_t workspaceSize,
                                              aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
