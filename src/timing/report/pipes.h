// What reports call each pipe, in the order that data flows through them.
#pragma once

#include "ascsim/isa/cores.h"
#include "timing/record/recording.h"

namespace ascsim::timing {

struct PipeInfo {
  Unit unit;
  const char* key;  // In summary.json.
  const char* role;
  bool on_vector_cores;
  bool on_cube_cores;

  const char* name() const { return kUnitNames[IndexOf(unit)]; }
  // A pipe that this kind of core seldom uses is shown only if it has work.
  bool IsShown(CoreKind kind, double busy) const {
    return busy > 0 || (kind == CoreKind::kVector ? on_vector_cores : on_cube_cores);
  }
};

inline constexpr PipeInfo kPipes[] = {
    {Unit::kLoad, "mte2_us", "loads", true, true},
    {Unit::kMte1, "mte1_us", "loads into L0", false, true},
    {Unit::kCube, "cube_us", "cube", false, true},
    {Unit::kFixpipe, "fixpipe_us", "Fixpipe", false, true},
    {Unit::kVector, "vector_us", "vector", true, false},
    {Unit::kStore, "mte3_us", "stores", true, false},
    {Unit::kScalar, "scalar_us", "scalar", true, true},
};
static_assert(std::size(kPipes) == kUnitCount);

}  // namespace ascsim::timing
