// Types and formats under names that a kernel's DT_ and FORMAT_ macros leave alone. Valid C.
#pragma once

enum {
#define ASCSIM_ELEMENT(name, value, bits, kernel_type) C_DT_##name = value,
#include "ascsim/op/element_types.def"
#define ASCSIM_FORMAT(name, value, plain) C_FORMAT_##name = value,
#include "ascsim/op/formats.def"
};
