#include "custom_ops/host/chip.h"

#include "utils/device.h"

namespace custom_ops {
namespace {

// Each family has all the features of the one before it.
ChipFamily FamilyOf(const std::string& name) {
  const auto begins = [&](const char* prefix) { return name.rfind(prefix, 0) == 0; };
  // A bare "Ascend910B" is a grade of the first 910.
  const bool is_910b = (begins("Ascend910B") && name != "Ascend910B") || begins("Ascend910_93");
  ChipFamily family;
  family.ub_bytes = 256 * kKib;
  if (begins("Ascend910") && !begins("Ascend910_") && !is_910b) return family;

  family.has_gather = family.has_wide_transpose = family.has_int16 = true;
  if (begins("Ascend310P")) return family;

  family.has_copy_pad = family.has_vector_copy = family.has_int64 = family.has_bfloat16 = true;
  family.ub_bytes = 248 * kKib;
  if (begins("Ascend310B")) return family;

  family.has_vector_cores = true;
  family.ub_bytes = 192 * kKib;
  if (is_910b) return family;
  throw Error("the chip '" + name + "' is not a 910B, 310P, 310B or 910A");
}

}  // namespace

Chip CurrentChip() {
  int32_t device = 0;
  CheckAcl(aclrtGetDevice(&device), "aclrtGetDevice");
  const char* soc = aclrtGetSocName();
  const std::string name = soc == nullptr ? "" : soc;
  const ChipFamily family = FamilyOf(name);
  const aclrtDevAttr kind =
      family.has_vector_cores ? ACL_DEV_ATTR_VECTOR_CORE_NUM : ACL_DEV_ATTR_AICORE_CORE_NUM;
  int64_t cores = 0;
  int64_t l2_bytes = 0;
  CheckAcl(aclrtGetDeviceInfo(device, kind, &cores), "aclrtGetDeviceInfo");
  CheckAcl(aclGetDeviceCapability(device, ACL_DEVICE_INFO_L2_SIZE, &l2_bytes),
           "aclGetDeviceCapability");
  if (cores < 1) throw Error(name + " reports no cores");
  return {name, family, static_cast<uint32_t>(cores), static_cast<uint64_t>(l2_bytes)};
}

}  // namespace custom_ops
