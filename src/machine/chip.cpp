#include "machine/chip.h"

#include <strings.h>

namespace ascsim {
namespace {

constexpr uint32_t kKib = 1024;
constexpr uint64_t kMib = uint64_t{1} << 20;
constexpr uint64_t kGib = uint64_t{1} << 30;

std::vector<Chip> ListChips() {
  static const auto& dav_2201 = *new Architecture{
      Arch::k2201, 192 * kKib, 8, {"__CCE_AICORE__=220", "__DAV_C220__", "__DAV_C220_VEC__"}};
  return {
      {"Ascend910B1", &dav_2201, 24, 48, 1850, 192 * kMib, 64 * kGib},
      {"Ascend910B2", &dav_2201, 24, 48, 1800, 192 * kMib, 64 * kGib},
      {"Ascend910B2C", &dav_2201, 24, 48, 1800, 192 * kMib, 64 * kGib},
      {"Ascend910B3", &dav_2201, 20, 40, 1800, 192 * kMib, 64 * kGib},
      {"Ascend910B4", &dav_2201, 20, 40, 1500, 96 * kMib, 32 * kGib},
      {"Ascend910_9391", &dav_2201, 24, 48, 1850, 192 * kMib, 64 * kGib},
  };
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
