// The cube unit's operations.
#pragma once

#include "exec/executor.h"

namespace ascsim {

void RegisterCubeCopies(HandlerTable& table);
void RegisterLoads(HandlerTable& table);
void RegisterProducts(HandlerTable& table);
void RegisterFixpipe(HandlerTable& table);

template <typename Detail>
const Detail& DetailOf(const Instruction& instruction) {
  return *static_cast<const Detail*>(instruction.detail);
}

}  // namespace ascsim
