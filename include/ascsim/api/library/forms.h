// What the high-level library's calls share. They only pack their arguments for the runtime.
#pragma once

#include <cstdint>

#include "ascsim/abi/library.h"
#include "ascsim/api/local_tensor.h"
#include "ascsim/api/missing_type.h"
#include "ascsim/isa/arch.h"

namespace ascsim::library {

template <typename T>
Elements Of(const AscendC::LocalTensor<T>& tensor) {
  return {tensor.view(), kDTypeOf<T>, tensor.GetSize()};
}
template <typename T>
Elements OfIf(bool wanted, const AscendC::LocalTensor<T>& tensor) {
  return wanted ? Of(tensor) : kAbsent;
}

template <typename T>
Argument ArgumentOf(const AscendC::LocalTensor<T>& tensor) {
  return {Of(tensor), 0, true};
}
template <typename T>
Argument ArgumentOf(const T& value) {
  return {{kAbsent.view, kDTypeOf<T>, 0}, static_cast<double>(value), false};
}
// The runtime reports a type that the call lacks. This adds the compiler's warning.
template <Function call, typename T>
Argument SourceOf(const AscendC::LocalTensor<T>& tensor) {
  if constexpr (!Contains(InfoOf(call).types, kDTypeOf<T>)) WarnOfMissingType<call, T>();
  return ArgumentOf(tensor);
}
template <Function call, typename T>
Argument SourceOf(const T& value) {
  return ArgumentOf(value);
}
inline constexpr Argument kNoArgument{kAbsent, 0, false};

template <typename T>
inline constexpr bool kHasLibrary = kTargetArch == Arch::k2201;

inline Caller Spoiling(Caller caller, bool may_spoil_source) {
  caller.may_spoil_source = may_spoil_source;
  return caller;
}

// Most calls heed isReuseSource only for float.
template <typename T>
constexpr bool ReusesFloats(bool reuse) {
  return reuse && kDTypeOf<T> == DType::kFloat;
}

}  // namespace ascsim::library

#define ASCSIM_UNPACK(...) __VA_ARGS__

// One overload. Its body sees `caller`, and ascsim::library as `lib`. The template parameters
// must include a type T.
#define ASCSIM_LIBRARY_OVERLOAD(Name, Kind, Template, Parameters, has_scratch, scratch, ...) \
  template <ASCSIM_UNPACK Template>                                                          \
  void Name(ASCSIM_UNPACK Parameters, ascsim::Site site = {}) {                              \
    namespace lib = ascsim::library;                                                         \
    static_assert(lib::kHasLibrary<T>,                                                       \
                  "ascsim: " #Name " is not supported on " ASCSIM_CHIP_LABEL);               \
    constexpr lib::Function kCall = lib::Function::k##Kind;                                  \
    const lib::Caller caller{kCall, has_scratch, false, scratch, site};                      \
    __VA_ARGS__;                                                                             \
  }

// The overload that takes its scratch from the unclaimed UB, or needs none.
#define ASCSIM_PLAIN_FORM(Name, Kind, Template, Parameters, ...) \
  ASCSIM_LIBRARY_OVERLOAD(Name, Kind, Template, Parameters, false, lib::kAbsent, __VA_ARGS__)

// The overload with a sharedTmpBuffer. `After` starts with a comma, unless it is empty.
#define ASCSIM_SCRATCH_FORM(Name, Kind, Template, Before, After, ...)                          \
  ASCSIM_LIBRARY_OVERLOAD(                                                                     \
      Name, Kind, Template,                                                                    \
      (ASCSIM_UNPACK Before, const LocalTensor<uint8_t>& sharedTmpBuffer ASCSIM_UNPACK After), \
      true, lib::Of(sharedTmpBuffer), __VA_ARGS__)

#define ASCSIM_BOTH_FORMS(Name, Template, Before, After, ...)                                      \
  ASCSIM_PLAIN_FORM(Name, Name, Template, (ASCSIM_UNPACK Before ASCSIM_UNPACK After), __VA_ARGS__) \
  ASCSIM_SCRATCH_FORM(Name, Name, Template, Before, After, __VA_ARGS__)
