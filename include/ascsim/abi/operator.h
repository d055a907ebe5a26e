// What the generated code of an operator library hands to the runtime.
#pragma once

#include <cstddef>
#include <cstdint>

#include "aclnn/acl_meta.h"
#include "ascsim/abi/guard.h"
#include "ascsim/op/registry.h"

namespace ascsim {
namespace op {

// The element type and format of one parameter, as ge numbers them.
struct Element {
  int32_t type;
  int32_t format;
};

struct Kernel {
  const Element* elements;  // For each input, then each output.
  bool any_key;
  uint64_t key;
  // Calls the kernel under the runtime's launch configuration. Null if it was not built.
  void (*enter)(uint8_t* const* arguments);
};

struct Operator {
  const char* name;
  const char* soc;     // The chip that the kernels were compiled for.
  bool soc_named;      // Whether the user chose it.
  const char* config;  // The AddConfig that applies.
  const char* file;    // Of the kernel.
  int line;
  Registry& (*registry)();
  const Kernel* kernels;
  size_t kernel_count;
};

// Called at load time, so that a program which uses the operator gets its chip.
ACL_FUNC_VISIBILITY bool Announce(const Operator& op);

// `arguments` holds the inputs, the attributes and the outputs, in the order of the definition. A
// number is passed by address. Null stands for what the caller or this version leaves out.
ACL_FUNC_VISIBILITY aclnnStatus Prepare(const Operator& op, const char* function,
                                        const void* const* arguments, uint64_t* workspace_bytes,
                                        aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus Execute(const Operator& op, const char* function, void* workspace,
                                        uint64_t workspace_bytes, aclOpExecutor* executor,
                                        aclrtStream stream);

ASCSIM_GUARD_LAYOUTS(Operator, Element, Kernel, Operator);

}  // namespace op
}  // namespace ascsim
