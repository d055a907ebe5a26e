// How the driver joins the sides of a source. The main side is its compile for the vector cores,
// which also holds the host's code. Extra sides give only bodies of kernels: for the cube cores,
// and watched ones, whose raw pointers the checker sees.
#pragma once

#include <cstddef>

#include "ascsim/abi/launch.h"

namespace ascsim {

struct SideContents;

// What one source's extra sides have. They fill it in before the main side starts.
struct ExtraSides {
  const char* failure;  // Why the cube side could not be compiled, or null.
  SideContents* contents;
};

// In a source whose kernels name no type, the driver clears `has_work` in the object if the body
// can reach no instruction for its kind of core. The launch then leaves those cores out.
struct SideBody {
  bool has_work;
  BodyFunction run;
  size_t closure_bytes;
};

// A kernel is known by its signature, which names its template arguments.
ASCSIM_EXPORT void AddSideBody(ExtraSides& side, const char* signature, CoreKind kind, bool watched,
                               const SideBody& body);
ASCSIM_EXPORT void RunWithSides(KernelInfo kernel, const SideBody& main_side, const void* closure,
                                const ExtraSides& side, bool has_cube_side);

// An array that is declared __gm__ exists once. An extra side says where it wants the address, the
// main side gives the arrays that it has, and the rest are then made from their `image`.
ASCSIM_EXPORT void AddSideTable(ExtraSides& side, const char* name, void** address,
                                const void* image, size_t bytes, Site site = {});
ASCSIM_EXPORT bool ShareTable(ExtraSides& side, const char* name, const void* table,
                              Site site = {});
ASCSIM_EXPORT bool PlaceSideTables(ExtraSides& side);

ASCSIM_GUARD_LAYOUTS(Sides, ExtraSides, SideBody);

}  // namespace ascsim

// The driver defines it, and gives each object its own.
extern "C" __attribute__((visibility("hidden"))) ascsim::ExtraSides ascsim_extra_sides;

namespace ascsim {

// A body starts with this, so that it captures the same on all sides, whatever each goes on to
// use.
template <typename... Parameters>
void CaptureInOrder(const volatile Parameters&... /*parameters*/) {}

template <CoreKind kind, bool watched, typename Closure>
__attribute__((used)) SideBody ascsim_side_body = {true, RunClosure<Closure>, sizeof(Closure)};

template <typename Closure>
void RunOnAnySide(const KernelInfo& kernel, bool has_cube_side, const Closure& closure) {
  RunWithSides(kernel, ascsim_side_body<CoreKind::kVector, false, Closure>, &closure,
               ascsim_extra_sides, has_cube_side);
}

// Of an extra side's constructors, the driver keeps only those whose names start like this.
template <typename Kernel, CoreKind kind, bool watched, typename Closure>
__attribute__((used, constructor)) void AscsimRegisterBody() {
  AddSideBody(ascsim_extra_sides, Kernel::Signature(), kind, watched,
              ascsim_side_body<kind, watched, Closure>);
}

// On an extra side, only another kernel can call a kernel.
template <typename Kernel, CoreKind kind, bool watched, typename Closure>
void RunOnExtraSide(Closure closure) {
  static_cast<void>(&AscsimRegisterBody<Kernel, kind, watched, Closure>);
  closure();
}

}  // namespace ascsim
