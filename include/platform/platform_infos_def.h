// What a context's GetPlatformInfo points to. Valid C++11.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "acl/acl_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace fe {

using LocalMemType = platform_ascendc::CoreMemType;

// It holds nothing, since a process has one chip.
class PlatFormInfos {
 public:
  static uint32_t GetCoreNum() { return Chip().GetCoreNum(); }
  static uint32_t GetCoreNumByType(const std::string& type) {
    return type == "VectorCore" ? Chip().GetCoreNumAiv() : Chip().GetCoreNumAic();
  }
  static void GetLocalMemSize(LocalMemType memory, uint64_t& bytes) {
    Chip().GetCoreMemSize(memory, bytes);
  }
  // An entry of the vendor's configuration file, which here has the chip's name, cores and
  // memories.
  static bool GetPlatformRes(const std::string& section, const std::string& key,
                             std::string& value) {
    const std::map<std::string, std::string> entries = {
        {"version/SoC_version", aclrtGetSocName()},
        {"version/NpuArch", std::to_string(static_cast<uint32_t>(Chip().GetCurNpuArch()))},
        {"SoCInfo/ai_core_cnt", std::to_string(Chip().GetCoreNumAic())},
        {"SoCInfo/cube_core_cnt", std::to_string(Chip().GetCoreNumAic())},
        {"SoCInfo/vector_core_cnt", std::to_string(Chip().GetCoreNumAiv())},
        {"SoCInfo/l2_size", SizeOf(LocalMemType::L2)},
        {"AICoreSpec/ub_size", SizeOf(LocalMemType::UB)},
        {"AICoreSpec/l1_size", SizeOf(LocalMemType::L1)},
        {"AICoreSpec/l0_a_size", SizeOf(LocalMemType::L0_A)},
        {"AICoreSpec/l0_b_size", SizeOf(LocalMemType::L0_B)},
        {"AICoreSpec/l0_c_size", SizeOf(LocalMemType::L0_C)}};
    const auto entry = entries.find(section + "/" + key);
    if (entry != entries.end()) value = entry->second;
    return entry != entries.end();
  }
  static bool GetPlatformResWithLock(const std::string& section, const std::string& key,
                                     std::string& value) {
    return GetPlatformRes(section, key, value);
  }

 private:
  static platform_ascendc::PlatformAscendC Chip() {
    return platform_ascendc::PlatformAscendC(nullptr);
  }
  static std::string SizeOf(LocalMemType memory) {
    uint64_t bytes = 0;
    GetLocalMemSize(memory, bytes);
    return std::to_string(bytes);
  }
};

}  // namespace fe
