// The memories of a chip, and the paths that data takes between them.
#pragma once

#include <cstdint>

#include "ascsim/isa/pipes.h"

namespace ascsim {

// Two bytes, so that View has no padding: copies of odd-sized structs stall the host's processor.
enum class Memory : uint16_t {
  kGm,        // Global memory, which all cores share. Each core has its own of all the others.
  kUb,        // The unified buffer, which the vector unit works on.
  kRegister,  // Results that stay in the vector unit, such as the compare mask.
  kL1,        // Where the cube unit's inputs wait.
  kL0A,       // Its left operand,
  kL0B,       // its right operand,
  kL0C,       // and its result.
  kBias,      // The row that a product can start from.
  kFixpipe,   // The scales for a result on its way out.
};
inline constexpr int kMemoryCount = 9;

constexpr int IndexOf(Memory memory) { return static_cast<int>(memory); }

struct MemoryInfo {
  const char* name;
  uint32_t alignment;  // Of the tensors in it.
  bool scalar_access;  // Whether GetValue and SetValue reach it.
};

inline constexpr MemoryInfo kMemories[kMemoryCount] = {
    {"GM", 1, true},    {"UB", 32, true},          {"a register of the vector unit", 1, true},
    {"L1", 32, false},  {"L0A", 512, false},       {"L0B", 512, false},
    {"L0C", 64, false}, {"bias table", 64, false}, {"Fixpipe buffer", 128, false},
};

constexpr const MemoryInfo& InfoOf(Memory memory) { return kMemories[IndexOf(memory)]; }
constexpr const char* NameOf(Memory memory) { return InfoOf(memory).name; }

// A core has the paths between the memories that it has.
struct Path {
  Memory from;
  Memory to;
  Pipe pipe;
};

inline constexpr Path kPaths[] = {
    {Memory::kGm, Memory::kUb, Pipe::kMte2},     {Memory::kUb, Memory::kGm, Pipe::kMte3},
    {Memory::kUb, Memory::kUb, Pipe::kV},        {Memory::kGm, Memory::kL1, Pipe::kMte2},
    {Memory::kGm, Memory::kL0A, Pipe::kMte2},    {Memory::kGm, Memory::kL0B, Pipe::kMte2},
    {Memory::kL1, Memory::kGm, Pipe::kMte3},     {Memory::kL1, Memory::kL0A, Pipe::kMte1},
    {Memory::kL1, Memory::kL0B, Pipe::kMte1},    {Memory::kL1, Memory::kBias, Pipe::kMte1},
    {Memory::kL1, Memory::kFixpipe, Pipe::kFix}, {Memory::kL0C, Memory::kGm, Pipe::kFix},
    {Memory::kL0C, Memory::kL1, Pipe::kFix},
};

inline constexpr Pipe kNoPath = Pipe::kAll;

// kPaths, indexed by both ends.
struct PathTable {
  Pipe pipes[kMemoryCount][kMemoryCount] = {};

  constexpr PathTable() {
    for (auto& row : pipes) {
      for (Pipe& pipe : row) pipe = kNoPath;
    }
    for (const Path& path : kPaths) pipes[IndexOf(path.from)][IndexOf(path.to)] = path.pipe;
  }
};
inline constexpr PathTable kPathTable;

// The pipe that moves data from one memory to the other, or kNoPath.
constexpr Pipe PipeBetween(Memory from, Memory to) {
  return kPathTable.pipes[IndexOf(from)][IndexOf(to)];
}

}  // namespace ascsim
