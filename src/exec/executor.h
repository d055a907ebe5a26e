// Carries out validated instructions.
#pragma once

#include <array>

#include "machine/core.h"
#include "machine/footprint.h"

namespace ascsim {

// Regular operations get theirs from their shape. Any other registers one in executor.cpp.
struct Handler {
  void (*run)(Core& core, const Instruction& instruction) = nullptr;
  // Adds the spans of the listed operands. It runs after the other operands are validated, and may
  // read those. Null if the operation has none.
  void (*list_spans)(Core& core, const Instruction& instruction, Footprint& footprint) = nullptr;
  FlowLister list_flows = nullptr;
};

class HandlerTable {
 public:
  HandlerTable();
  Handler& operator[](Op op) { return handlers_[static_cast<int>(op)]; }
  const Handler& operator[](Op op) const { return handlers_[static_cast<int>(op)]; }

 private:
  std::array<Handler, kOpCount> handlers_;
};

const HandlerTable& Handlers();

}  // namespace ascsim
