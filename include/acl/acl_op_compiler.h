/* aclnn callers include this without using it. Compiling operators at run time is not supported. */
#ifndef ASCSIM_ACL_ACL_OP_COMPILER_H
#define ASCSIM_ACL_ACL_OP_COMPILER_H

#include "acl/acl.h"

#endif
