// Lets g++ parse `ReduceSum<float>(tensor, ...)` in a kernel that does not use the namespace. The
// device compiler finds it by its arguments; before C++20, g++ must first see a template of that
// name.
#pragma once

#if !defined(__clang__) && __cplusplus < 202002L

// Not Add, Cast and the like, which users give to their own classes.
namespace ascsim::unqualified {
#define ASCSIM_TEMPLATE_NAME(Name) \
  template <typename Never>        \
  void Name(typename Never::Uncallable);
ASCSIM_TEMPLATE_NAME(BlockReduceMax)
ASCSIM_TEMPLATE_NAME(BlockReduceMin)
ASCSIM_TEMPLATE_NAME(BlockReduceSum)
ASCSIM_TEMPLATE_NAME(Brcb)
ASCSIM_TEMPLATE_NAME(CompareScalar)
ASCSIM_TEMPLATE_NAME(CreateVecIndex)
ASCSIM_TEMPLATE_NAME(DataCopy)
ASCSIM_TEMPLATE_NAME(DataCopyPad)
ASCSIM_TEMPLATE_NAME(Duplicate)
ASCSIM_TEMPLATE_NAME(Fixpipe)
ASCSIM_TEMPLATE_NAME(GatherMask)
ASCSIM_TEMPLATE_NAME(LoadData)
ASCSIM_TEMPLATE_NAME(PairReduceSum)
ASCSIM_TEMPLATE_NAME(ReduceMax)
ASCSIM_TEMPLATE_NAME(ReduceMin)
ASCSIM_TEMPLATE_NAME(ReduceSum)
ASCSIM_TEMPLATE_NAME(WholeReduceMax)
ASCSIM_TEMPLATE_NAME(WholeReduceMin)
ASCSIM_TEMPLATE_NAME(WholeReduceSum)
#undef ASCSIM_TEMPLATE_NAME
}  // namespace ascsim::unqualified

using namespace ascsim::unqualified;

#endif
