// The intrinsics are the calls beneath the API. They take raw pointers, and their mask from the
// mask register. Each turns its pointers into tensors, and becomes the call that the API has for
// it.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascsim/api/vector/transpose.h"

namespace ascsim {

// A pointer has no bounds but those of UB, and its low word is its offset there.
inline View UbAt(const void* pointer, Site site) {
  return WholeUb(site).Advanced(static_cast<uint32_t>(reinterpret_cast<Address>(pointer)));
}
inline View GmAt(const void* pointer) { return GlobalView(reinterpret_cast<Address>(pointer)); }

template <typename T>
AscendC::LocalTensor<T> TensorAt(const T* pointer, Site site) {
  const View view = UbAt(pointer, site);
  return {view, AscendC::TPosition::VECCALC, view.address < view.end ? view.end - view.address : 0};
}

// A scalar argument, which converts to the type that the pointers give.
template <typename T>
using Undeduced = std::enable_if_t<true, T>;

// A namespace of their own lets users declare a kernel called vadd.
namespace intrinsics {}

}  // namespace ascsim

using namespace ascsim::intrinsics;
