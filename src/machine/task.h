#pragma once

#include <cstdint>
#include <string>

#include "ascsim/isa/cores.h"

namespace ascsim {

inline constexpr int32_t kHostBlock = -1;

// One run of a kernel's body on one core.
struct Task {
  int32_t block = 0;  // What GetBlockIdx gives there. Each kind of core counts its own.
  CoreKind kind = CoreKind::kVector;

  static constexpr Task OfKey(int32_t key) {
    return {key / kCoreKindCount, static_cast<CoreKind>(key % kCoreKindCount)};
  }
  constexpr int32_t Key() const { return block * kCoreKindCount + IndexOf(kind); }
  constexpr bool operator==(const Task& other) const { return Key() == other.Key(); }
  constexpr bool operator!=(const Task& other) const { return Key() != other.Key(); }
  constexpr bool operator<(const Task& other) const { return Key() < other.Key(); }
};

inline constexpr Task kHost{kHostBlock};

// "block" or "cube block". Vector cores go unnamed, since most kernels have no others.
inline std::string BlockWord(CoreKind kind) {
  return kind == CoreKind::kVector ? "block" : std::string(NameOf(kind)) + " block";
}

}  // namespace ascsim
