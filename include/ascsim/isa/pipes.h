#pragma once

#include <cstdint>

namespace ascsim {

// Values match the vendor's pipe_t.
enum class Pipe : uint8_t { kS, kV, kM, kMte1, kMte2, kMte3, kAll, kFix };
inline constexpr int kPipeCount = 8;

constexpr int IndexOf(Pipe pipe) { return static_cast<int>(pipe); }

inline constexpr const char* kPipeNames[] = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "ALL", "FIX"};
constexpr const char* NameOf(Pipe pipe) { return kPipeNames[IndexOf(pipe)]; }

// The two ends of a flag: `from` sets it and `to` waits for it.
struct Route {
  Pipe from;
  Pipe to;

  static constexpr Route At(uint32_t index) {
    return {static_cast<Pipe>(index / kPipeCount), static_cast<Pipe>(index % kPipeCount)};
  }
  constexpr Route Reversed() const { return {to, from}; }
  constexpr int Index() const { return IndexOf(from) * kPipeCount + IndexOf(to); }
};
inline constexpr int kRouteCount = kPipeCount * kPipeCount;
inline constexpr int kMaxEventIds = 8;

}  // namespace ascsim
