// One plain error for a part of the vendor's API that ascsim does not have yet. Its names are
// declared, and take any arguments, so that nothing else goes wrong. Valid C++11.
#pragma once

namespace ascsim {

// Converting to this is worse than any exact match, so a user's function of the same name wins.
struct Anything {
  template <typename... Values>
  constexpr Anything(const Values&... /*values*/) {}
  template <typename T>
  constexpr operator T() const {
    return T{};
  }
};

// Whatever a stub was instantiated with, it leads to the same instantiation here. So the compiler
// complains once, and only if a stub is used.
template <typename... Dependent>
struct Refusal {
  using Key = Refusal<>;
  static constexpr bool kLifted = false;
};

// Prints the message, and exits.
__attribute__((visibility("default"))) void RefuseAtRunTime(const char* message);

// Where `if ASCEND_IS_AIC` discards nothing, only a call that is reached may be refused.
#ifdef ASCSIM_SIDE_AT_RUN_TIME
#define ASCSIM_REFUSE(message) RefuseAtRunTime(message)
#else
#define ASCSIM_REFUSE(message) static_assert(Key::kLifted, "ascsim: " message)
#endif

#define ASCSIM_REFUSAL(Name, message)                  \
  template <typename Key>                              \
  void Name##Once() {                                  \
    ASCSIM_REFUSE(message " not supported yet");       \
  }                                                    \
  template <typename... Dependent>                     \
  void Name() {                                        \
    Name##Once<typename Refusal<Dependent...>::Key>(); \
  }
ASCSIM_REFUSAL(RefuseCubeUnit, "this part of the cube unit, or this chip's, is")
ASCSIM_REFUSAL(RefuseLibrary, "Matmul's DataCopyOut callback is")
ASCSIM_REFUSAL(RefuseWatchpoint, "CheckLocalMemoryIA is")
#undef ASCSIM_REFUSAL
#undef ASCSIM_REFUSE

}  // namespace ascsim

#define ASCSIM_ANY_ARGUMENTS                                                 \
  ::ascsim::Anything = {}, ::ascsim::Anything = {}, ::ascsim::Anything = {}, \
  ::ascsim::Anything = {}, ::ascsim::Anything = {}, ::ascsim::Anything = {}, \
  ::ascsim::Anything = {}, ::ascsim::Anything = {}, ::ascsim::Anything = {}, \
  ::ascsim::Anything = {}, ::ascsim::Anything = {}, ::ascsim::Anything = {}

// A function with the given template parameters, one of which is T.
#define ASCSIM_STUB(Refuse, Name, ...) \
  template <__VA_ARGS__>               \
  int Name(ASCSIM_ANY_ARGUMENTS) {     \
    ::ascsim::Refuse<T>();             \
    return 0;                          \
  }

// For macros. An error from the preprocessor stops the build, so no others follow. The first use
// of each restores its empty definition, so that it is reported once.
#define ASCSIM_PRAGMA(text) _Pragma(#text)
#define ASCSIM_STOP(name, message) ASCSIM_PRAGMA(GCC error message) ASCSIM_PRAGMA(pop_macro(name))

#define ASCSIM_STOP_WITH(words) ASCSIM_STOP("ASCSIM_NOT_YET", #words)

#define ASCSIM_NOT_YET(name)
#define ASCSIM_STOP_950
#pragma push_macro("ASCSIM_NOT_YET")
#pragma push_macro("ASCSIM_STOP_950")
#undef ASCSIM_NOT_YET
#undef ASCSIM_STOP_950
// clang-format off
#define ASCSIM_NOT_YET(name) ASCSIM_STOP_WITH(ascsim: name is not supported yet)
// clang-format on
#define ASCSIM_STOP_950 \
  ASCSIM_STOP("ASCSIM_STOP_950", "ascsim: register and SIMT programming are not supported yet")
