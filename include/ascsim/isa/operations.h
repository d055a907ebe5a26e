// The table of operations. The rows are in the .def files beside this one.
#pragma once

#include <cstdint>

#include "ascsim/isa/types.h"

namespace ascsim {

// How an operation's results depend on its inputs. Execution and the tracking of unwritten data
// are both derived from it.
enum class Shape : uint8_t {
  kCopy,       // Operand 1's bursts move to operand 0's.
  kLanewise,   // Lane i of operand 0 depends on lane i of the operands that are read.
  kReduction,  // Every lane that is read matters to the result.
  kIrregular,  // The operation lists its own data flow.
};

// What one repeat costs, as a class that the time model prices.
enum class Cost : uint8_t {
  kTransfer,      // Priced by the bytes that move.
  kSimple,        // 256 bytes a cycle.
  kHalfRate,      // 128 bytes a cycle.
  kIterative,     // 32 elements a cycle.
  kRepeatReduce,  // A whole repeat reduced to one value.
  kBlockReduce,   // Each block reduced to one value.
  kElementwise,   // Addressed element by element, as gathers and sorts are.
  kProduct,       // Priced by the fractals that the cube unit multiplies.
};

enum class Op : uint16_t {
#define ASCSIM_OP(name, ...) k##name,
#include "ascsim/isa/operations.def"
#undef ASCSIM_OP
};

struct OpInfo {
  const char* name;
  Shape shape;
  Cost cost;
};

inline constexpr OpInfo kOperations[] = {
#define ASCSIM_OP(name, shape, cost) {#name, Shape::k##shape, Cost::k##cost},
#include "ascsim/isa/operations.def"
#undef ASCSIM_OP
};

inline constexpr int kOpCount = sizeof(kOperations) / sizeof(OpInfo);

constexpr const OpInfo& InfoOf(Op op) { return kOperations[static_cast<int>(op)]; }

}  // namespace ascsim
