#include "machine/chip.h"

#include <strings.h>

#include "ascsim/isa/architectures.h"

namespace ascsim {
namespace {

constexpr uint64_t kMib = uint64_t{1} << 20;
constexpr uint64_t kGib = uint64_t{1} << 30;
constexpr uint64_t kGb = 1000000000;

// Figures are from the platform configuration in the vendor's open runtime. It leaves out the GM of
// the 910B2C, 310B4 and 910A; those are the sizes of the usual boards, or of a sibling.
std::vector<Chip> ListChips() {
  const Architecture& dav_2201 = ArchitectureOf(Arch::k2201);
  const Architecture& dav_2002 = ArchitectureOf(Arch::k2002);
  const Architecture& dav_3002 = ArchitectureOf(Arch::k3002);
  const Architecture& dav_1001 = ArchitectureOf(Arch::k1001);
  // clang-format off
  return {
      {"Ascend910B1",    &dav_2201, 24, 48, 1850, 192 * kMib, 64 * kGib, 48, 32, 110},
      {"Ascend910B2",    &dav_2201, 24, 48, 1800, 192 * kMib, 64 * kGib, 48, 32, 110},
      {"Ascend910B2C",   &dav_2201, 24, 48, 1800, 192 * kMib, 64 * kGib, 48, 32, 110},
      {"Ascend910B3",    &dav_2201, 20, 40, 1800, 192 * kMib, 64 * kGib, 40, 32, 110},
      {"Ascend910B4",    &dav_2201, 20, 40, 1500,  96 * kMib, 32 * kGib, 40, 32, 110},
      {"Ascend910_9391", &dav_2201, 24, 48, 1850, 192 * kMib, 64 * kGib, 48, 32, 110},
      {"Ascend310P3",    &dav_2002,  8,  8, 1060,  16 * kMib, 24 * kGb,   7, 17, 114},
      {"Ascend310P1",    &dav_2002, 10, 10, 1060,  16 * kMib, 24 * kGb,   8, 17, 114},
      {"Ascend310B1",    &dav_3002,  1,  1, 1224,   4 * kMib, 32 * kGib,  1, 17, 256},
      {"Ascend310B4",    &dav_3002,  1,  1,  500,   4 * kMib, 32 * kGib,  1,  8, 256},
      {"Ascend910A",     &dav_1001, 32, 32, 1000,  32 * kMib, 32 * kGib,  0, 32, 110},
  };
  // clang-format on
}

}  // namespace

const std::vector<Chip>& AllChips() {
  // Never destroyed: programs call ACL from their own static destructors.
  static const auto& chips = *new std::vector<Chip>(ListChips());
  return chips;
}

const Chip* FindChip(std::string_view name) {
  for (const Chip& chip : AllChips()) {
    if (strcasecmp(chip.name, std::string(name).c_str()) == 0) return &chip;
  }
  return nullptr;
}

const Chip* FindChip(Arch arch) {
  for (const Chip& chip : AllChips()) {
    if (chip.arch() == arch) return &chip;
  }
  return nullptr;
}

std::string ChipNames() {
  std::string names;
  for (const Chip& chip : AllChips()) names += (names.empty() ? "" : ", ") + std::string(chip.name);
  return names;
}

}  // namespace ascsim
