/* The host runtime's C interface. */
#ifndef ASCSIM_ACL_ACL_H
#define ASCSIM_ACL_ACL_H

#include "acl/acl_base.h"
#include "acl/acl_mdl.h"
#include "acl/acl_op.h"
#include "acl/acl_rt.h"

#endif
