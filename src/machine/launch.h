#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ascsim/abi/launch.h"
#include "machine/chip.h"
#include "machine/memory/global_memory.h"
#include "machine/task.h"

namespace ascsim {

class Observer;

// A host pointer among a kernel's arguments, and the trapping addresses that stand in for it.
struct HostArgument {
  const char* name;
  Mapping stand_in;
};

// How a launch's tasks are dealt to cores. Cores are numbered with the vector cores first. Each
// runs every Cores(kind)-th task of its kind, one after the other.
class Placement {
 public:
  Placement(const Chip& chip, KernelKind kernel, const KernelBody& body, uint32_t blocks);

  uint32_t PerBlock(CoreKind kind) const { return per_block_[IndexOf(kind)]; }
  uint32_t Tasks(CoreKind kind) const { return blocks_ * PerBlock(kind); }
  uint32_t Cores(CoreKind kind) const { return blocks_at_once_ * PerBlock(kind); }
  uint32_t Cores() const { return Cores(CoreKind::kVector) + Cores(CoreKind::kCube); }
  uint32_t blocks_at_once() const { return blocks_at_once_; }

  Task FirstTaskOf(uint32_t core) const {
    const uint32_t vector_cores = Cores(CoreKind::kVector);
    if (core < vector_cores) return {static_cast<int32_t>(core), CoreKind::kVector};
    return {static_cast<int32_t>(core - vector_cores), CoreKind::kCube};
  }

 private:
  std::array<uint32_t, kCoreKindCount> per_block_{};
  uint32_t blocks_;
  uint32_t blocks_at_once_;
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
  Placement placement{chip, kernel.kind, body, blocks};

  // An address in the program or library that holds the kernel's code.
  Address CodeAddress() const {
    return reinterpret_cast<Address>(body.run[IndexOf(placement.FirstTaskOf(0).kind)]);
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
