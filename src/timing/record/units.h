// The pipes of both kinds of core, numbered without gaps.
#pragma once

#include <cstdint>
#include <vector>

#include "ascsim/isa/cores.h"

namespace ascsim::timing {

enum class Unit : uint8_t { kScalar, kVector, kLoad, kStore, kMte1, kCube, kFixpipe };
inline constexpr int kUnitCount = 7;
inline constexpr const char* kUnitNames[kUnitCount] = {"S",    "V", "MTE2", "MTE3",
                                                       "MTE1", "M", "FIX"};
constexpr int IndexOf(Unit unit) { return static_cast<int>(unit); }
using ascsim::IndexOf;

// In the order that data passes through them, and then S.
inline const std::vector<Unit>& UnitsOf(CoreKind kind) {
  static const std::vector<Unit> units[kCoreKindCount] = {
      {Unit::kLoad, Unit::kVector, Unit::kStore, Unit::kScalar},
      {Unit::kLoad, Unit::kMte1, Unit::kCube, Unit::kFixpipe, Unit::kStore, Unit::kScalar}};
  return units[IndexOf(kind)];
}

constexpr bool Has(CoreKind kind, Unit unit) {
  const bool in_cube = unit == Unit::kMte1 || unit == Unit::kCube || unit == Unit::kFixpipe;
  return kind == CoreKind::kCube ? unit != Unit::kVector : !in_cube;
}

}  // namespace ascsim::timing
