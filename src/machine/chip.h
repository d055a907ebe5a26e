// The chips that can be simulated. They are data; nothing else may branch on a chip's name.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/isa/architecture.h"

namespace ascsim {

struct Chip {
  const char* name;
  const Architecture* architecture;
  uint32_t cube_cores;
  uint32_t vector_cores;  // The cores that a vector kernel runs on.
  uint32_t clock_mhz;
  uint64_t l2_bytes;
  uint64_t gm_bytes;
  uint32_t bare_vector_cores;   // Cores without a cube unit. Beside whole AI cores, they stay idle.
  uint32_t gm_bytes_per_cycle;  // Per core, as the platform reports them.
  uint32_t l2_bytes_per_cycle;

  Arch arch() const { return architecture->arch; }
  bool Has(Feature feature) const { return architecture->Has(feature); }
  uint32_t BytesOf(Memory memory) const { return architecture->BytesOf(memory); }
  std::string ArchName() const { return "dav-" + std::to_string(static_cast<int>(arch())); }
};

// The first is the default, and the first of each architecture is that one's default.
const std::vector<Chip>& AllChips();
const Chip* FindChip(std::string_view name);  // In any letter case.
const Chip* FindChip(Arch arch);
std::string ChipNames();

}  // namespace ascsim
