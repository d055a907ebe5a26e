// Lets another language launch a source's kernels. The rewriter knows only names, so it writes a
// function that has the compiler describe the types, through share/python/binding.h.
#pragma once

#include <string>
#include <vector>

#include "driver/rewrite/declarations.h"
#include "driver/rewrite/rewriter.h"

namespace ascsim {

// The text that ends the source. On the main side it defines `ascsim_describe`, which writes:
//
//   {"chip": NAME,
//    "declared": [{"name", "overloaded", "parameters": [{"name", "spelling"}],
//                  "template": null or [{"name", "is_type", "default"}]}],
//    "bound": {SPELLING: KERNEL}, "types": {SPELLING: TYPE}}
std::string BindKernels(const Source& source, const std::vector<Function>& kernels,
                        const BindingRequest& request, bool is_extra_side);

}  // namespace ascsim
