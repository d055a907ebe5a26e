// The kinds of core, and the kernels that are made of them.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "ascsim/isa/memories.h"

namespace ascsim {

// Where one AI core holds both units, it counts as the vector core, and there is no cube core.
enum class CoreKind : uint8_t { kVector, kCube };
inline constexpr int kCoreKindCount = 2;

constexpr int IndexOf(CoreKind kind) { return static_cast<int>(kind); }
inline constexpr const char* kCoreKindNames[kCoreKindCount] = {"vector", "cube"};
constexpr const char* NameOf(CoreKind kind) { return kCoreKindNames[IndexOf(kind)]; }

// The pipes and memories of one kind of core.
class CoreParts {
 public:
  constexpr CoreParts() = default;
  constexpr CoreParts(std::initializer_list<Pipe> pipes, std::initializer_list<Memory> memories) {
    for (const Pipe pipe : pipes) pipes_ |= 1U << IndexOf(pipe);
    for (const Memory memory : memories) memories_ |= 1U << IndexOf(memory);
  }

  constexpr bool Has(Pipe pipe) const { return (pipes_ >> IndexOf(pipe) & 1) != 0; }
  constexpr bool Has(Memory memory) const { return (memories_ >> IndexOf(memory) & 1) != 0; }
  constexpr bool Has(Route route) const { return Has(route.from) && Has(route.to); }

 private:
  uint32_t pipes_ = 0;
  uint32_t memories_ = 0;
};

inline constexpr CoreParts kVectorCore = {{Pipe::kS, Pipe::kV, Pipe::kMte2, Pipe::kMte3},
                                          {Memory::kGm, Memory::kUb, Memory::kRegister}};
inline constexpr CoreParts kCubeCore = {
    {Pipe::kS, Pipe::kM, Pipe::kMte1, Pipe::kMte2, Pipe::kMte3, Pipe::kFix},
    {Memory::kGm, Memory::kL1, Memory::kL0A, Memory::kL0B, Memory::kL0C, Memory::kBias,
     Memory::kFixpipe}};
inline constexpr CoreParts kWholeCore = {
    {Pipe::kS, Pipe::kV, Pipe::kM, Pipe::kMte1, Pipe::kMte2, Pipe::kMte3, Pipe::kFix},
    {Memory::kGm, Memory::kUb, Memory::kRegister, Memory::kL1, Memory::kL0A, Memory::kL0B,
     Memory::kL0C, Memory::kBias, Memory::kFixpipe}};

// Which cores each block of a kernel takes.
enum class KernelKind : uint8_t { kVector, kMixOneVector, kMixTwoVectors, kCube };

inline constexpr uint32_t kCoresPerBlock[][kCoreKindCount] = {{1, 0}, {1, 1}, {2, 1}, {0, 1}};

constexpr uint32_t CoresPerBlock(KernelKind kernel, CoreKind core) {
  return kCoresPerBlock[static_cast<int>(kernel)][IndexOf(core)];
}

}  // namespace ascsim
