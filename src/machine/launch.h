#pragma once

#include <cstdint>
#include <vector>

#include "ascsim/abi/launch.h"
#include "machine/chip.h"
#include "machine/memory/global_memory.h"

namespace ascsim {

class Observer;

// A host pointer among a kernel's arguments, and the trapping addresses that stand in for it.
struct HostArgument {
  const char* name;
  Mapping stand_in;
};

struct Launch {
  const KernelInfo& kernel;
  const KernelBody& body;
  const Chip& chip;
  const GlobalMemory& memory;
  const std::vector<Observer*>& observers;
  const std::vector<HostArgument>& host_arguments;
  Site site;
  uint32_t blocks;  // As given at the launch.
  uint32_t stream;
  bool checking;

  uint32_t SubBlocks() const { return kernel.kind == KernelKind::kMixTwoVectors ? 2 : 1; }
  // Runs of the kernel's body, which findings and observers call blocks.
  uint32_t VectorBlocks() const { return blocks * SubBlocks(); }
  // Block b runs on core b % Cores(), after the earlier blocks of that core.
  uint32_t Cores() const {
    return VectorBlocks() < chip.vector_cores ? VectorBlocks() : chip.vector_cores;
  }

  // Calls visit(word) for each word of the arguments: any of them may be a pointer.
  template <typename Visit>
  void ForEachArgumentWord(Visit visit) const {
    for (size_t at = 0; at + sizeof(Address) <= body.closure_bytes; at += sizeof(Address)) {
      Address word = 0;
      __builtin_memcpy(&word, static_cast<const char*>(body.closure) + at, sizeof(word));
      visit(word);
    }
  }
};

}  // namespace ascsim
