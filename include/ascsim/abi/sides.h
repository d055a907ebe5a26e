// How the driver joins the two sides of a source: its compile for the vector cores, which also
// holds the host's code, and its compile for the cube cores.
#pragma once

#include <cstddef>

#include "ascsim/abi/launch.h"

namespace ascsim {

struct CubeContents;

// What one source has for its cube cores. The cube side fills it in before the other starts.
struct CubeSide {
  const char* failure;  // Why it could not be compiled, or null.
  CubeContents* contents;
};

// A kernel is known by its signature, which names its template arguments.
ASCSIM_EXPORT void AddCubeBody(CubeSide& side, const char* signature, BodyFunction run,
                               size_t closure_bytes);
ASCSIM_EXPORT void RunWithCubeSide(const KernelInfo& kernel, KernelBody body, const CubeSide& side,
                                   const char* signature);

// An array that is declared __gm__ exists once. The cube side says where it wants the address, the
// vector side gives the arrays that it has, and the rest are then made from their `image`.
ASCSIM_EXPORT void AddCubeTable(CubeSide& side, const char* name, void** address, const void* image,
                                size_t bytes, Site site = {});
ASCSIM_EXPORT bool ShareTable(CubeSide& side, const char* name, const void* table, Site site = {});
ASCSIM_EXPORT bool PlaceCubeTables(CubeSide& side);

ASCSIM_GUARD_LAYOUTS(Sides, CubeSide);

}  // namespace ascsim

// The driver defines it, and gives each object its own.
extern "C" __attribute__((visibility("hidden"))) ascsim::CubeSide ascsim_cube_side;

namespace ascsim {

// A body starts with this, so that it captures the same on both sides, whatever each goes on to
// use.
template <typename... Parameters>
void CaptureInOrder(const volatile Parameters&... /*parameters*/) {}

template <typename Closure>
void RunOnBothSides(const KernelInfo& kernel, const char* signature, const Closure& closure) {
  RunWithCubeSide(kernel, {{RunClosure<Closure>, nullptr}, &closure, sizeof(Closure)},
                  ascsim_cube_side, signature);
}

// Of the cube side's constructors, the driver keeps only those whose names start like this.
template <typename Kernel, typename Closure>
__attribute__((used, constructor)) void AscsimRegisterBody() {
  AddCubeBody(ascsim_cube_side, Kernel::Signature(), RunClosure<Closure>, sizeof(Closure));
}

// On the cube side, only another kernel can call a kernel.
template <typename Kernel, typename Closure>
void RunOnCubeSide(Closure closure) {
  static_cast<void>(&AscsimRegisterBody<Kernel, Closure>);
  closure();
}

}  // namespace ascsim
